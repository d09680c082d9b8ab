// pads the rows of the tile
#define R 3  // the square reaches this far
#define W 32 // a work-group is W wide
#define H 8  // and H high

// Outside the field, the nearest edge counts.
float at(__global const float *field,
         int x, int y, int width, int height)
{
    return field[clamp(y, 0, height - 1) * width
                 + clamp(x, 0, width - 1)];
}

__kernel void spread(__global const float *field,
                     __global float *mean,
                     int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    int lx = get_local_id(0);
    int ly = get_local_id(1);

    __local float tile[H + 2 * R][W + 2 * R + 1];
    int left = x - lx - R;
    int top = y - ly - R;
    for (int ty = ly; ty < H + 2 * R; ty += H)
        for (int tx = lx; tx < W + 2 * R; tx += W)
            tile[ty][tx] = at(field, left + tx, top + ty,
                              width, height);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (x >= width || y >= height)
        return;

    float sum = 0;
    for (int dy = -R; dy <= R; dy++)
        for (int dx = -R; dx <= R; dx++)
            sum += tile[ly + R + dy][lx + R + dx];
    mean[y * width + x] = sum / ((2*R + 1) * (2*R + 1));
}
