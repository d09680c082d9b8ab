// the mean by folding, for any size
__kernel void centre(__global const float *signal,
                     __global float *level,
                     __local float *tile)
{
    int i = get_global_id(0);
    int place = get_local_id(0);
    int size = get_local_size(0);

    tile[place] = signal[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    float own = tile[place];
    for (int left = size; left > 1; left = (left + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place < left / 2) tile[place] += tile[place + (left + 1) / 2];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    level[i] = own - tile[0] / size;
}
