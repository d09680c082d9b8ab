// one work-item turns the block
__kernel void turn(__global const float *ramp,
                   __global float *turned)
{
    int size = get_local_size(0);
    int place = get_local_id(0);
    int start = get_group_id(0) * size;

    if (place == 0)
        for (int k = 0; k < size; k++)
            turned[start + k] = ramp[start + size - 1 - k];
}
