// One work-item for each column. It adds blocks of rows apart, so that a long sum stays accurate.
__kernel void masked_sum(__global const Element *src, __global const float *mask,
                         __global Result *dest, ulong rows, int amplitudes)
{
    size_t column = get_global_id(0), columns = get_global_size(0);
    Result sum = 0;
    for (ulong first = 0; first < rows; first += 256) {
        Result block = 0;
        for (ulong row = first; row < min(first + 256, rows); row++)
            block += mask[row] * TERM(src[row * columns + column]);
        sum += block;
    }
    dest[column] = sum;
}
