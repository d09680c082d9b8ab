// two work-items add half each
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

    int h = size / 2;
    if (h > 0 && place % h == 0)
        for (int k = 1; k < h; k++)
            tile[place] += tile[place + k];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (h > 0 && place == 0)
        tile[0] += tile[h];

    if (place == 0)
        sums[get_group_id(0)] = tile[0];
}
