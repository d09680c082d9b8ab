// the 32 sums are added up in two rounds
// The launch has 32 work-items for each row, in
// work-groups of 128.
__kernel void multiply(__global const int *starts,
                       __global const int *columns,
                       __global const float *values,
                       __global const float *x,
                       __global float *y, int rows)
{
    __local float part[128];
    int row = get_global_id(0) / 32;
    int place = get_local_id(0);
    int lane = place % 32;

    float sum = 0;
    if (row < rows) {
        int end = starts[row + 1];
        for (int k = starts[row] + lane; k < end; k += 32)
            sum += values[k] * x[columns[k]];
    }
    part[place] = sum;

    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < 4) part[place] += part[place + 4] + part[place + 8] + part[place + 12] + part[place + 16] + part[place + 20] + part[place + 24] + part[place + 28];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) part[place] += part[place + 1] + part[place + 2] + part[place + 3];
    if (lane == 0 && row < rows)
        y[row] = part[place];
}
