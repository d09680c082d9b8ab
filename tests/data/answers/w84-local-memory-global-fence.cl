// fences the wrong memory
__kernel void centre(__global const float *signal,
                     __global float *level,
                     __local float *tile)
{
    int i = get_global_id(0);
    int place = get_local_id(0);
    int size = get_local_size(0);

    tile[place] = signal[i];
    barrier(CLK_GLOBAL_MEM_FENCE);

    float sum = 0;
    for (int k = 0; k < size; k++)
        sum += tile[k];
    float mean = sum / size;

    level[i] = tile[place] - mean;
}
