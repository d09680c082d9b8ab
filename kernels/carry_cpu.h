// Gives each block of a long row its carry: the combination of all the blocks before it.
//
// A counter hands the blocks out in order. A work-item posts its block's total, goes back to the
// nearest block that has posted a running total, and combines the totals from there on. It never
// waits: where a total is missing, it works that out by itself. That is rare, as earlier blocks
// started earlier. The totals always meet from left to right, so floats round the same way every time.
//
// Define these before the include:
//   Carry, combine_carries(a, b)  the type of a total, and how an earlier one joins a later one
//   total_of_block(row, block)    for the SourceElements of a whole block
#pragma once

#include <kernelpad/clear.h>

// `scratch` starts as zeros. It holds the counter, and then a post for each block. Each word of a post
// has 16 bits of the value beside its state, so a reader can tell if it came between two stores.
#define POST_WORDS ((sizeof(Carry) + 1) / 2)
enum { POST_EMPTY, POST_TOTAL, POST_RUNNING_TOTAL };
typedef union { ushort halves[POST_WORDS]; Carry value; } PostValue;

uint take_block(__global uint *scratch)
{
    return atomic_inc(scratch);
}

// Of the row that starts with this block.
__global uint *posts_from(__global uint *scratch, uint block)
{
    return scratch + 32 + (ulong)block * POST_WORDS;
}

void write_post(__global uint *posts, uint block, ushort state, Carry value)
{
    PostValue parts = {{0}};
    parts.value = value;
    for (uint i = 0; i < POST_WORDS; i++)
        atomic_xchg(posts + (ulong)block * POST_WORDS + i, upsample(state, parts.halves[i]));
}

uint read_post(__global uint *posts, uint block, Carry *value)
{
    PostValue parts;
    uint state = POST_RUNNING_TOTAL | POST_TOTAL;
    for (uint i = 0; i < POST_WORDS; i++) {
        const uint word = atomic_or(posts + (ulong)block * POST_WORDS + i, 0);
        parts.halves[i] = word;
        state &= word >> 16;
    }
    *value = parts.value;
    return state;
}

// Posts the block's totals, and returns its carry. That means nothing for block 0.
Carry find_carry(__global uint *posts, __global const SourceElement *row, uint block, Carry total)
{
    write_post(posts, block, block == 0 ? POST_RUNNING_TOTAL : POST_TOTAL, total);
    if (block == 0)
        return total;

    Carry carry, value;
    uint known = block, state;
    do
        state = read_post(posts, --known, &carry);
    while (state != POST_RUNNING_TOTAL && known > 0);
    if (state == POST_EMPTY)
        carry = total_of_block(row, 0);

    for (uint next = known + 1; next < block; next++) {
        state = read_post(posts, next, &value);
        if (state == POST_EMPTY)
            value = total_of_block(row, next);
        carry = state == POST_RUNNING_TOTAL ? value : combine_carries(carry, value);
    }
    write_post(posts, block, POST_RUNNING_TOTAL, combine_carries(carry, total));
    return carry;
}
