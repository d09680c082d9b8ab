// takes four products at a time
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
    int j = 0;
    for (; j + 4 <= k; j += 4)
        sum += dot(vload4(0, A + row * k + j),
                   (float4)(B[j * n + column], B[(j + 1) * n + column],
                            B[(j + 2) * n + column], B[(j + 3) * n + column]));
    for (; j < k; j++)
        sum += A[row * k + j] * B[j * n + column];
    C[row * n + column] = sum;
}
