// finds the maximum and the sum in one pass
#define SIZE 128 // of a work-group, which does one row

// The whole group calls this, and all get the maximum
// or the sum of their values.
float fold(__local float *tile, float value, bool is_max)
{
    int place = get_local_id(0);
    tile[place] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = SIZE / 2; stride > 0; stride /= 2) {
        if (place < stride) {
            float other = tile[place + stride];
            value = is_max ? fmax(value, other)
                           : value + other;
            tile[place] = value;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float result = tile[0];
    barrier(CLK_LOCAL_MEM_FENCE); // all have read it
    return result;
}

__kernel void softmax(__global const float *scores,
                      __global float *shares,
                      int columns)
{
    int place = get_local_id(0);
    scores += get_group_id(0) * columns;
    shares += get_group_id(0) * columns;

    __local float tile[SIZE];
    float own = -FLT_MAX, sum = 0;
    for (int c = place; c < columns; c += SIZE) {
        float s = scores[c], higher = fmax(own, s);
        sum = sum * exp(own - higher) + exp(s - higher);
        own = higher;
    }
    float top = fold(tile, own, true);
    sum = fold(tile, sum * exp(own - top), false);

    for (int c = place; c < columns; c += SIZE)
        shares[c] = exp(scores[c] - top) / sum;
}
