// Finds the keys at three sorted positions, with the least and the greatest, among keys that a
// one-dimensional work-group holds. It is exact, and sorts nothing.
//
//     __local RankScratch scratch;
//     uint keys[8];                                  // this work-item's: key i * local size + local id
//     ...                                            // keys[i] = rank_key(value);
//     Ranked ranked;
//     rank_select(&scratch, keys, 8, count, (uint3)(count / 10, count / 2, count * 9 / 10), &ranked);
//     float median = rank_value(ranked.keys.y);
//
// The keys are counted in a histogram of their leading bits, from the least to the greatest. Adding
// up the bins shows which one holds each position. While one of those three bins is crowded, its
// keys are counted again by their next bits. Then they are gathered, and each is compared with the
// rest. For most data one or two histograms are enough.
//
// Define these before the include to change them:
//   RANK_BITS  log2 of the number of bins, from 9 to 12
//   RANK_FEW   how many keys of a bin are compared directly, at most 128
#pragma once

#include <kernelpad/rank_search.h>

#ifndef RANK_FEW
#define RANK_FEW 96
#endif

typedef struct {
    uint8 bins[RANK_BINS / 8];    // later the gathered keys
    uint16 sums[RANK_BINS / 128]; // of 8 bins each
    uint totals[RANK_BINS / 128]; // of 16 sums each
    RankSearch search;
    uint gathered[3], found[3];
} RankScratch;

typedef struct {
    uint least, greatest;
    uint3 keys;
} Ranked;

// The steps, for keys that don't fit private memory: see rank_select for their order. All of the
// work-group must call those that take no key together.

void rank_clear(__local RankScratch *s)
{
    for (uint i = get_local_id(0); i < RANK_BINS / 4; i += get_local_size(0))
        ((__local uint4 *)s->bins)[i] = 0;
}

// Takes the bounds of this work-item's keys: RANK_LAST and 0 if it has none.
RankSearch rank_begin(__local RankScratch *s, uint least, uint greatest, uint3 positions)
{
    rank_clear(s);
    if (get_local_id(0) == 0) {
        s->search.least = RANK_LAST;
        s->search.greatest = 0;
        for (int t = 0; t < 3; t++)
            s->gathered[t] = s->found[t] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_min(&s->search.least, least);
    atomic_max(&s->search.greatest, greatest);
    barrier(CLK_LOCAL_MEM_FENCE);
    return rank_start(s->search.least, s->search.greatest, positions);
}

void rank_count_first(__local RankScratch *s, const RankSearch *search, uint key)
{
    const uint bin = rank_first_bin(search, key);
    if (bin < RANK_BINS)
        atomic_inc((__local uint *)s->bins + bin);
}

void rank_count_again(__local RankScratch *s, const RankSearch *search, uint key)
{
    if (rank_wants(search, key))
        atomic_inc((__local uint *)s->bins + rank_next_bin(search, key));
}

// Which of `length` counts holds the position `*rank`, which becomes the position within it. Those
// before `from` are left out.
uint rank_walk(__local const uint *counts, uint from, uint length, uint *rank)
{
    uint index = 0, sum = 0, before = 0;
#pragma unroll
    for (uint i = 0; i < 32; i++) {
        if (i < length) {
            sum += i < from ? 0 : counts[i];
            index += sum <= *rank;
            before = sum <= *rank ? sum : before;
        }
    }
    *rank -= before;
    return index;
}

// Narrows the search to the bins that hold the positions. Two levels of sums over the histogram let
// one work-item walk to each in three short steps.
void rank_narrow(__local RankScratch *s, RankSearch *search, bool first)
{
    const uint item = get_local_id(0), items = get_local_size(0);
    __local uint *sums = (__local uint *)s->sums;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; i < RANK_BINS / 8; i += items) {
        const uint4 four = s->bins[i].lo + s->bins[i].hi;
        sums[i] = four.s0 + four.s1 + four.s2 + four.s3;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; i < RANK_BINS / 128; i += items) {
        const uint8 eight = s->sums[i].lo + s->sums[i].hi;
        const uint4 four = eight.lo + eight.hi;
        s->totals[i] = four.s0 + four.s1 + four.s2 + four.s3;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint t = item; t < 3; t += items) {
        __local const uint *bins = (__local const uint *)s->bins;
        const uint prefix = RANK_PICK(search->prefix, t);
        uint rank = RANK_PICK(search->rank, t);
        const uint from = first ? 0 : rank_owner(search, prefix) * RANK_QUARTER;
        uint bin = 128 * rank_walk(s->totals, from / 128, RANK_BINS / 128, &rank);
        bin += 8 * rank_walk(sums + bin / 8, 0, 16, &rank);
        bin += rank_walk(bins + bin, 0, 8, &rank);
        s->search.prefix[t] = rank_prefix_of(search, prefix, bin, first);
        s->search.rank[t] = rank;
        s->search.size[t] = bins[bin];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int t = 0; t < 3; t++) {
        search->prefix[t] = s->search.prefix[t];
        search->rank[t] = s->search.rank[t];
        search->size[t] = s->search.size[t];
    }
    search->shift = first ? search->shift : rank_next_shift(search);
}

void rank_reset(__local RankScratch *s)
{
    rank_clear(s);
    barrier(CLK_LOCAL_MEM_FENCE);
}

void rank_gather(__local RankScratch *s, const RankSearch *search, uint key)
{
    if (rank_wants(search, key)) {
        const uint t = rank_owner(search, key >> search->shift);
        ((__local uint *)s->bins)[t * RANK_FEW + atomic_inc(s->gathered + t)] = key;
    }
}

// The key at a position is the greatest one that has no more than that many below it.
Ranked rank_finish(__local RankScratch *s, const RankSearch *search)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint second = search->size[0], third = second + search->size[1];
    const uint end = search->shift > 0 ? third + search->size[2] : 0;
    for (uint i = get_local_id(0); i < end; i += get_local_size(0)) {
        const uint t = i < second ? 0 : i < third ? 1 : 2, size = RANK_PICK(search->size, t);
        __local const uint *keys =
            (__local const uint *)s->bins + rank_owner(search, RANK_PICK(search->prefix, t)) * RANK_FEW;
        const uint key = keys[i - (t == 0 ? 0 : t == 1 ? second : third)];
        uint below = 0;
#pragma unroll 4
        for (uint k = 0; k < size; k++)
            below += keys[k] < key;
        if (below <= RANK_PICK(search->rank, t))
            atomic_max(s->found + t, key);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const Ranked ranked = {search->least, search->greatest,
                           search->shift > 0 ? vload3(0, s->found) : vload3(0, s->search.prefix)};
    return ranked;
}

// Each work-item holds `length` keys, and its key i is number i * local size + local id. Only the
// first `count` by that numbering take part; the others are overwritten. Positions count from 0 and
// are below `count`. Every work-item gets the result. Put a barrier before the next use of `s`.
//
// `length` should be a constant: once this is inlined, its loops unroll and the keys stay in
// registers.
static inline __attribute__((always_inline))
void rank_select(__local RankScratch *s, uint *keys, int length, uint count, uint3 positions,
                 Ranked *ranked)
{
    uint least = RANK_LAST, greatest = 0;
    const bool is_full = count == length * (uint)get_local_size(0);
    if (is_full) {
#pragma unroll
        for (int i = 0; i < length; i++)
            greatest = max(greatest, keys[i]);
    } else {
#pragma unroll
        for (int i = 0; i < length; i++) {
            if (i * (uint)get_local_size(0) + (uint)get_local_id(0) < count)
                greatest = max(greatest, keys[i]);
            else
                keys[i] = RANK_LAST; // sorts after all the others, so it moves none of them
        }
    }
#pragma unroll
    for (int i = 0; i < length; i++)
        least = min(least, keys[i]);

    RankSearch search = rank_begin(s, least, greatest, positions);
    if (is_full) {
#pragma unroll
        for (int i = 0; i < length; i++)
            atomic_inc((__local uint *)s->bins + rank_first_bin(&search, keys[i]));
    } else {
#pragma unroll
        for (int i = 0; i < length; i++)
            rank_count_first(s, &search, keys[i]);
    }
    rank_narrow(s, &search, true);

    while (rank_is_crowded(&search, RANK_FEW)) {
        rank_reset(s);
#pragma unroll
        for (int i = 0; i < length; i++)
            rank_count_again(s, &search, keys[i]);
        rank_narrow(s, &search, false);
    }

    if (search.shift > 0) {
#pragma unroll
        for (int i = 0; i < length; i++)
            rank_gather(s, &search, keys[i]);
    }
    *ranked = rank_finish(s, &search);
}
