// leaves some room to spare
// A work-group has 64 work-items, and does 8 blocks.
// Each block of 64 is a ring, and each element gets the
// slope around it.
__kernel void slope(__global const float *heights,
                    __global float *slopes)
{
    // The block, with a neighbour at each end.
    __local float tile[256];
    int place = get_local_id(0);

    for (int block = 0; block < 8; block++) {
        int i = (get_group_id(0) * 8 + block) * 64 + place;
        float own = heights[i];
        tile[place + 1] = own;
        if (place == 63)
            tile[0] = own;
        if (place == 0)
            tile[65] = own;
        barrier(CLK_LOCAL_MEM_FENCE);

        slopes[i] = (tile[place + 2] - tile[place]) / 2;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
