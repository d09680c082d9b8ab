// tests each row in place of limiting it
// Each work-item computes ROWS elements of a column.
__kernel void multiply(__global const float *A,
                       __global const float *B,
                       __global float *C,
                       int m, int n, int k)
{
    int column = get_global_id(0);
    int top = get_global_id(1) * ROWS;
    if (column >= n)
        return;

    float sum[ROWS] = {0};
    for (int j = 0; j < k; j++) {
        float b = B[j * n + column];
        #pragma unroll
        for (int r = 0; r < ROWS; r++) {
            int row = top + r;
            if (row < m)
                sum[r] += A[row * k + j] * b;
        }
    }

    for (int r = 0; r < ROWS; r++)
        if (top + r < m)
            C[(top + r) * n + column] = sum[r];
}
