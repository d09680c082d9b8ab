#include "lib/group.clh"
#include <kernelpad/magnitude.h>

__kernel void add_groups(__global const float *samples, __global float *partial,
                         __local float *sums)
{
    float sum = group_sum(samples[get_global_id(0)] * GAIN + SHIFT, sums);
    if (get_local_id(0) == 0)
        partial[get_group_id(0)] = sum;
}
