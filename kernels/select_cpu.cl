// Select, for a CPU: the elements that pass a test, in their order and with no gaps.
//
// A work-item is a loop on one core. It packs what it keeps of one block into the core's cache, finds
// how many the earlier blocks kept (see carry_cpu.h), and streams its own out after those. A branch on
// the test would often be guessed wrongly. So every element is written, and the test only decides
// whether the next one overwrites it.
//
//   Element and select_keeps(x) are defined ahead of this file
//   BLOCK  elements in a block

#include <kernelpad/stream.h>

ulong total_of_block(__global const Element *src, uint block)
{
    uint total = 0;
    for (uint i = 0; i < BLOCK; i++)
        total += select_keeps(src[(ulong)block * BLOCK + i]);
    return total;
}

#define SourceElement Element
#define Carry ulong
#define combine_carries(a, b) ((a) + (b))
#include <kernelpad/carry_cpu.h>

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void select_kept(__global const Element *restrict src, __global uint *restrict scratch, ulong size,
                 __global Element *restrict dest, __global ulong *restrict count)
{
    __local Element kept[BLOCK];
    const uint blocks = get_global_size(0), block = blocks > 1 ? take_block(scratch) : 0;
    __global const Element *from = src + (ulong)block * BLOCK;
    const ulong length = min(size - (ulong)block * BLOCK, (ulong)BLOCK);

    ulong total = 0, i = 0;
    for (; i + 16 <= length; i += 16) {
        STREAM_PREFETCH(from + i + 2048 / sizeof(Element));
#pragma unroll
        for (ulong j = 0; j < 16; j++)
            total += select_keeps(kept[total] = from[i + j]);
    }
    for (; i < length; i++)
        total += select_keeps(kept[total] = from[i]);

    const ulong carry = blocks > 1 ? find_carry(posts_from(scratch, 0), src, block, total) : 0;
    const ulong before = block > 0 ? carry : 0;
    STREAM_COPY(Element, dest + before, kept, total, size * sizeof(Element) >= STREAM_MIN_BYTES);
    if (block == blocks - 1)
        *count = before + total;
}
