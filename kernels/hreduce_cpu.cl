// HReduce, for a CPU: dest[row] = src[row, 0] combined with src[row, 1], and so on.
//
// A work-item is a loop on one core, so each reads a long run of memory: several short rows, or one
// part of a long row (dimension 1 of the launch). A second launch then reduces each row's parts.
//
// One running total would make every step wait for the last. WIDTH totals, each taking every
// WIDTH-th element, are independent, and the compiler keeps them in vector registers, though the
// user's expression is written for single values.
//
//   WIDTH  running totals: a power of two
//   SourceElement, the result's type Element, hreduce_combine(a, b) and hreduce_identity() are
//   defined ahead of this file

#include <kernelpad/stream.h>

Element hreduce_run(__global const SourceElement *run, uint count)
{
    Element total = hreduce_identity();
    uint i = 0;
    if (count >= WIDTH) {
        Element totals[WIDTH];
#pragma unroll
        for (int k = 0; k < WIDTH; k++)
            totals[k] = total;
        for (; i + WIDTH <= count; i += WIDTH) {
            __global const SourceElement *next = run + i;
            // The CPU's own prefetcher stops at the end of each page.
            for (uint byte = 0; byte < WIDTH * sizeof(SourceElement); byte += 64)
                STREAM_PREFETCH((size_t)next + byte + 1024);
#pragma unroll
            for (int k = 0; k < WIDTH; k++)
                totals[k] = hreduce_combine(totals[k], next[k]);
        }
#pragma unroll
        for (int lower = WIDTH / 2; lower > 0; lower /= 2) {
#pragma unroll
            for (int k = 0; k < WIDTH / 2; k++)
                if (k < lower)
                    totals[k] = hreduce_combine(totals[k], totals[k + lower]);
        }
        total = totals[0];
    }
    for (; i < count; i++)
        total = hreduce_combine(total, run[i]);
    return total;
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void hreduce(__global const SourceElement *restrict src, __global Element *restrict dest,
             ulong rows, ulong stride, ulong first, ulong columns, uint part_size,
             uint rows_per_item)
{
    const ulong skipped = (ulong)get_group_id(1) * part_size;
    const uint count = min((ulong)part_size, columns - skipped);
    const ulong first_row = (ulong)get_group_id(0) * rows_per_item;
    const ulong end_row = min(first_row + rows_per_item, rows);

    for (ulong row = first_row; row < end_row; row++)
        dest[row * get_num_groups(1) + get_group_id(1)] =
            hreduce_run(src + row * stride + first + skipped, count);
}
