// one work-item adds up, and tells the others
__kernel void centre(__global const float *signal,
                     __global float *level,
                     __local float *tile)
{
    int i = get_global_id(0);
    int place = get_local_id(0);
    int size = get_local_size(0);

    tile[place] = signal[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    __local float mean;
    if (place == 0) {
        float sum = 0;
        for (int k = 0; k < size; k++)
            sum += tile[k];
        mean = sum / size;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    level[i] = tile[place] - mean;
}
