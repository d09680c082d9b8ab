// the arguments in another order
kernel void add(float gain, global float *c, global const float *b, global const float *a)
{
    size_t i = get_global_id(0);
    c[i] = fma(gain, b[i], a[i]);
}
