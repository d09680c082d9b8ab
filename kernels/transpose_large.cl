// Transpose, for a GPU and elements that are larger than 64 bytes.
//
// Such an element fills cache lines by itself, so no tile is needed. Each work-item moves one word,
// and neighbours move neighbouring words.
//
//   WORD, WORDS  an element is this many of this type
//   GROUP        work-items in a work-group

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void transpose(__global WORD *restrict dest, ulong dest_stride,
               __global const WORD *restrict src, ulong src_stride, ulong rows, ulong columns)
{
    const ulong element = get_global_id(0) / WORDS, word = get_global_id(0) % WORDS;
    const ulong x = element / rows, y = element % rows;
    if (x < columns)
        dest[(x * dest_stride + y) * WORDS + word] = src[(y * src_stride + x) * WORDS + word];
}
