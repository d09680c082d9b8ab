// one work-item adds all
__kernel void scan(__global const int *moves,
                   __global int *walk,
                   __local int *tile)
{
    int i = get_global_id(0);
    int place = get_local_id(0);
    int size = get_local_size(0);

    tile[place] = moves[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    if (place == 0)
        for (int k = 1; k < size; k++)
            tile[k] += tile[k - 1];
    barrier(CLK_LOCAL_MEM_FENCE);

    walk[i] = tile[place];
}
