// uses the built-in function
// Makes each arrow 1 long, and keeps its direction.
// An arrow of length 0 stays as it is.
// `arrows` holds x0, y0, x1, y1, ...
__kernel void shorten(__global const float *arrows,
                      __global float *units, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    vstore2(normalize(vload2(i, arrows)), i, units);
}
