// does both passes in one formula
// Each block of 64 is a ring. Twice over, each element
// becomes the mean of itself and the next one.
// Elements past the end of the array count as 0.
__kernel void soften(__global const float *rough,
                     __global float *soft, int n)
{
    __local float ring[64];
    int i = get_global_id(0);
    int place = get_local_id(0);
    ring[place] = i < n ? rough[i] : 0;

    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        soft[i] = (ring[place] + 2 * ring[(place + 1) % 64] + ring[(place + 2) % 64]) / 4;
}
