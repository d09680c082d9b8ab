// leaves out the spare elements
// A work-group has 128 work-items.
__kernel void fold(__global const float *src,
                   __global float *out, int n)
{
    __local float s[128];
    int t = get_local_id(0);
    int i = get_global_id(0);

    s[t] = i < n ? src[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    int other = get_local_size(0) - 1 - t;
    if (i < n)
        out[i] = i - t + other < n ? fmax(s[t], s[other]) : s[t];
}
