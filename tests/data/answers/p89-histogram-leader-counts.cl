// one work-item of each group counts for all
__kernel void count(__global const uchar *pixels,
                    __global int *bins,
                    int n)
{
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        for (int k = i; k < min(n, i + 64); k++)
            atomic_inc(&bins[pixels[k] / 4]);
}
