// turns the block in local memory
__kernel void turn(__global const float *ramp,
                   __global float *turned)
{
    int size = get_local_size(0);
    int place = get_local_id(0);
    int start = get_group_id(0) * size;

    __local float t[256];
    t[size - 1 - place] = ramp[start + place];
    barrier(CLK_LOCAL_MEM_FENCE);
    turned[start + place] = t[place];
}
