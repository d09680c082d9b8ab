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
#else
#define VECTOR ELEMENT
#endif

// A vector at any address.
typedef struct __attribute__((packed)) { VECTOR vector; } Unaligned;

// The even or odd elements of two vectors. Clang makes one instruction of its own spelling, and
// several of the standard one, which takes half as long again for the whole transpose.
#ifdef __clang__
#define PICK_8(k) k, k + 2, k + 4, k + 6, k + 8, k + 10, k + 12, k + 14
#define PICK_16(k) PICK_8(k), PICK_8(k + 16)
#define EVEN(a, b) __builtin_shufflevector(a, b, JOIN(PICK_, LANES)(0))
#define ODD(a, b) __builtin_shufflevector(a, b, JOIN(PICK_, LANES)(1))
#else
#define EVEN(a, b) (VECTOR)((a).even, (b).even)
#define ODD(a, b) (VECTOR)((a).odd, (b).odd)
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
            dealt[i] = EVEN(block[2 * i], block[2 * i + 1]);
            dealt[i + LANES / 2] = ODD(block[2 * i], block[2 * i + 1]);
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
                __global const ELEMENT *from = src + (y + b * LANES) * src_stride + x;
#pragma unroll
                for (int i = 0; i < LANES; i++)
                    blocks[b][i] = ((__global const Unaligned *)(from + i * src_stride))->vector;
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
                        ((__global Unaligned *)to)->vector = blocks[b][i];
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
    if (large && (size_t)dest % 64 == 0 && dest_stride * sizeof(ELEMENT) % 64 == 0)
        move_blocks(dest, dest_stride, src, src_stride, whole_rows, whole_columns, true);
    else
        move_blocks(dest, dest_stride, src, src_stride, whole_rows, whole_columns, false);
    move_elements(dest, dest_stride, src, src_stride, 0, whole_rows, whole_columns, columns);
    move_elements(dest, dest_stride, src, src_stride, whole_rows, rows, 0, columns);
}
