// Transpose, for a CPU.
//
// Each work-item takes one large tile and walks along it in blocks. It loads a square block as one
// vector for each row, turns it in registers with a few shuffles, and stores one vector for each
// column. Blocks are stacked until they make whole cache lines of the destination, which streaming
// stores can then write without reading them first.
//
//   WORD, WORDS  an element is this many of this type; it is only moved, so its meaning is no matter
//   LANES        elements in a vector, or 1 if there is no vector of them
//   STACK        blocks that are stacked to make one cache line
//   LINES        cache lines written to a row of the destination at a time
//   STREAM       whether to use streaming stores

#include <kernelpad/stream.h>

#if WORDS == 1
#define ELEMENT WORD
#else
typedef struct { WORD words[WORDS]; } ELEMENT;
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#if LANES > 1
#define VECTOR JOIN(WORD, LANES)
#define LOAD(address) JOIN(vload, LANES)(0, address)
#define STORE(value, address) JOIN(vstore, LANES)(value, 0, address)
#else
#define VECTOR ELEMENT
#define LOAD(address) (*(address))
#define STORE(value, address) (*(address) = (value))
#endif

#define BLOCKS (STACK * LINES)
#define HEIGHT (BLOCKS * LANES)
#define INLINE static inline __attribute__((always_inline))

// Dealing the elements out as even and odd moves one bit of their index from the column to the row.
INLINE void turn(VECTOR *block)
{
#if LANES > 1
#pragma unroll
    for (int bit = 1; bit < LANES; bit *= 2) {
        VECTOR dealt[LANES];
#pragma unroll
        for (int i = 0; i < LANES / 2; i++) {
            dealt[i] = (VECTOR)(block[2 * i].even, block[2 * i + 1].even);
            dealt[i + LANES / 2] = (VECTOR)(block[2 * i].odd, block[2 * i + 1].odd);
        }
#pragma unroll
        for (int i = 0; i < LANES; i++)
            block[i] = dealt[i];
    }
#endif
}

INLINE void move_blocks(__global ELEMENT *dest, ulong dest_stride, __global const ELEMENT *src,
                        ulong src_stride, ulong rows, ulong columns, bool stream)
{
    for (ulong y = 0; y < rows; y += HEIGHT) {
        for (ulong x = 0; x < columns; x += LANES) {
            VECTOR blocks[BLOCKS][LANES];
            for (int b = 0; b < BLOCKS; b++) {
#pragma unroll
                for (int i = 0; i < LANES; i++)
                    blocks[b][i] = LOAD(src + (y + b * LANES + i) * src_stride + x);
                turn(blocks[b]);
            }
#pragma unroll
            for (int i = 0; i < LANES; i++) {
#pragma unroll
                for (int b = 0; b < BLOCKS; b++) {
                    __global ELEMENT *to = dest + (x + i) * dest_stride + y + b * LANES;
#if WORDS == 1
                    if (stream)
                        STREAM_STORE(blocks[b][i], (__global VECTOR *)to);
                    else
#endif
                        STORE(blocks[b][i], to);
                }
            }
        }
    }
}

// For the edges: rows from `top` and columns from `left`, in strips that stay in the cache.
INLINE void move_elements(__global ELEMENT *dest, ulong dest_stride, __global const ELEMENT *src,
                          ulong src_stride, ulong top, ulong rows, ulong left, ulong columns)
{
    for (; top < rows; top += 64)
        for (ulong x = left; x < columns; x++)
            for (ulong y = top; y < min(top + 64, rows); y++)
                dest[x * dest_stride + y] = src[y * src_stride + x];
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void transpose(__global ELEMENT *restrict dest, ulong dest_stride,
               __global const ELEMENT *restrict src, ulong src_stride,
               ulong rows, ulong columns, uint tile_rows, uint tile_columns,
               uint tiles_down, uint tiles_across)
{
    const bool large = rows * columns * sizeof(ELEMENT) >= STREAM_MIN_BYTES;
    const ulong y = (ulong)(get_global_id(0) / tiles_across) * tile_rows;
    const ulong x = (ulong)(get_global_id(0) % tiles_across) * tile_columns;
    src += y * src_stride + x;
    dest += x * dest_stride + y;
    rows = min(rows - y, (ulong)tile_rows);
    columns = min(columns - x, (ulong)tile_columns);

    const ulong whole_rows = rows - rows % HEIGHT, whole_columns = columns - columns % LANES;
    if (STREAM && large && (size_t)dest % 64 == 0 && dest_stride * sizeof(ELEMENT) % 64 == 0)
        move_blocks(dest, dest_stride, src, src_stride, whole_rows, whole_columns, true);
    else
        move_blocks(dest, dest_stride, src, src_stride, whole_rows, whole_columns, false);
    move_elements(dest, dest_stride, src, src_stride, 0, whole_rows, whole_columns, columns);
    move_elements(dest, dest_stride, src, src_stride, whole_rows, rows, 0, columns);
}
