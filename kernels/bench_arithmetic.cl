// The peak rate of arithmetic: multiply-adds on registers, and nothing else.
//
// A multiply-add takes about four cycles to give its result, yet a core can start one or two in
// every cycle. One chain, in which each step needs the last, leaves most of that idle. So each
// work-item runs several chains that don't depend on each other.
//
// `a` and `b` are both 1, so a chain counts its own steps and the host can check them. The compiler
// doesn't know that, and has to do the work. A ulong counts in both of its halves, as the compiler
// would otherwise leave out the upper one.
//
//   T       float, double, half, or an unsigned integer; UPPER_HALF is 1 for ulong
//   CHAINS  vectors that each work-item works on
//   STEPS   steps of each chain in one round, written out so that the loop itself costs little

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#include <kernelpad/bench_vector.h>

KERNEL multiply_add(__global uint *sums, T a, T b, uint rounds)
{
    // No two lanes, chains or neighbours start alike, so none can be worked out from another.
    WIDE(T) x[CHAINS];
    #pragma unroll
    for (uint c = 0; c < CHAINS; c++)
        x[c] = JOIN(convert_, WIDE(T))(LANES + c * WIDTH + (uint)get_global_id(0) % 64);

    for (uint round = 0; round < rounds; round++) {
        #pragma unroll
        for (int s = 0; s < STEPS; s++) {
            #pragma unroll
            for (int c = 0; c < CHAINS; c++)
                x[c] = x[c] * a + b;
        }
    }

    Words sum = 0;
    #pragma unroll
    for (int c = 0; c < CHAINS; c++) {
        sum += WIDE(convert_uint)(x[c]);
#if UPPER_HALF
        sum += WIDE(convert_uint)(x[c] >> 32);
#endif
    }
    sums[get_global_id(0)] = sum_lanes(sum);
}
