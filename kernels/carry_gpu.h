// Gives each tile of a long row its carry: the combination of all the tiles before it.
//
// The portable way takes three launches. The first writes each tile's total into `scratch`, the
// kernel carry_totals turns those into running totals, and the last looks its carry up. That reads
// the data twice.
//
// With NVIDIA defined as 1, one launch does it by "decoupled look-back" (Merrill and Garland, 2016).
// A work-group posts its tile's total at once. It then combines the posts of the tiles before it,
// back to one that holds a running total, and posts its own running total. So it waits for other
// work-groups, which is safe only if those that have started keep running. OpenCL doesn't promise
// that; NVIDIA's GPUs do it. Tiles are handed out by a counter, so an earlier one has always started.
//
// Define these before the include:
//   Carry, combine_carries(a, b)  the type of a total, and how an earlier one joins a later one
//   GROUP                         work-items in a work-group
#pragma once

#include <kernelpad/group_scan.h>

DEFINE_GROUP_SCAN(scan_carries, Carry, combine_carries)

#if NVIDIA
#include <kernelpad/clear.h>

// `scratch` starts as zeros. It holds the counter, and then a post for each tile. Each word of a post
// has 32 bits of the value beside its state, so a reader can tell if it came between two stores.
#define POST_WORDS ((sizeof(Carry) + 3) / 4)
enum { POST_EMPTY, POST_TOTAL, POST_RUNNING_TOTAL };
typedef union { Carry value; uint words[POST_WORDS]; } PostValue;

__global ulong *post_of(__global uint *scratch, uint tile)
{
    return (__global ulong *)scratch + 16 + (ulong)tile * POST_WORDS;
}

void write_post(__global ulong *post, uint state, Carry value)
{
    const PostValue parts = {value};
#pragma unroll
    for (uint i = 0; i < POST_WORDS; i++)
        store_shared_64(post + i, upsample(state, parts.words[i]));
}

uint read_post(__global const ulong *post, Carry *value)
{
    PostValue parts;
    uint state = POST_RUNNING_TOTAL | POST_TOTAL;
#pragma unroll
    for (uint i = 0; i < POST_WORDS; i++) {
        const ulong word = load_shared_64(post + i);
        parts.words[i] = word;
        state &= word >> 32;
    }
    *value = parts.value;
    return state;
}

// One warp reads 32 posts at a time, the nearest in lane 0, which gets the result.
Carry look_back(__global uint *scratch, uint tile)
{
    const uint lane = get_local_id(0);
    Carry carry;
    for (uint end = tile;; end -= 32) {
        Carry value;
        uint running, needed, state;
        do {
            state = read_post(post_of(scratch, sub_sat(end, lane + 1)), &value);
            running = warp_vote(state == POST_RUNNING_TOTAL);
            needed = running ^ (running - 1); // the lanes up to the first running total
        } while (warp_vote(state == POST_EMPTY) & needed);
#pragma unroll
        for (uint back = 1; back < 32; back *= 2) {
            Carry earlier = value;
            WARP_SHUFFLE(Carry, earlier, lane + back);
            if (lane + back < popcount(needed))
                value = combine_carries(earlier, value);
        }
        if (end != tile)
            value = combine_carries(value, carry);
        carry = value;
        if (running)
            return carry;
    }
}

#else
// One work-group for each row, in which each work-item takes a run of the row's totals.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void carry_totals(__global uint *scratch, uint tiles)
{
    __local Carry sums[GROUP];
    __global Carry *totals = (__global Carry *)scratch + (ulong)get_group_id(0) * tiles;
    const uint item = get_local_id(0), run = (tiles + GROUP - 1) / GROUP;
    const uint first = item * run, end = min(first + run, tiles);

    Carry total = totals[first < end ? first : 0]; // with no run, any value will do
    for (uint i = first + 1; i < end; i++)
        totals[i] = total = combine_carries(total, totals[i]);
    scan_carries(total, sums, GROUP);
    for (uint i = first; i < end && item > 0; i++)
        totals[i] = combine_carries(sums[item - 1], totals[i]);
}
#endif

// The tile that this work-group takes, where a row has `tiles`. `shared` is for one word.
uint take_tile(__global uint *scratch, __local uint *shared, uint tiles)
{
#if NVIDIA
    if (get_local_id(0) == 0)
        *shared = tiles > 1 ? atomic_inc(scratch) : get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *shared;
#else
    return get_group_id(0);
#endif
}

// Leaves the tile's carry in `*carry`, unless it is the first of its row. Put a barrier after it.
void find_carry(__global uint *scratch, uint tile, bool is_first, Carry total, __local Carry *carry)
{
    const uint item = get_local_id(0);
#if NVIDIA
    if (item == 0)
        write_post(post_of(scratch, tile), is_first ? POST_RUNNING_TOTAL : POST_TOTAL, total);
    if (item < 32 && !is_first) {
        const Carry found = look_back(scratch, tile);
        if (item == 0) {
            write_post(post_of(scratch, tile), POST_RUNNING_TOTAL, combine_carries(found, total));
            *carry = found;
        }
    }
#else
    if (item == 0 && !is_first)
        *carry = ((__global const Carry *)scratch)[tile - 1];
#endif
}
