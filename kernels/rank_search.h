// The arithmetic of a search for three sorted positions by histograms, as rank.h describes it.
//
// The first histogram spreads all its bins from the least key to the greatest. In each later one,
// the three bins that are still wanted get a quarter of the bins each. Positions that lie in the
// same bin share the quarter of the first of them, its owner.
#pragma once

#include <kernelpad/rank_key.h>

#ifndef RANK_BITS
#define RANK_BITS 10
#endif
#define RANK_BINS (1u << RANK_BITS)
#define RANK_QUARTER (RANK_BINS / 4)

// three[t], in a way that lets a GPU keep the array in registers.
#define RANK_PICK(three, t) ((t) == 0 ? (three)[0] : (t) == 1 ? (three)[1] : (three)[2])

// Position t is number rank[t] among the size[t] keys for which key >> shift is prefix[t].
typedef struct {
    uint least, greatest, shift;
    uint prefix[3], rank[3], size[3];
} RankSearch;

// Until the first histogram has been read, each prefix is that of its bin 0.
RankSearch rank_start(uint least, uint greatest, uint3 positions)
{
    uint shift = max(32 - RANK_BITS - (int)clz(greatest - least), 0);
    shift += (greatest >> shift) - (least >> shift) >= RANK_BINS;
    const uint base = least >> shift;
    const RankSearch search = {
        least, greatest, shift, {base, base, base}, {positions.x, positions.y, positions.z}, {0}};
    return search;
}

uint rank_first_bin(const RankSearch *search, uint key)
{
    return (key >> search->shift) - search->prefix[0];
}

bool rank_wants(const RankSearch *search, uint key)
{
    const uint prefix = key >> search->shift;
    return (prefix == search->prefix[0]) | (prefix == search->prefix[1]) |
           (prefix == search->prefix[2]);
}

uint rank_owner(const RankSearch *search, uint prefix)
{
    return prefix == search->prefix[0] ? 0 : prefix == search->prefix[1] ? 1 : 2;
}

uint rank_next_shift(const RankSearch *search)
{
    return max((int)search->shift - (RANK_BITS - 2), 0);
}

// For a key that is wanted.
uint rank_next_bin(const RankSearch *search, uint key)
{
    return rank_owner(search, key >> search->shift) * RANK_QUARTER +
           (key >> rank_next_shift(search)) % RANK_QUARTER;
}

// What follows `prefix` once its position has been found in `bin`.
uint rank_prefix_of(const RankSearch *search, uint prefix, uint bin, bool first)
{
    if (first)
        return prefix + bin;
    return prefix << (search->shift - rank_next_shift(search)) | bin % RANK_QUARTER;
}

// With no bits left, the keys of a bin are all equal: its prefix is the answer.
bool rank_is_crowded(const RankSearch *search, uint few)
{
    return search->shift > 0 && max(search->size[0], max(search->size[1], search->size[2])) > few;
}
