// MaskedSum, for a GPU: dest[c] is the sum over the rows r of mask[r] * src[r, c].
//
// A complex column is just two columns of floats. A work-item owns four floats of width and walks
// down the rows, 16 bytes at a time and with several loads under way. `lanes` neighbours cover a
// strip of each row, so their loads merge into whole cache lines. The rest of the work-group takes
// the rows in between, and at the end those sums meet in local memory.
//
// A narrow array has too few strips to keep a GPU busy, so the rows are cut into parts as well
// (dimension 1 of the launch), and `add_parts` sums the partial results in the same way.
//
//   GROUP       work-items in a work-group
//   LOADS       loads that a work-item has under way at once
//   AMPLITUDES  0 sums the floats, 1 their absolute values, and 2 the magnitudes of their pairs

#include <kernelpad/magnitude.h>
#include <kernelpad/reduce.h>

#define ADD(a, b) ((a) + (b))
DEFINE_GROUP_REDUCE(group_sum, float4, ADD)

float4 term(float4 x, int amplitudes)
{
    if (amplitudes == 2)
        return (float4)(magnitude(x.s0, x.s1), magnitude(x.s2, x.s3), 0, 0);
    return amplitudes ? fabs(x) : x;
}

// Rows that aren't aligned are read float by float, and none further than `last` from the first.
float4 load(__global const float *at, bool aligned, uint last)
{
    if (aligned)
        return *(__global const float4 *)at;
    return (float4)(at[0], at[min(1u, last)], at[min(2u, last)], at[last]);
}

// Sums rows `row`, `row + step` and so on. Each caller gives constants for the last three
// arguments, so the compiler makes a loop without those tests.
__attribute__((always_inline))
float4 sum_down(__global const float *column, __global const float *mask, ulong stride, uint row,
                uint rows, uint step, uint last, bool aligned, bool masked, int amplitudes)
{
    float4 total = 0;
    __global const float *at = column + row * stride;
    const ulong jump = step * stride;
    for (; row + (LOADS - 1) * step < rows; row += LOADS * step, at += LOADS * jump) {
        float4 values[LOADS];
        float weights[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            values[k] = load(at + k * jump, aligned, last);
            weights[k] = masked ? mask[row + k * step] : 1;
        }
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            total += weights[k] * term(values[k], amplitudes);
    }
#pragma unroll 1
    for (; row < rows; row += step, at += jump)
        total += (masked ? mask[row] : 1) * term(load(at, aligned, last), amplitudes);
    return total;
}

// `width` and `stride` count floats. Each part gives one unpadded row of `dest`.
__attribute__((always_inline))
void sum_part(__global const float *src, __global const float *mask, __global float *dest,
              ulong rows, ulong width, ulong stride, uint part_rows, uint lanes,
              __local float4 *scratch, bool masked, int amplitudes)
{
    const uint item = get_local_id(0);
    const uint row = item / lanes, step = GROUP / lanes;
    const ulong column = 4 * ((ulong)get_group_id(0) * lanes + item % lanes);
    const ulong skipped = (ulong)get_group_id(1) * part_rows;
    const uint count = min((ulong)part_rows, rows - skipped);
    const uint last = min(3ul, width - 1 - column);

    float4 total = 0;
    if (column < width) {
        src += skipped * stride + column;
        mask += masked ? skipped : 0;
        if (stride % 4 == 0)
            total = sum_down(src, mask, stride, row, count, step, last, true, masked, amplitudes);
        else
            total = sum_down(src, mask, stride, row, count, step, last, false, masked, amplitudes);
    }
    total = group_sum_team(total, scratch + item, row, step, lanes);

    if (row == 0 && column < width) {
        const uint per_sum = amplitudes == 2 ? 2 : 1;
        const float sums[4] = {total.s0, total.s1, total.s2, total.s3};
#pragma unroll
        for (uint i = 0; i < 4; i++)
            if (i * per_sum <= last)
                dest[(get_group_id(1) * width + column) / per_sum + i] = sums[i];
    }
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void masked_sum(__global const float *restrict src, __global const float *restrict mask,
                __global float *restrict dest, ulong rows, ulong width, ulong stride,
                uint part_rows, uint lanes)
{
    __local float4 scratch[GROUP];
    sum_part(src, mask, dest, rows, width, stride, part_rows, lanes, scratch, true, AMPLITUDES);
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void add_parts(__global const float *restrict parts, __global float *restrict dest, uint rows,
               ulong width, uint lanes)
{
    __local float4 scratch[GROUP];
    sum_part(parts, 0, dest, rows, width, width, rows, lanes, scratch, false, 0);
}
