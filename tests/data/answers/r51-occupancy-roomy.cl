// a little more room than is needed
// A work-group has 64 work-items. Each block of 64 is
// a ring, and each element gets the slope around it.
__kernel void slope(__global const float *heights,
                    __global float *slopes)
{
    // The block, with a neighbour at each end.
    __local float tile[128];
    int i = get_global_id(0);
    int place = get_local_id(0);

    float own = heights[i];
    tile[place + 1] = own;
    if (place == 63)
        tile[0] = own;
    if (place == 0)
        tile[65] = own;
    barrier(CLK_LOCAL_MEM_FENCE);

    slopes[i] = (tile[place + 2] - tile[place]) / 2;
}
