#pragma once

float group_sum(float value, __local float* sums)
{
    sums[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < get_local_size(0); k++)
        sum += sums[k];
    return sum;
}
