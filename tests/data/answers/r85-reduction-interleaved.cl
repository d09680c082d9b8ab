// adds neighbours first
__kernel void add_up(__global const float *values,
                     __global float *sums,
                     __local float *tile,
                     int count)
{
    int i = get_global_id(0);
    int place = get_local_id(0);
    int size = get_local_size(0);

    // Spare work-items bring a 0, and stay.
    tile[place] = i < count ? values[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int stride = 1; stride < size; stride *= 2) {
        if (place % (2 * stride) == 0)
            tile[place] += tile[place + stride];
        barrier(CLK_LOCAL_MEM_FENCE); // ends the round
    }

    if (place == 0)
        sums[get_group_id(0)] = tile[0];
}
