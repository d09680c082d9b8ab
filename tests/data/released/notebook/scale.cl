__kernel void scale(__global const float *from, __global float *to, float factor,
                    __local float *spare)
{
    int i = get_global_id(0);
    spare[get_local_id(0)] = from[i];
    to[i] = spare[get_local_id(0)] * factor * SIGN;
}
