// The bandwidth of local memory: a work-group fills an array, and reads it over and over.
//
// A GPU's local memory has 32 banks or so, which hold successive words and each give one word in a
// cycle. With a `spacing` of 1, neighbouring work-items use different banks and are served at once.
// With 32 they all ask the same bank, as they do in a column of a 32 x 32 tile, and take turns.
//
//   PARTS  parts of the array, from each of which a work-item reads in one step
//   PART   vectors in a part: a power of two

#include <kernelpad/bench_vector.h>

KERNEL sum_local(__global uint *sums, uint spacing, uint steps)
{
    __local Words array[PARTS * PART];
    for (uint i = get_local_id(0); i < PARTS * PART; i += GROUP)
        array[i] = scramble(i * WIDTH + LANES);
    barrier(CLK_LOCAL_MEM_FENCE);

    Words parts[PARTS] = {0};
    uint place = get_local_id(0) * spacing;
    for (uint s = 0; s < steps; s++, place++) {
        #pragma unroll
        for (int p = 0; p < PARTS; p++)
            parts[p] += array[p * PART + place % PART];
    }

    #pragma unroll
    for (int p = 1; p < PARTS; p++)
        parts[0] += parts[p];
    sums[get_global_id(0)] = sum_lanes(parts[0]);
}
