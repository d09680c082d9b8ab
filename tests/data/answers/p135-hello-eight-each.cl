// one work-item in eight does the work
__kernel void square(__global float *wave)
{
    int i = get_global_id(0);
    if (i % 8 == 0)
        for (int k = i; k < min(i + 8, (int)get_global_size(0)); k++)
            wave[k] *= wave[k];
}
