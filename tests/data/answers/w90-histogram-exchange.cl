// reads plainly, and writes atomically
__kernel void count(__global const uchar *pixels,
                    __global int *bins,
                    int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    int bin = pixels[i] / 4;
    atomic_xchg(&bins[bin], atomic_add(&bins[bin], 0) + 1);
}
