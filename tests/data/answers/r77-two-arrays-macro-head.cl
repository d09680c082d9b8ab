// makes the head with macros
#define IN(name) __global const float *name
__kernel void add(IN(x), IN(y), __global float *z, float g)
{
    int i = get_global_id(0);
    z[i] = mad(g, y[i], x[i]);
}
