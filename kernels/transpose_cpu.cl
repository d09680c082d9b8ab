// Transpose, for a CPU.
//
// Each work-item takes one large tile and walks along it in blocks. It loads a square block as one
// vector for each row, turns it in registers with a few shuffles, and stores one vector for each
// column. Blocks are stacked until they make whole cache lines of the destination, which streaming
// stores can then write without reading them first. Where the destination's rows don't start on a
// cache line, each column of a block first slides along to where one does.
//
//   WORD, WORDS  an element is this many of this type; it is only moved, so its meaning is no matter
//   LANES        elements in a vector, or 1 if there is no vector of them
//   STACK        blocks that are stacked to make one cache line
//   LINES        cache lines written to a row of the destination at a time

#include <kernelpad/stream.h>
#include <kernelpad/wide_vectors.h>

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
#define LOAD(from) (((__global const Unaligned *)(from))->vector)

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
                    blocks[b][i] = LOAD(from + i * src_stride);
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

// As move_blocks with streaming, but each column starts up to LANES - 1 rows lower: by its lead,
// which takes it to the next cache line of the destination. Those extra rows are where the blocks
// below begin, so they are kept for a panel of columns, and the source is still read only once.
#define CAN_SKEW (LANES > 1 && STACK == 1)
#define EXTRA (LANES - 1)
#define PANEL 256
INLINE void move_skewed(__global ELEMENT *dest, ulong dest_stride, __global const ELEMENT *src,
                        ulong src_stride, ulong rows, ulong columns)
{
#if CAN_SKEW
    WORD leads[LANES];
    for (int i = 0; i < LANES; i++)
        leads[i] = -(size_t)(dest + i * dest_stride) / sizeof(WORD) % LANES;
    const VECTOR lead = JOIN(vload, LANES)(0, leads);

    VECTOR kept[PANEL / LANES][EXTRA];
    for (ulong left = 0; left < columns; left += PANEL) {
        const ulong right = min(left + PANEL, columns);
        for (ulong x = left; x < right; x += LANES)
            for (int i = 0; i < EXTRA; i++)
                kept[x % PANEL / LANES][i] = LOAD(src + i * src_stride + x);

        for (ulong y = 0; y < rows; y += HEIGHT) {
            for (ulong x = left; x < right; x += LANES) {
                VECTOR block[EXTRA + HEIGHT];
#pragma unroll
                for (int i = 0; i < HEIGHT; i++) {
                    __global const ELEMENT *from = src + (y + EXTRA + i) * src_stride + x;
                    block[EXTRA + i] = LOAD(from);
                    STREAM_PREFETCH(from + HEIGHT * src_stride + EXTRA);
                }
#pragma unroll
                for (int i = 0; i < EXTRA; i++) {
                    block[i] = kept[x % PANEL / LANES][i];
                    kept[x % PANEL / LANES][i] = block[HEIGHT + i];
                }
                // Each bit of its lead slides a column up by that many rows.
#pragma unroll
                for (int bit = LANES / 2; bit > 0; bit /= 2) {
#pragma unroll
                    for (int i = 0; i < HEIGHT + LANES / 2 - 1; i++)
                        if (i < HEIGHT + bit - 1)
                            block[i] = (lead & (WORD)bit) != 0 ? block[i + bit] : block[i];
                }
#pragma unroll
                for (int b = 0; b < BLOCKS; b++)
                    turn(block + b * LANES);
#pragma unroll
                for (int i = 0; i < LANES; i++) {
                    __global ELEMENT *to = dest + (x + i) * dest_stride + y + leads[i];
#pragma unroll
                    for (int b = 0; b < BLOCKS; b++)
                        STREAM_STORE(block[b * LANES + i], (__global VECTOR *)to + b);
                }
            }
        }
    }
#endif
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
    const ulong whole_strips = rows / HEIGHT;
    const ulong y = (ulong)(get_global_id(0) / tiles_across) * tile_rows;
    const ulong x = (ulong)(get_global_id(0) % tiles_across) * tile_columns;
    src += y * src_stride + x;
    dest += x * dest_stride + y;
    rows = min(rows - y, (ulong)tile_rows);
    columns = min(columns - x, (ulong)tile_columns);

    const ulong whole_rows = rows - rows % HEIGHT, whole_columns = columns - columns % LANES;
    if (large && (size_t)dest % 64 == 0 && dest_stride * sizeof(ELEMENT) % 64 == 0) {
        move_blocks(dest, dest_stride, src, src_stride, whole_rows, whole_columns, true);
    } else if (large & CAN_SKEW & (whole_strips >= 8) & (tile_rows >= HEIGHT)) {
        // Skewed blocks leave a ragged edge at the array's top and bottom. Whoever makes one
        // covers it with a strip of straight blocks.
        const ulong bottom = (whole_strips - 1) * HEIGHT;
        const ulong skewed_rows = min(whole_rows, sub_sat(bottom, y));
        if (skewed_rows > 0) {
            move_skewed(dest, dest_stride, src, src_stride, skewed_rows, whole_columns);
            if (y == 0)
                move_blocks(dest, dest_stride, src, src_stride, HEIGHT, whole_columns, false);
            if (y + skewed_rows == bottom)
                move_blocks(dest + skewed_rows, dest_stride, src + skewed_rows * src_stride,
                            src_stride, HEIGHT, whole_columns, false);
        }
    } else {
        move_blocks(dest, dest_stride, src, src_stride, whole_rows, whole_columns, false);
    }
    move_elements(dest, dest_stride, src, src_stride, 0, whole_rows, whole_columns, columns);
    move_elements(dest, dest_stride, src, src_stride, whole_rows, rows, 0, columns);
}
