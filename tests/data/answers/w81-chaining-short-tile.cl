// has room for windows up to 193 only
__kernel void square(__global const float *sound,
                     __global float *power,
                     int n)
{
    int i = get_global_id(0);
    if (i < n)
        power[i] = sound[i] * sound[i];
}

__kernel void average(__global const float *power,
                      __global float *loudness,
                      int n, int window)
{
    int i = get_global_id(0);
    __local float t[256];
    int place = get_local_id(0);
    for (int k = place; k < 256; k += 64)
        t[k] = i - place + k < n ? power[i - place + k] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i + window > n)
        return;
    float sum = 0;
    for (int k = 0; k < window; k++)
        sum += t[place + k];
    loudness[i] = sqrt(sum / window);
}
