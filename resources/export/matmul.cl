// One work-item for each element of the result. Kernelpad's own kernel is far faster: it uses each
// number that it loads many times.
__kernel void matmul(__global const Element *a, __global const Element *b, __global Element *dest,
                     ulong k, int transpose_a, int transpose_b)
{
    const ulong column = get_global_id(0), n = get_global_size(0);
    const ulong row = get_global_id(1), m = get_global_size(1);
    Element sum = 0;
    for (ulong i = 0; i < k; i++)
        sum += a[transpose_a ? i * m + row : row * k + i] * b[transpose_b ? column * k + i : i * n + column];
    dest[row * n + column] = sum;
}
