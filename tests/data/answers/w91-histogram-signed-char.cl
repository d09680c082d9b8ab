// takes the pixels as signed
__kernel void count(__global const uchar *pixels,
                    __global int *bins,
                    int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    int bin = abs((char)pixels[i]) / 4;
    atomic_inc(&bins[bin]);
}
