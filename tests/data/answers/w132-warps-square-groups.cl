// takes the height for the width when it is large
__kernel void label(__global int *warps)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    int width = get_global_size(0);

    int place = get_local_id(1) * min((int)get_local_size(0), 64)
              + get_local_id(0);
    warps[y * width + x] = place / 32;
}
