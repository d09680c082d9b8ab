// Scan, for a CPU: the running totals of each row.
//
// A work-item is a loop on one core. It takes a block that fits the core's cache, and scans that as
// if nothing came before it. Then it finds the block's carry (see carry_cpu.h), joins that to each
// element, and streams the block out. So memory is read once and written once. Short rows need no
// carry, and a work-item takes several.
//
//   Element, SourceElement, scan_combine(a, b) and scan_identity() are defined ahead of this file
//   BLOCK      elements in a block
//   EXCLUSIVE  1 to shift each row right by one first, with the identity in front

#include <kernelpad/stream.h>

#define INLINE static inline __attribute__((always_inline))

// Returns the total, and leaves the running totals in `to` if `keep` is set.
INLINE Element scan_piece(__global const SourceElement *row, ulong column, uint count,
                          __local Element *to, bool keep)
{
    __global const SourceElement *from = row + column;
    Element total = scan_identity();
    if (!EXCLUSIVE || column > 0)
        total = from[-EXCLUSIVE];
    if (keep)
        to[0] = total;

    // Each sum would have to wait for the one before it. Here only one in four does.
    long i = 1;
    for (; i + 4 <= count; i += 4) {
        STREAM_PREFETCH(from + i + 1024 / sizeof(SourceElement));
        const Element one = from[i - EXCLUSIVE];
        const Element two = scan_combine(one, from[i + 1 - EXCLUSIVE]);
        const Element three = scan_combine(two, from[i + 2 - EXCLUSIVE]);
        const Element four = scan_combine(three, from[i + 3 - EXCLUSIVE]);
        if (keep) {
            to[i] = scan_combine(total, one);
            to[i + 1] = scan_combine(total, two);
            to[i + 2] = scan_combine(total, three);
        }
        total = scan_combine(total, four);
        if (keep)
            to[i + 3] = total;
    }
    for (; i < count; i++) {
        total = scan_combine(total, from[i - EXCLUSIVE]);
        if (keep)
            to[i] = total;
    }
    return total;
}

// Likewise, but the running totals start afresh in each piece, and `before` gets what came before it.
// A long sum of floats is more accurate if it is made of short ones.
#define PIECE 256
INLINE Element scan_block(__global const SourceElement *row, ulong column, uint count,
                          __local Element *to, Element *before, bool keep)
{
    Element total = scan_piece(row, column, min(count, (uint)PIECE), to, keep);
    for (uint first = PIECE; first < count; first += PIECE) {
        if (keep)
            before[first / PIECE] = total;
        const uint length = min(count - first, (uint)PIECE);
        total = scan_combine(total, scan_piece(row, column + first, length, keep ? to + first : 0, keep));
    }
    return total;
}

Element total_of_block(__global const SourceElement *row, uint block)
{
    return scan_block(row, (ulong)block * BLOCK, BLOCK, 0, 0, false);
}

#define Carry Element
#define combine_carries scan_combine
#include <kernelpad/carry_cpu.h>

// A work-item takes `rows_each` rows, or else one of a row's `blocks` blocks.
__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void scan(__global const SourceElement *restrict src, __global uint *restrict scratch, ulong rows,
          ulong columns, ulong src_stride, uint rows_each, uint blocks,
          __global Element *restrict dest, ulong dest_stride)
{
    __local Element totals[BLOCK];
    const uint taken = blocks > 1 ? take_block(scratch) : get_global_id(0), block = taken % blocks;
    const ulong first_row = (ulong)(taken / blocks) * rows_each, column = (ulong)block * BLOCK;
    const uint count = min(columns - column, (ulong)BLOCK);
    const bool large = rows * columns * sizeof(Element) >= STREAM_MIN_BYTES;

    for (ulong row = first_row; row < min(first_row + rows_each, rows); row++) {
        __global const SourceElement *from = src + row * src_stride;
        Element before[BLOCK / PIECE + 1];
        const Element total = scan_block(from, column, count, totals, before, true);
        const Element carry =
            blocks > 1 ? find_carry(posts_from(scratch, taken - block), from, block, total) : total;
        for (uint first = block > 0 ? 0 : PIECE; first < count; first += PIECE) {
            const Element earlier = first == 0   ? carry
                                    : block == 0 ? before[first / PIECE]
                                                 : scan_combine(carry, before[first / PIECE]);
            for (ulong i = first; i < min(first + PIECE, count); i++)
                totals[i] = scan_combine(earlier, totals[i]);
        }
        STREAM_COPY(Element, dest + row * dest_stride + column, totals, count, large);
    }
}
