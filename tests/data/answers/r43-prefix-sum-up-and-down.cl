// an up-sweep and a down-sweep
__kernel void scan(__global const int *moves,
                   __global int *walk,
                   __local int *tile)
{
    int i = get_global_id(0);
    int place = get_local_id(0);
    int size = get_local_size(0);

    tile[place] = moves[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    int d = 1;
    for (; d < size; d *= 2) {
        int at = (place + 1) * 2 * d - 1;
        if (at < size) tile[at] += tile[at - d];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (d /= 2; d > 0; d /= 2) {
        int at = (place + 1) * 2 * d - 1;
        if (at + d < size) tile[at + d] += tile[at];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    walk[i] = tile[place];
}
