// Matrix product, for a CPU: dest = a b, where a is m × k and b is k × n.
//
// The innermost loop keeps ROWS rows of the result in vector registers, each a cache line wide. At each
// step it loads one line of b, and multiplies it with one number of a for each row.
//
// The loops around it keep its inputs in cache. A work-item takes BLOCK rows of a range of columns, and
// goes through k in steps of DEPTH. It copies that block of a, and then one narrow panel of b after
// another, into local memory in just the order in which they are read. Zeros fill what lies past an edge.
//
//   Real, LANES               float or double, and how many make a cache line
//   ROWS, BLOCK, DEPTH        as above; BLOCK is a multiple of ROWS
//   TRANSPOSE_A, TRANSPOSE_B  1 if that matrix is stored the other way round

#include <kernelpad/stream.h>
#include <kernelpad/wide_vectors.h>

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define Line JOIN(Real, LANES)
#define INLINE static inline __attribute__((always_inline))

// A line at any address.
typedef struct __attribute__((packed)) { Line line; } Unaligned;

#define A(row, step) (TRANSPOSE_A ? a[(step) * stride + (row)] : a[(row) * stride + (step)])
#define B(step, column) (TRANSPOSE_B ? b[(column) * stride + (step)] : b[(step) * stride + (column)])

INLINE void pack_a(__local Real *block, __global const Real *a, ulong stride, ulong top, uint rows,
                   ulong first, uint depth)
{
    for (ulong row = 0; row < (rows + ROWS - 1) / ROWS * ROWS; row++)
        for (ulong step = 0; step < depth; step++)
            block[row * DEPTH + step] = row < rows ? A(top + row, first + step) : 0;
}

INLINE void pack_b(__local Line *panel, __global const Real *b, ulong stride, ulong left, uint columns,
                   ulong first, uint depth)
{
    if (!TRANSPOSE_B && columns == LANES) {
        for (ulong step = 0; step < depth; step++)
            panel[step] = ((__global const Unaligned *)(b + (first + step) * stride + left))->line;
    } else {
        for (ulong column = 0; column < LANES; column++)
            for (ulong step = 0; step < depth; step++)
                ((__local Real *)panel)[step * LANES + column] =
                    column < columns ? B(first + step, left + column) : 0;
    }
}

// Adds the product of ROWS rows of the block and the panel to `to`, or for the first steps stores it.
INLINE void multiply(__global Real *to, ulong stride, uint rows, uint columns, __local const Real *block,
                     __local const Line *panel, uint depth, bool is_first)
{
    Line sums[ROWS];
#pragma unroll
    for (uint row = 0; row < ROWS; row++) {
        sums[row] = 0;
        STREAM_PREFETCH(to + row * stride);
    }
#pragma unroll 4
    for (ulong step = 0; step < depth; step++) {
#pragma unroll
        for (uint row = 0; row < ROWS; row++)
            sums[row] += block[row * DEPTH + step] * panel[step];
    }
#pragma unroll
    for (uint row = 0; row < ROWS; row++, to += stride) {
        if (row < rows && columns == LANES) {
            __global Unaligned *whole = (__global Unaligned *)to;
            whole->line = is_first ? sums[row] : whole->line + sums[row];
        } else if (row < rows) {
            const union { Line line; Real each[LANES]; } sum = {sums[row]};
            for (uint column = 0; column < columns; column++)
                to[column] = is_first ? sum.each[column] : to[column] + sum.each[column];
        }
    }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void matmul(__global const Real *restrict a, __global const Real *restrict b, __global Real *restrict dest,
            ulong m, ulong n, ulong k, ulong a_stride, ulong b_stride, ulong dest_stride)
{
    __local Real block[BLOCK * DEPTH];
    __local Line panel[DEPTH];
    const ulong top = (ulong)get_global_id(0) * BLOCK;
    const uint rows = min(m - top, (ulong)BLOCK);
    const ulong width = ((n - 1) / LANES / get_global_size(1) + 1) * LANES;
    const ulong start = get_global_id(1) * width, end = min(start + width, n);

    for (ulong first = 0; first < max(k, 1ul); first += DEPTH) {
        const uint depth = min(k - first, (ulong)DEPTH);
        pack_a(block, a, a_stride, top, rows, first, depth);
        for (ulong left = start; left < end; left += LANES) {
            const uint columns = min(end - left, (ulong)LANES);
            pack_b(panel, b, b_stride, left, columns, first, depth);
            for (uint row = 0; row < rows; row += ROWS)
                multiply(dest + (top + row) * dest_stride + left, dest_stride, rows - row, columns,
                         block + row * DEPTH, panel, depth, first == 0);
        }
    }
}
