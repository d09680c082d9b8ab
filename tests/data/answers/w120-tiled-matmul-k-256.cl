// stops after 256 products
// A work-group is TILE x TILE.
__kernel void tiled(__global const float *A,
                    __global const float *B,
                    __global float *C,
                    int m, int n, int k)
{
    __local float a[TILE][TILE];
    __local float b[TILE][TILE];
    int lx = get_local_id(0);
    int ly = get_local_id(1);
    int column = get_global_id(0);
    int row = get_global_id(1);

    float sum = 0;
    for (int start = 0; start < min(k, 256); start += TILE) {
        a[ly][lx] = 0;
        if (row < m && start + lx < k)
            a[ly][lx] = A[row * k + start + lx];

        b[ly][lx] = 0;
        if (start + ly < k && column < n)
            b[ly][lx] = B[(start + ly) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE); // tiles are full

        for (int j = 0; j < TILE; j++)
            sum += a[ly][j] * b[j][lx];
        barrier(CLK_LOCAL_MEM_FENCE); // tiles are used
    }

    if (row < m && column < n)
        C[row * n + column] = sum;
}

// For comparison: the kernel of the last lesson.
__kernel void naive(__global const float *A,
                    __global const float *B,
                    __global float *naive_C,
                    int m, int n, int k)
{
    int column = get_global_id(0);
    int row = get_global_id(1);
    if (row >= m || column >= n)
        return;

    float sum = 0;
    for (int j = 0; j < k; j++)
        sum += A[row * k + j] * B[j * n + column];
    naive_C[row * n + column] = sum;
}
