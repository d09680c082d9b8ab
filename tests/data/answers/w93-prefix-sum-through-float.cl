// adds in float
__kernel void scan(__global const int *moves,
                   __global int *walk,
                   __local int *tile)
{
    int i = get_global_id(0);
    int place = get_local_id(0);
    int size = get_local_size(0);

    tile[place] = moves[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int reach = 1; reach < size; reach *= 2) {
        int left = 0;
        if (place >= reach)
            left = tile[place - reach];
        barrier(CLK_LOCAL_MEM_FENCE); // all have read
        tile[place] = (float)tile[place] + left;
        barrier(CLK_LOCAL_MEM_FENCE); // all have written
    }

    walk[i] = tile[place];
}
