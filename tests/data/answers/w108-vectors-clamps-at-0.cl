// also limits from below
__kernel void balance(__global const float *photo,
                      __global float *balanced,
                      float4 gain, int pixels)
{
    int i = get_global_id(0);
    if (i >= pixels)
        return;

    float4 pixel = vload4(i, photo);
    pixel = clamp(pixel * gain, 0.0f, 1.0f);
    vstore4(pixel, i, balanced);
}
