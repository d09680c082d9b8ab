// other names, also for the arguments that the steps set
kernel void add_up(global const float *in, global float *out, local float *t, int n)
{
    int p = get_local_id(0);
    t[p] = get_global_id(0) < n ? in[get_global_id(0)] : 0;
    for (int s = 1; s < get_local_size(0); s *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (p % (2 * s) == 0) t[p] += t[p + s];
    }
    if (p == 0) out[get_group_id(0)] = t[0];
}
