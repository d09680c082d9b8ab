// right only for small values
kernel void square(global float *wave)
{
    int i = get_global_id(0);
    wave[i] = fmin(wave[i] * wave[i], 1000.0f);
}
