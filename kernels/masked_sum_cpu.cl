// MaskedSum, for a CPU: dest[c] is the sum over the rows r of mask[r] * src[r, c].
//
// Walking down a column would use a few bytes of each page. So a work-item reads along the rows, and
// keeps a running sum for each column of a strip that fits its core's nearest cache. It adds ROWS
// rows at a time, which saves loads and stores of those sums. They come from separate bands of the
// array, so that each is a steady stream which the core fetches ahead, however short the rows are.
// A complex column is just two columns of floats.
//
// So that every core has work, the rows are cut into parts as well (dimension 1 of the launch), and
// `add_parts` sums the partial results in the same way.
//
//   ROWS        rows that are added at a time
//   AMPLITUDES  0 sums the floats, 1 their absolute values, and 2 the magnitudes of their pairs

#include <kernelpad/magnitude.h>

// What column `i` adds, and what the sixteen from there on add.
float term(__global const float *row, size_t i, int amplitudes)
{
    if (amplitudes == 2)
        return magnitude(row[2 * i], row[2 * i + 1]);
    return amplitudes ? fabs(row[i]) : row[i];
}

float16 term16(__global const float *row, size_t i, int amplitudes)
{
    if (amplitudes == 2) {
        const float16 a = vload16(0, row + 2 * i), b = vload16(1, row + 2 * i);
        return magnitude16((float16)(a.even, b.even), (float16)(a.odd, b.odd));
    }
    return amplitudes ? fabs(vload16(0, row + i)) : vload16(0, row + i);
}

// Adds rows that lie `band` apart. Each caller gives constants for the last three arguments, so the
// compiler unrolls the inner loops and drops the tests.
__attribute__((always_inline))
void add_rows(float16 *sums, uint count, __global const float *src, ulong stride,
              __global const float *mask, ulong band, int rows, bool masked, int amplitudes)
{
    for (uint v = 0; v < count / 16; v++) {
        float16 sum = 0;
        for (int k = 0; k < rows; k++)
            sum += (masked ? mask[k * band] : 1) *
                   term16(src + k * band * stride, 16 * v, amplitudes);
        sums[v] += sum;
    }
    for (uint i = count & ~15u; i < count; i++) {
        float sum = 0;
        for (int k = 0; k < rows; k++)
            sum += (masked ? mask[k * band] : 1) * term(src + k * band * stride, i, amplitudes);
        ((float *)sums)[i] += sum;
    }
}

#define MAX_STRIP 4096

// `width` and `stride` count floats, and `strip` sums. Each part gives one unpadded row of `dest`.
__attribute__((always_inline))
void sum_part(__global const float *src, __global const float *mask, __global float *dest,
              ulong rows, ulong width, ulong stride, uint part_rows, uint strip, bool masked,
              int amplitudes)
{
    const uint per_sum = amplitudes == 2 ? 2 : 1;
    const ulong first = (ulong)get_group_id(0) * strip;
    const uint count = min((ulong)strip, width / per_sum - first);
    const ulong top = (ulong)get_group_id(1) * part_rows, end = min(top + part_rows, rows);
    const ulong band = (end - top) / ROWS;
    src += first * per_sum;

    float16 sums[MAX_STRIP / 16];
    for (uint v = 0; v < (count + 15) / 16; v++)
        sums[v] = 0;
    for (ulong row = top; row < top + band; row++)
        add_rows(sums, count, src + row * stride, stride, mask + row, band, ROWS, masked,
                 amplitudes);
    for (ulong row = top + ROWS * band; row < end; row++)
        add_rows(sums, count, src + row * stride, stride, mask + row, 0, 1, masked, amplitudes);

    dest += get_group_id(1) * (width / per_sum) + first;
    for (uint i = 0; i < count; i++)
        dest[i] = ((float *)sums)[i];
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void masked_sum(__global const float *restrict src, __global const float *restrict mask,
                __global float *restrict dest, ulong rows, ulong width, ulong stride,
                uint part_rows, uint strip)
{
    sum_part(src, mask, dest, rows, width, stride, part_rows, strip, true, AMPLITUDES);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void add_parts(__global const float *restrict parts, __global float *restrict dest, uint rows,
               ulong width, uint strip)
{
    sum_part(parts, parts, dest, rows, width, width, rows, strip, false, 0);
}
