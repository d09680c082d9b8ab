// takes 1000 for far away
// A work-group has 64 work-items.
__kernel void search(__global const float *houses,
                     __global const float *wells,
                     __global float *nearest,
                     int n, int m)
{
    __local float tile[64];
    int i = get_global_id(0);
    int place = get_local_id(0);

    float here = i < n ? houses[i] : 0;
    float best = 1000;
    for (int start = 0; start < m; start += 64) {
        int k = start + place;
        tile[place] = k < m ? wells[k] : INFINITY;
        barrier(CLK_LOCAL_MEM_FENCE); // the tile is full

        for (int j = 0; j < 64; j++)
            best = fmin(best, fabs(here - tile[j]));
        barrier(CLK_LOCAL_MEM_FENCE); // and used
    }

    if (i < n)
        nearest[i] = best;
}
