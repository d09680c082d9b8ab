// the first sub-group adds up the parts
// A work-group has 256 work-items.
__kernel void add_up(__global const int *values,
                     __global int *sums, int n)
{
    __local int tile[256];
    int i = get_global_id(0);
    int place = get_local_id(0);
    int value = i < n ? values[i] : 0;

#if SUB_GROUPS && defined(cl_khr_subgroups)
    int part = sub_group_reduce_add(value);
    if (get_sub_group_local_id() == 0)
        tile[get_sub_group_id()] = part;
    barrier(CLK_LOCAL_MEM_FENCE); // all parts are there

    if (get_sub_group_id() == 0) {
        int sum = 0;
        for (uint s = place; s < get_num_sub_groups(); s += get_sub_group_size()) sum += tile[s];
        sum = sub_group_reduce_add(sum);
        if (place == 0) sums[get_group_id(0)] = sum;
    }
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
