// trusts a team to run in step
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

    for (int stride = 16; stride > 0; stride /= 2) {
        
        if (lane < stride)
            part[place] += part[place + stride];
    }
    if (lane == 0 && row < rows)
        y[row] = part[place];
}
