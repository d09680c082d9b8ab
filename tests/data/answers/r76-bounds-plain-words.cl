// other spellings, other names and a comment in the head
kernel void differ(global const float *restrict in /* a, b */,
                   global float *restrict out, const uint count)
{
    size_t i = get_global_id(0);
    if (i < count)
        out[i] = in[i] - in[i ? i - 1 : 0];
}
