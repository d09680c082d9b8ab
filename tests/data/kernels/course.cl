// Kernels as courses set them, with no host code. Each must run on what is guessed for it.

#define TILE 16

__kernel void vector_add(__global const float *a, __global const float *b, __global float *c,
                         const unsigned int count)
{
    int i = get_global_id(0);
    if (i < count)
        c[i] = a[i] + b[i];
}

__kernel void saxpy(float alpha, __global const float *x, __global float *y)
{
    y[get_global_id(0)] += alpha * x[get_global_id(0)];
}

__kernel void matmul(const int M, const int N, const int K, __global const float *A,
                     __global const float *B, __global float *C)
{
    int row = get_global_id(0), col = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = sum;
}

__kernel void matmul_tiled(__global const float *A, __global const float *B, __global float *C,
                           int n)
{
    __local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int col = get_group_id(0) * TILE + x;
    int row = get_group_id(1) * TILE + y;
    float sum = 0;
    for (int t = 0; t < n / TILE; t++) {
        left[y][x] = A[row * n + t * TILE + x];
        right[y][x] = B[(t * TILE + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    C[row * n + col] = sum;
}

__kernel void transpose(__global float *out, __global const float *in, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x < width && y < height) {
        int from = x + width * y;
        out[x * height + y] = in[from];
    }
}

__kernel void matvec(__global const float *matrix, __global const float *x, __global float *y,
                     int rows, int cols)
{
    int r = get_global_id(0);
    float sum = 0;
    for (int c = 0; c < cols; ++c)
        sum += matrix[r * cols + c] * x[c];
    y[r] = sum;
}

__kernel void reduce(__global const float *values, __global float *sums, __local float *scratch,
                     int length)
{
    int i = get_global_id(0);
    int me = get_local_id(0);
    scratch[me] = i < length ? values[i] : 0;
    for (int step = get_local_size(0) / 2; step > 0; step >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < step)
            scratch[me] += scratch[me + step];
    }
    if (me == 0)
        sums[get_group_id(0)] = scratch[0];
}

__kernel void count_odd(__global const int *values, __global int *total)
{
    if (values[get_global_id(0)] & 1)
        atomic_inc(total);
}

__kernel void histogram(__global const uchar *data, int n, __global uint *bins,
                        __local uint *counts, int num_bins)
{
    for (int b = get_local_id(0); b < num_bins; b += get_local_size(0))
        counts[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int i = get_global_id(0);
    if (i < n)
        atomic_inc(&counts[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int b = get_local_id(0); b < num_bins; b += get_local_size(0))
        atomic_add(&bins[b], counts[b]);
}

__kernel void convolve(__global const float *input, __constant float *weights,
                       __global float *output, int imageWidth, int imageHeight, int filterWidth)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int v = 0; v < filterWidth; v++) {
        for (int u = 0; u < filterWidth; u++) {
            int column = clamp(x + u - filterWidth / 2, 0, imageWidth - 1);
            int row = clamp(y + v - filterWidth / 2, 0, imageHeight - 1);
            sum += weights[v * filterWidth + u] * input[row * imageWidth + column];
        }
    }
    output[y * imageWidth + x] = sum;
}

__kernel void nbody(__global const float4 *position, __global float4 *velocity,
                    __global float4 *moved, int numBodies, float dt, float eps)
{
    int i = get_global_id(0);
    float3 pull = 0;
    for (int j = 0; j < numBodies; j++) {
        float3 apart = position[j].xyz - position[i].xyz;
        float inverse = rsqrt(dot(apart, apart) + eps);
        pull += apart * position[j].w * inverse * inverse * inverse;
    }
    velocity[i] = velocity[i] + (float4)(pull * dt, 0);
    moved[i] = position[i] + velocity[i] * dt;
}

__kernel void mandelbrot(__global int *escape, int width, int height, int max_iter)
{
    int i = get_global_id(0);
    float2 c = (float2)(3.0f * (i % width) / width - 2, 2.0f * (i / width) / height - 1);
    float2 z = 0;
    int count = 0;
    for (; count < max_iter && dot(z, z) < 4; count++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    escape[i] = count;
}

__kernel void invert(__read_only image2d_t picture, __write_only image2d_t negative,
                     sampler_t sampler)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(negative, pixel, 1 - read_imagef(picture, sampler, pixel));
}
