// Transposes a tile through local memory, so that a work-group both reads and writes whole runs
// of neighbouring addresses. Define these first:
//
//   TILE_TYPE   the elements' type
//   TILE_SIDE   a power of two; a tile holds TILE_SIDE * TILE_SIDE elements
//   TILE_GROUP  the work-items of the work-group, which is one-dimensional
//
// Then, in every work-item of the group:
//
//   __local Tile tile;
//   tile_load(&tile, TILE_SIDE, src + y * src_stride + x, src_stride, rows - y, columns - x);
//   barrier(CLK_LOCAL_MEM_FENCE);
//   tile_store_transposed(&tile, TILE_SIDE, dest + x * dest_stride + y, dest_stride,
//                         rows - y, columns - x);
//
// The second argument is the tile's width. Any power of two up to TILE_AREA will do, so a narrow
// array can have tall tiles. Strides count elements. The last two arguments are what is left of
// the source from the tile's corner on; nothing beyond that is touched.
#pragma once

#define TILE_AREA (TILE_SIDE * TILE_SIDE)
// Elements in a 16-byte access, or 1 if they don't divide it.
#define TILE_LANES ((uint)(16 % sizeof(TILE_TYPE) == 0 ? 16 / sizeof(TILE_TYPE) : 1))

// A gap after every TILE_SIDE elements spreads a column over the banks of local memory.
typedef struct {
    TILE_TYPE elements[TILE_AREA + TILE_SIDE];
} Tile;

typedef union {
    uint4 bits;
    TILE_TYPE lanes[TILE_LANES];
} TileVector;

// The element in row y and column x, to read or change between the load and the store.
static inline __local TILE_TYPE *tile_at(__local Tile *tile, uint width, uint y, uint x)
{
    const uint i = y * width + x;
    return tile->elements + i + i / TILE_SIDE;
}

// Whether rows of this length can be moved 16 bytes at a time, with equal work for all.
static inline bool tile_has_vectors(__global const TILE_TYPE *corner, ulong stride, uint length)
{
    const bool divides = (TILE_LANES > 1) & (TILE_AREA % (TILE_GROUP * TILE_LANES) == 0);
    return divides && length >= TILE_LANES && stride % TILE_LANES == 0 && (size_t)corner % 16 == 0;
}

static inline void tile_load(__local Tile *tile, uint width, __global const TILE_TYPE *src,
                             ulong stride, ulong rows, ulong columns)
{
    const uint shift = 31 - clz(width);
    const uint height = TILE_AREA >> shift;
    const uint id = get_local_id(0);

    // With no test in the loop, all of a work-item's loads are in flight at once.
    if (rows >= height && columns >= width && tile_has_vectors(src, stride, width)) {
#pragma unroll
        for (uint k = 0; k < TILE_AREA; k += TILE_GROUP * TILE_LANES) {
            const uint i = k + id * TILE_LANES, y = i >> shift, x = i & (width - 1);
            TileVector vector;
            vector.bits = *(__global const uint4 *)(src + y * stride + x);
#pragma unroll
            for (uint lane = 0; lane < TILE_LANES; lane++)
                *tile_at(tile, width, y, x + lane) = vector.lanes[lane];
        }
        return;
    }

    // Past the edge, the nearest element stands in, which again leaves no test in the loop.
    if (rows == 0 || columns == 0)
        return;
    const uint last_y = min(rows, (ulong)height) - 1, last_x = min(columns, (ulong)width) - 1;
#pragma unroll 16
    for (uint k = 0; k < TILE_AREA; k += TILE_GROUP) {
        const uint i = k + id, y = i >> shift, x = i & (width - 1);
        if (TILE_AREA % TILE_GROUP == 0 || i < TILE_AREA)
            *tile_at(tile, width, y, x) = src[min(y, last_y) * stride + min(x, last_x)];
    }
}

static inline void tile_store_transposed(__local Tile *tile, uint width, __global TILE_TYPE *dest,
                                         ulong stride, ulong rows, ulong columns)
{
    const uint height = TILE_AREA >> (31 - clz(width));
    const uint shift = 31 - clz(height);
    const uint id = get_local_id(0);

    if (rows >= height && columns >= width && tile_has_vectors(dest, stride, height)) {
#pragma unroll
        for (uint k = 0; k < TILE_AREA; k += TILE_GROUP * TILE_LANES) {
            const uint i = k + id * TILE_LANES, x = i >> shift, y = i & (height - 1);
            TileVector vector;
#pragma unroll
            for (uint lane = 0; lane < TILE_LANES; lane++)
                vector.lanes[lane] = *tile_at(tile, width, y + lane, x);
            *(__global uint4 *)(dest + x * stride + y) = vector.bits;
        }
        return;
    }

    const uint end_y = min(rows, (ulong)height), end_x = min(columns, (ulong)width);
#pragma unroll 4
    for (uint k = 0; k < TILE_AREA; k += TILE_GROUP) {
        const uint i = k + id, x = i >> shift, y = i & (height - 1);
        if (y < end_y && x < end_x)
            dest[x * stride + y] = *tile_at(tile, width, y, x);
    }
}
