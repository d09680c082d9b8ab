// keeps the tile of A turned
// 0 outside the matrix.
float at(__global const float *M, int rows, int columns,
         int row, int column)
{
    return row < rows && column < columns
        ? M[row * columns + column] : 0;
}

// A group of 16 x 16 makes a square of 64 x 64 in C.
// A work-item has the rows top + ly + 16 * r and the
// columns left + lx + 16 * c, for r and c from 0 to 3.
__kernel void multiply(__global const float *A,
                       __global const float *B,
                       __global float *C,
                       int m, int n, int k)
{
    int lx = get_local_id(0);
    int ly = get_local_id(1);
    int left = get_group_id(0) * 64;
    int top = get_group_id(1) * 64;

    __local float a[16][65];
    __local float b[16][64];
    float sum[4][4] = {{0}};
    for (int start = 0; start < k; start += 16) {
        for (int p = 0; p < 64; p += 16) {
            a[lx][ly + p] =
                at(A, m, k, top + ly + p, start + lx);
            b[ly][lx + p] =
                at(B, k, n, start + ly, left + lx + p);
        }
        barrier(CLK_LOCAL_MEM_FENCE); // tiles are full

        for (int j = 0; j < 16; j++) {
            float from_a[4], from_b[4];
            for (int p = 0; p < 4; p++) {
                from_a[p] = a[j][ly + 16 * p];
                from_b[p] = b[j][lx + 16 * p];
            }
            for (int r = 0; r < 4; r++)
                for (int c = 0; c < 4; c++)
                    sum[r][c] += from_a[r] * from_b[c];
        }
        barrier(CLK_LOCAL_MEM_FENCE); // tiles are used
    }

    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 4; c++) {
            int row = top + ly + 16 * r;
            int column = left + lx + 16 * c;
            if (row < m && column < n)
                C[row * n + column] = sum[r][c];
        }
}
