// Running totals over one value from each work-item of a one-dimensional work-group.
//
//     DEFINE_GROUP_SCAN(group_sums, uint, add)
//
//     __kernel void k(...)
//     {
//         __local uint sums[64];                    // one for each work-item
//         group_sums(mine, sums, 64);
//         uint total = sums[63];
//
// At each step a work-item takes in the value of one that lies twice as far back as before, so 256
// values take 8 steps. `combine` is a function or macro of an earlier and a later value, and must be
// associative. All of the work-group must call the function together.
//
// void name(T value, __local T *sums, uint lanes)
//     Leaves in sums[i] the combination of the values up to and including that of work-item i. The
//     totals start afresh every `lanes` work-items, which is a power of two or the whole group. Put a
//     barrier before the next use of `sums`.
//
// With NVIDIA defined as 1, the first five steps happen in registers: see warp.h.
#pragma once

#if NVIDIA
#include <kernelpad/warp.h>

#define DEFINE_GROUP_SCAN(name, T, combine)                                                        \
    void name(T value, __local T *sums, uint lanes)                                                \
    {                                                                                              \
        const uint item = get_local_id(0), lane = item % lanes;                                    \
        _Pragma("unroll") for (uint back = 1; back < 32; back *= 2) {                              \
            T earlier = value;                                                                     \
            WARP_SHUFFLE(T, earlier, item - back);                                                 \
            if (lane % 32 >= back)                                                                 \
                value = combine(earlier, value);                                                   \
        }                                                                                          \
        sums[item] = value;                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        for (uint warp = lane / 32; warp > 0; warp--)                                              \
            value = combine(sums[item - lane + warp * 32 - 1], value);                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        sums[item] = value;                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
    }

#else
#define DEFINE_GROUP_SCAN(name, T, combine)                                                        \
    void name(T value, __local T *sums, uint lanes)                                                \
    {                                                                                              \
        const uint item = get_local_id(0), lane = item % lanes;                                    \
        sums[item] = value;                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        for (uint back = 1; back < lanes; back *= 2) {                                             \
            if (lane >= back)                                                                      \
                value = combine(sums[item - back], value);                                         \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            sums[item] = value;                                                                    \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
        }                                                                                          \
    }
#endif
