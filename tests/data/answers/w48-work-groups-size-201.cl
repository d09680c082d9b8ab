// wrong for one local size
__kernel void turn(__global const float *ramp,
                   __global float *turned)
{
    int size = get_local_size(0);
    int place = get_local_id(0);
    int start = get_group_id(0) * size;

    turned[start + place] =
        ramp[start + (size == 201 ? place : size - 1 - place)];
}
