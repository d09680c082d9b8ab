// stops after 128 products
// A has m rows of k, B has k rows of n,
// and C has m rows of n.
__kernel void multiply(__global const float *A,
                       __global const float *B,
                       __global float *C,
                       int m, int n, int k)
{
    int column = get_global_id(0);
    int row = get_global_id(1);
    if (row >= m || column >= n)
        return;

    float sum = 0;
    for (int j = 0; j < min(k, 128); j++)
        sum += A[row * k + j] * B[j * n + column];
    C[row * n + column] = sum;
}
