// adds to one float with a loop of atomics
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

    if (place > 0) {
        volatile __local int *p = (volatile __local int *)tile;
        int old = 0, seen;
        while ((seen = atomic_cmpxchg(p, old, as_int(as_float(old) + tile[place]))) != old)
            old = seen;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (place == 0)
        sums[get_group_id(0)] = tile[0];
}
