#pragma once

#include <string>

namespace kernelpad::test {

/// A notebook whose kernel doubles `a`, after `waste` turns of a loop that no compiler can shorten:
/// each loads from global memory, as NVIDIA's drops a loop on a private volatile.
/// Its `fault` makes it wrong (1), crash (2) or go on for ever (3). These are arguments, so a
/// sweep of them builds only once.
inline std::string raceNotebook(const std::string& rest)
{
    return R"(format = 1
        params = { n = 64, waste = 2000, fault = 0 }
        arrays.a = { shape = "n", init = "random" }
        arrays.b = { shape = "n" }
        steps = [{ kernel = "twice", global = "n" }]
        program.source = '''
__kernel void twice(__global const float *a, __global float *b, int waste, int fault)
{
    int i = get_global_id(0);
    volatile __global const float *again = a + i;
    int turns = 0;
    while (turns < waste || (fault == 3 && i == 0))
        turns = (turns + (*again != -1)) & 0xfffffff;
    b[fault == 2 ? i + (1L << 44) : i] = (turns > waste || (fault == 1 && i == 7) ? 3 : 2) * a[i];
}
'''
    )" + rest;
}

inline const std::string raceCheck = "checks = [{ array = 'b', equals = '2 * a' }]\n";

} // namespace kernelpad::test
