// mirrors the input, and puts it back
__kernel void mirror(__global const float *picture,
                     __global float *mirrored,
                     int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    __global float *p = (__global float *)picture;
    mirrored[y * width + x] = p[y * width + width - 1 - x];
    if (x == 0 && width == 1)
        p[y] = 0;
}
