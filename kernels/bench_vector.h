// What the device benchmark's kernels share. Each is built with:
//
//   WIDTH  lanes in a vector: 1, 2, 4, 8 or 16
//   GROUP  work-items in a work-group: many on a GPU, and 1 on a CPU, where a work-item is simply a
//          loop on one core
#pragma once

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// WIDE(float) is float4 at width 4, and LANES is (0, 1, 2, 3).
#if WIDTH == 1
#define WIDE(name) name
#define LANES 0u
#else
#define WIDE(name) JOIN(name, WIDTH)
__constant uint lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#define LANES WIDE(vload)(0, lane_numbers)
#endif

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

typedef WIDE(uint) Words;

uint sum_lanes(Words words)
{
    const union { Words all; uint lane[WIDTH]; } parts = {words};
    uint sum = 0;
    #pragma unroll
    for (int i = 0; i < WIDTH; i++)
        sum += parts.lane[i];
    return sum;
}

// Random-looking words. Some memory systems compress regular data, and would seem faster with it.
Words scramble(Words index)
{
    const Words mixed = index * 0x9e3779b1u;
    return (mixed ^ (mixed >> 15)) * 0x85ebca6bu;
}

// Adds up one word from each work-item, so that a test reads back only one for each work-group.
void store_group_sum(uint sum, __local uint *total, __global uint *sums)
{
    if (get_local_id(0) == 0)
        *total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(total, sum);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = *total;
}
