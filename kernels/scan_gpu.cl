// Scan, for a GPU: the running totals of each row.
//
// A work-group takes a tile: a piece of one long row, or several short rows. Neighbours load
// neighbouring elements into local memory. Each work-item then scans ITEMS elements in a line, which
// needs no barrier, and the work-group scans the totals of those lines. What came before the tile, its
// carry, joins each element on the way out: see carry_gpu.h.
//
//   Element, SourceElement, scan_combine(a, b) and scan_identity() are defined ahead of this file
//   GROUP      work-items in a work-group
//   ITEMS      elements for each work-item
//   EXCLUSIVE  1 to shift each row right by one first, with the identity in front
//   NVIDIA     1 for the form that takes one pass

#define Carry Element
#define combine_carries scan_combine
#include <kernelpad/carry_gpu.h>

#define TILE (GROUP * ITEMS)
#define INLINE static inline __attribute__((always_inline))

// Each work-item's line has a spare element after it, so that the lines start in different banks.
#define STAGED_SIZE (TILE + GROUP)
#define STAGED(i, item) ((i) * (GROUP + GROUP / ITEMS) + (item) + (item) / ITEMS)

// `lanes` work-items share a row, and it takes `tiles` tiles. One of the two is at its limit.
#define ARGUMENTS __global const SourceElement *restrict src, __global uint *restrict scratch,      \
                  ulong rows, ulong columns, ulong src_stride, uint lanes, uint tiles

// Where a tile starts, and how much of it lies inside the array.
typedef struct {
    ulong row, column;
    uint rows, columns, row_bits;
} Place;

Place place_of(uint tile, ulong rows, ulong columns, uint lanes, uint tiles)
{
    const ulong row = (ulong)(tile / tiles) * (GROUP / lanes), column = (ulong)(tile % tiles) * TILE;
    const Place place = {row, column, min(rows - row, (ulong)(GROUP / lanes)),
                         min(columns - column, (ulong)TILE), popcount(lanes * ITEMS - 1)};
    return place;
}

// Leaves the running totals of each line in `line`, and those of the lines' totals in `sums`.
INLINE void scan_tile(__global const SourceElement *src, ulong stride, Place place, uint lanes,
                      __local Element *staged, __local Element *sums, Element *line)
{
    const uint item = get_local_id(0);
    src += place.row * stride + place.column;
    if (place.columns == TILE && (!EXCLUSIVE || place.column > 0)) {
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            line[i] = (src + item)[i * GROUP - EXCLUSIVE];
    } else {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) {
            const uint row = (i * GROUP + item) >> place.row_bits;
            const uint column = (i * GROUP + item) - (row << place.row_bits);
            line[i] = scan_identity();
            if (row < place.rows && column < place.columns && place.column + column >= EXCLUSIVE)
                line[i] = src[(long)(row * stride + column) - EXCLUSIVE];
        }
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        staged[STAGED(i, item)] = line[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    __local const Element *mine = staged + item * (ITEMS + 1);
    line[0] = mine[0];
#pragma unroll
    for (uint i = 1; i < ITEMS; i++)
        line[i] = scan_combine(line[i - 1], mine[i]);
    scan_carries(line[ITEMS - 1], sums, lanes);
}

#if !NVIDIA
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_totals(ARGUMENTS)
{
    __local Element staged[STAGED_SIZE], sums[GROUP];
    Element line[ITEMS];
    const uint tile = get_group_id(0);
    scan_tile(src, src_stride, place_of(tile, rows, columns, lanes, tiles), lanes, staged, sums, line);
    if (get_local_id(0) == 0)
        ((__global Element *)scratch)[tile] = sums[GROUP - 1];
}
#endif

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan(ARGUMENTS, __global Element *restrict dest, ulong dest_stride)
{
    __local Element staged[STAGED_SIZE], sums[GROUP], carry;
    __local uint taken;
    const uint item = get_local_id(0);
    const uint tile = take_tile(scratch, &taken, tiles);
    const Place place = place_of(tile, rows, columns, lanes, tiles);

    Element line[ITEMS];
    scan_tile(src, src_stride, place, lanes, staged, sums, line);
    __local Element *mine = staged + item * (ITEMS + 1);
    const bool starts_row = item % lanes == 0;
    const Element before = sums[starts_row ? item : item - 1];
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        mine[i] = starts_row ? line[i] : scan_combine(before, line[i]);
    if (tiles > 1)
        find_carry(scratch, tile, place.column == 0, sums[GROUP - 1], &carry);
    barrier(CLK_LOCAL_MEM_FENCE);

    dest += place.row * dest_stride + place.column;
    if (place.columns == TILE && place.column > 0) {
        const Element carried = carry;
#pragma unroll
        for (uint i = 0; i < ITEMS; i++)
            (dest + item)[i * GROUP] = scan_combine(carried, staged[STAGED(i, item)]);
    } else {
        for (uint i = 0; i < ITEMS; i++) {
            const uint row = (i * GROUP + item) >> place.row_bits;
            const uint column = (i * GROUP + item) - (row << place.row_bits);
            const Element value = staged[STAGED(i, item)];
            if (row < place.rows && column < place.columns)
                dest[row * dest_stride + column] = place.column > 0 ? scan_combine(carry, value) : value;
        }
    }
}
