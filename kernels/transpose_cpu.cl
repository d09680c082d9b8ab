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
//   LINES        cache lines streamed to a row of the destination at a time, where they are aligned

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

#define HEIGHT (STACK * LANES)
#define INLINE static inline __attribute__((always_inline))

// Clang makes one instruction of its own spelling of a shuffle, and several of the standard one.
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) shuffle2(a, b, (VECTOR)(__VA_ARGS__))
#endif

// Swaps one bit of each element's row with the same bit of its column. The low bits move elements
// only a short way, which is the cheapest kind of shuffle.
#define UPPER(bit, k) ((k) & bit ? LANES + (k) - bit : (k))
#define LOWER(bit, k) ((k) & bit ? LANES + (k) : (k) + bit)
#define PICK_4(row, bit, k) row(bit, k), row(bit, k + 1), row(bit, k + 2), row(bit, k + 3)
#define PICK_8(row, bit, k) PICK_4(row, bit, k), PICK_4(row, bit, k + 4)
#define PICK_16(row, bit, k) PICK_8(row, bit, k), PICK_8(row, bit, k + 8)
#define SWAP(block, bit)                                                                           \
    _Pragma("unroll") for (int i = 0; i < LANES; i++) if ((i & bit) == 0) {                        \
        const VECTOR a = block[i], b = block[i + bit];                                             \
        block[i] = SHUFFLE(a, b, JOIN(PICK_, LANES)(UPPER, bit, 0));                               \
        block[i + bit] = SHUFFLE(a, b, JOIN(PICK_, LANES)(LOWER, bit, 0));                         \
    }

INLINE void turn(VECTOR *block)
{
#if LANES > 1
    SWAP(block, 1)
    SWAP(block, 2)
    SWAP(block, 4)
#endif
#if LANES > 8
    SWAP(block, 8)
#endif
}

// In strips that are `lines` times HEIGHT rows high. A CPU can't foresee reads from so many rows at
// once, so streaming asks for the next strip meanwhile, a row after another.
INLINE void move_blocks(__global ELEMENT *dest, ulong dest_stride, __global const ELEMENT *src,
                        ulong src_stride, ulong rows, ulong columns, int lines, bool stream)
{
    for (ulong y = 0; y < rows; y += lines * HEIGHT) {
        __global const ELEMENT *next_row = src + (y + lines * HEIGHT) * src_stride;
        ulong next_column = 0;
        for (ulong x = 0; x < columns; x += LANES) {
            VECTOR blocks[LINES * STACK][LANES];
            for (int b = 0; b < lines * STACK; b++) {
                __global const ELEMENT *from = src + (y + b * LANES) * src_stride + x;
#pragma unroll
                for (int i = 0; i < LANES; i++)
                    blocks[b][i] = LOAD(from + i * src_stride);
                turn(blocks[b]);
            }
#pragma unroll
            for (int i = 0; i < LANES; i++) {
                if (stream) {
                    for (int line = 0; line < lines; line++, next_column += HEIGHT)
                        STREAM_PREFETCH(next_row + next_column);
                    if (next_column >= columns) {
                        next_row += src_stride;
                        next_column = 0;
                    }
                }
                for (int b = 0; b < lines * STACK; b++) {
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
                turn(block);
#pragma unroll
                for (int i = 0; i < LANES; i++)
                    STREAM_STORE(block[i],
                                 (__global VECTOR *)(dest + (x + i) * dest_stride + y + leads[i]));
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
        const ulong tall = rows - rows % (LINES * HEIGHT);
        move_blocks(dest, dest_stride, src, src_stride, tall, whole_columns, LINES, true);
        move_blocks(dest + tall, dest_stride, src + tall * src_stride, src_stride,
                    whole_rows - tall, whole_columns, 1, true);
    } else if (large & CAN_SKEW & (whole_strips >= 8) & (tile_rows >= HEIGHT)) {
        // Skewed blocks leave a ragged edge at the array's top and bottom. Whoever makes one
        // covers it with a strip of straight blocks.
        const ulong bottom = (whole_strips - 1) * HEIGHT;
        const ulong skewed_rows = min(whole_rows, sub_sat(bottom, y));
        if (skewed_rows > 0) {
            move_skewed(dest, dest_stride, src, src_stride, skewed_rows, whole_columns);
            if (y == 0)
                move_blocks(dest, dest_stride, src, src_stride, HEIGHT, whole_columns, 1, false);
            if (y + skewed_rows == bottom)
                move_blocks(dest + skewed_rows, dest_stride, src + skewed_rows * src_stride,
                            src_stride, HEIGHT, whole_columns, 1, false);
        }
    } else {
        move_blocks(dest, dest_stride, src, src_stride, whole_rows, whole_columns, 1, false);
    }
    move_elements(dest, dest_stride, src, src_stride, 0, whole_rows, whole_columns, columns);
    move_elements(dest, dest_stride, src, src_stride, whole_rows, rows, 0, columns);
}
