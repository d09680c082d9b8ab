// One work-item does it all. Kernelpad's own kernel is far faster: it scans the counts of many.
__kernel void select_kept(__global const Element *src, __global Element *dest, __global ulong *count,
                          ulong size)
{
    ulong kept = 0;
    for (ulong i = 0; i < size; i++)
        if (is_kept(src[i]))
            dest[kept++] = src[i];
    *count = kept;
}
