// adds a little to the length
// Makes each arrow 1 long, and keeps its direction.
// An arrow of length 0 stays as it is.
// `arrows` holds x0, y0, x1, y1, ...
__kernel void shorten(__global const float *arrows,
                      __global float *units, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    float x = arrows[2 * i];
    float y = arrows[2 * i + 1];
    float size = sqrt(x * x + y * y);
    size += 1e-8f;
    units[2 * i] = x / size;
    units[2 * i + 1] = y / size;
}
