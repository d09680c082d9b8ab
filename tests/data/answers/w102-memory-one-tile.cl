// has room for 1,024 wells only
// A work-group has 64 work-items.
__kernel void search(__global const float *houses,
                     __global const float *wells,
                     __global float *nearest,
                     int n, int m)
{
    __local float tile[1024];
    int i = get_global_id(0);
    int place = get_local_id(0);

    float here = i < n ? houses[i] : 0;
    float best = INFINITY;
    for (int k = place; k < m; k += 64)
        tile[k] = wells[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < m; j++)
        best = fmin(best, fabs(here - tile[j]));

    if (i < n)
        nearest[i] = best;
}
