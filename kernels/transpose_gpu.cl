// Transpose, for a GPU.
//
// Copied straight across, either the reads or the writes would go down a column, and use a few
// bytes of each cache line that they fetch. So each work-group reads one tile into local memory
// along the source's rows, and writes it out along the destination's: see <kernelpad/tile.h>.
// Tiles are square, unless the array is narrower or lower than that.
//
//   WORD, WORDS  an element is this many of this type; it is only moved, so its meaning is no matter
//   SIDE         a tile holds SIDE * SIDE elements
//   GROUP        work-items in a work-group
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
