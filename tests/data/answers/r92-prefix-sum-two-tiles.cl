// goes back and forth between two tiles
__kernel void scan(__global const int *moves,
                   __global int *walk,
                   __local int *tile)
{
    int i = get_global_id(0);
    int place = get_local_id(0);
    int size = get_local_size(0);

    tile[place] = moves[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    __local int other[256];
    __local int *from = tile, *to = other;
    for (int reach = 1; reach < size; reach *= 2) {
        to[place] = from[place] + (place >= reach ? from[place - reach] : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        __local int *t = from;
        from = to;
        to = t;
    }
    walk[i] = from[place];
}
