// Transpose, for a GPU.
//
// Copied straight across, either the reads or the writes would go down a column, and use a few
// bytes of each cache line that they fetch. So each work-group reads one tile into local memory
// along the source's rows, and writes it out along the destination's: see <kernelpad/tile.h>.
// Tiles are square, unless the array is narrower or lower than that. Long rows of an awkward length
// have a kernel of their own, further down.
//
//   WORD, WORDS  an element is this many of this type; it is only moved, so its meaning is no matter
//   SIDE         a tile holds SIDE * SIDE elements
//   GROUP        work-items in a work-group
//   SKEW         elements in 32 bytes, or 0 to leave the second kernel out
//   DOWN         whether successive work-groups go down the source, and so along the destination

#if WORDS == 1
#define ELEMENT WORD
#else
typedef struct { WORD words[WORDS]; } ELEMENT;
#endif

#define TILE_TYPE ELEMENT
#define TILE_SIDE SIDE
#define TILE_GROUP GROUP
#include <kernelpad/tile.h>

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void transpose(__global ELEMENT *restrict dest, ulong dest_stride,
               __global const ELEMENT *restrict src, ulong src_stride,
               ulong rows, ulong columns, uint tile_rows, uint tile_columns,
               uint tiles_down, uint tiles_across)
{
    __local Tile tile;
    const uint id = get_group_id(0);
    const ulong y = (ulong)(DOWN ? id % tiles_down : id / tiles_across) * tile_rows;
    const ulong x = (ulong)(DOWN ? id / tiles_down : id % tiles_across) * tile_columns;

    tile_load(&tile, tile_columns, src + y * src_stride + x, src_stride, rows - y, columns - x);
    barrier(CLK_LOCAL_MEM_FENCE);
    tile_store_transposed(&tile, tile_columns, dest + x * dest_stride + y, dest_stride,
                          rows - y, columns - x);
}

#if SKEW > 0 && SIDE >= SKEW
// Memory is written in sectors of 32 bytes, or SKEW elements, and part of one costs more than the
// whole. If the destination's rows don't start on a sector, a square tile leaves two such parts in
// each. So here every row of the tile is moved back to where a sector starts, and the work-group
// reads SKEW more rows of the source to have all that it may need. Tiles are SIDE * SIDE.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void skewed_transpose(__global WORD *restrict dest, ulong dest_stride,
                      __global const WORD *restrict src, ulong src_stride,
                      ulong rows, ulong columns, uint tiles_down, uint tiles_across)
{
    __local WORD tile[SKEW + SIDE][SIDE + 1];
    const uint group = get_group_id(0), id = get_local_id(0);
    const long top = (long)(DOWN ? group % tiles_down : group / tiles_across) * SIDE - SKEW;
    const ulong left = (ulong)(DOWN ? group / tiles_down : group % tiles_across) * SIDE;

    // The part of the tile that lies within the source. Nearly all tiles are whole, and need no
    // tests.
    const uint first = top < 0 ? SKEW : 0, end = min((long)rows - top, (long)(SKEW + SIDE));
    const uint width = min(columns - left, (ulong)SIDE);
    const bool divides = (GROUP % SIDE == 0) & (TILE_AREA % (GROUP * TILE_LANES) == 0);
    const bool whole = divides && first == 0 && end == SKEW + SIDE && width == SIDE;

    if (whole) {
        __global const WORD *from = src + (top + id / SIDE) * src_stride + left + id % SIDE;
#pragma unroll
        for (uint y = 0; y < SKEW + SIDE; y += (GROUP + SIDE - 1) / SIDE)
            if ((SKEW + SIDE) * SIDE % GROUP == 0 || y + id / SIDE < SKEW + SIDE)
                tile[y + id / SIDE][id % SIDE] = from[y * src_stride];
    } else {
        // Past the edge, the nearest element stands in.
#pragma unroll 16
        for (uint k = 0; k < (SKEW + SIDE) * SIDE; k += GROUP) {
            const uint y = (k + id) / SIDE, x = (k + id) % SIDE;
            if ((SKEW + SIDE) * SIDE % GROUP == 0 || y < SKEW + SIDE)
                tile[y][x] = src[(top + clamp(y, first, end - 1)) * src_stride + left +
                                 min(x, width - 1)];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (whole) {
#pragma unroll
        for (uint k = 0; k < TILE_AREA; k += GROUP * TILE_LANES) {
            const uint i = k + id * TILE_LANES, x = i / SIDE;
            __global WORD *row = dest + (left + x) * dest_stride;
            const uint y = i % SIDE + SKEW - (uint)(size_t)row / sizeof(WORD) % SKEW;
            TileVector vector;
#pragma unroll
            for (uint lane = 0; lane < TILE_LANES; lane++)
                vector.lanes[lane] = tile[y + lane][x];
            *(__global uint4 *)(row + top + y) = vector.bits;
        }
    } else {
        for (uint i = id; i < width * SIDE; i += GROUP) {
            const uint x = i / SIDE;
            __global WORD *row = dest + (left + x) * dest_stride;
            const uint y = i % SIDE + SKEW - (uint)(size_t)row / sizeof(WORD) % SKEW;
            if (y >= first && y < end)
                row[top + y] = tile[y][x];
        }
    }
}
#endif
