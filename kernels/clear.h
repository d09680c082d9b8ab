// A kernel for the operations whose counters must start at zero.
#pragma once

__kernel void clear_words(__global uint *words, ulong count)
{
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0))
        words[i] = 0;
}
