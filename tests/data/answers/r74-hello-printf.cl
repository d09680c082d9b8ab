// prints, as the lesson suggests
__kernel void square(__global float *wave)
{
    int i = get_global_id(0);
    printf("%d ", i);
    wave[i] = wave[i] * wave[i];
}
