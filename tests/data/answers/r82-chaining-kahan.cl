// adds with compensation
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
    if (i + window > n)
        return;

    float sum = 0, lost = 0;
    for (int k = 0; k < window; k++) {
        float y = power[i + k] - lost, t = sum + y;
        lost = (t - sum) - y;
        sum = t;
    }
    loudness[i] = sqrt(sum / window);
}
