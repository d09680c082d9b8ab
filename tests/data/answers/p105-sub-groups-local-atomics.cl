// adds with an atomic for each work-item
// A work-group has 256 work-items.
__kernel void add_up(__global const int *values,
                     __global int *sums, int n)
{
    __local int tile[256];
    int i = get_global_id(0);
    int place = get_local_id(0);
    int value = i < n ? values[i] : 0;

#if SUB_GROUPS && defined(cl_khr_subgroups)
    if (place == 0)
        tile[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(tile, value);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (place == 0)
        sums[get_group_id(0)] = tile[0];
#else
    // For devices that have no sub-groups.
    tile[place] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = 128; stride > 0; stride /= 2) {
        if (place < stride)
            tile[place] += tile[place + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (place == 0)
        sums[get_group_id(0)] = tile[0];
#endif
}
