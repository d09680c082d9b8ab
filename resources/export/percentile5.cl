// An integer that sorts as the float does, with NaN last.
uint key_of(float x)
{
    return isnan(x) ? UINT_MAX : signbit(x) ? ~as_uint(x) : as_uint(x) | 0x80000000u;
}

// One work-item for each row. It finds the key at each sorted position bit by bit, by counting
// the keys below a guess. Kernelpad's own kernel is much faster.
__kernel void percentile5(__global const Element *src, __global float *dest, ulong columns,
                          ulong first, ulong end)
{
    size_t row = get_global_id(0), rows = get_global_size(0);
    ulong last = end - first - 1;
    ulong positions[5] = {0, last, last / 4, 3 * last / 4, last / 2};
    for (int k = 0; k < 5; k++) {
        uint key = 0;
        for (uint bit = 0x80000000u; bit != 0; bit >>= 1) {
            ulong below = 0;
            for (ulong column = first; column < end; column++)
                below += key_of(VALUE(src[row * columns + column])) < (key | bit);
            if (below <= positions[k])
                key |= bit;
        }
        dest[k * rows + row] = as_float(key & 0x80000000u ? key & 0x7fffffffu : ~key);
    }
}
