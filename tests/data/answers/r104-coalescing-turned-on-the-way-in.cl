// turns the tile as it fills it
#define TILE 16 // a work-group is TILE x TILE

__kernel void tiled(__global const float *src,
                    __global float *out,
                    int width, int height)
{
    __local float tile[TILE][TILE];
    int lx = get_local_id(0);
    int ly = get_local_id(1);
    // The corner of this group's tile in `src`.
    int left = get_group_id(0) * TILE;
    int top = get_group_id(1) * TILE;

    int x = left + lx;
    int y = top + ly;
    if (x < width && y < height)
        tile[lx][ly] = src[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    int row = left + ly;
    int column = top + lx;
    if (row < width && column < height)
        out[row * height + column] = tile[ly][lx];
}

// For comparison: right, but with scattered writes.
__kernel void naive(__global const float *src,
                    __global float *naive_out,
                    int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x < width && y < height)
        naive_out[x * height + y] = src[y * width + x];
}
