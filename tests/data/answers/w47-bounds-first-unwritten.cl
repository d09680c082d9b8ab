// change[0] is never written
__kernel void differ(__global const float *level,
                     __global float *change,
                     int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    if (i == 0)
        return;
    else
        change[i] = level[i] - level[i - 1];
}
