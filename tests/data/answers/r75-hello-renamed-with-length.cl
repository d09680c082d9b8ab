// renames the array, and asks for n too
__kernel void square(__global float *v, int n)
{
    int i = get_global_id(0);
    if (i < n)
        v[i] *= v[i];
}
