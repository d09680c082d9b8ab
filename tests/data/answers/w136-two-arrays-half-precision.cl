// rounds to half precision
__kernel void add(__global const float *a,
                  __global const float *b,
                  __global float *c,
                  float gain)
{
    int i = get_global_id(0);
    c[i] = as_float(as_int(a[i] + gain * b[i]) & ~0xfff);
}
