// What the kernels of Percentile5 share: reading keys, sorting short rows and writing results.
//
//   COMPLEX  1 if `src` holds pairs of floats, which are ranked by magnitude
#pragma once

#include <kernelpad/magnitude.h>
#include <kernelpad/rank_search.h>

#if COMPLEX
#define Element float2
float value_of(Element element) { return magnitude(element.x, element.y); }
#else
#define Element float
float value_of(Element element) { return element; }
#endif
uint key_of(Element element) { return rank_key(value_of(element)); }

// The sorted positions of the lower quartile, the upper quartile and the median.
uint3 positions_in(uint columns)
{
    return (uint3)((columns - 1) / 4, (uint)(3ul * (columns - 1) / 4), (columns - 1) / 2);
}

// `dest` points at the row's own column.
void write_five(__global float *dest, ulong stride, uint least, uint greatest, uint3 keys)
{
    dest[0] = rank_value(least);
    dest[stride] = rank_value(greatest);
    dest[2 * stride] = rank_value(keys.x);
    dest[3 * stride] = rank_value(keys.y);
    dest[4 * stride] = rank_value(keys.z);
}

// Batcher's sorting network for 1 << bits keys is a fixed list of pairs to put in order, so it has
// no branch that depends on the data. It runs `level` from bits - 1 down to 0; within that, `step`
// from bits down to level + 1; and within that, `pair` over half the number of keys. This gives the
// two places of a pair. Leaving out those that reach past the end sorts any smaller number of keys.
uint2 network_pair(int bits, int level, int step, uint pair)
{
    const uint bit = 1u << level;
    const uint place = (pair >> level << (level + 1)) | (pair & (bit - 1));
    return step == bits ? (uint2)(place, place + bit) : (uint2)(place + bit, place + (1u << step));
}

// A row that is cut into parts keeps its histogram in global memory between launches, and its search
// after that. The least key is stored inverted, so that zeros are the right start for everything.
#define SPLIT_WORDS (RANK_BINS + 32)

__global RankSearch *split_search(__global uint *bins)
{
    return (__global RankSearch *)(bins + RANK_BINS);
}

// The bounds aren't known before the first pass, so its histogram spans every key.
RankSearch split_resume(__global uint *bins, uint columns, uint pass)
{
    if (pass == 0)
        return rank_start(0, RANK_LAST, positions_in(columns));
    return *split_search(bins);
}

void split_bound(__global uint *bins, uint least, uint greatest)
{
    atomic_max(&split_search(bins)->least, ~least);
    atomic_max(&split_search(bins)->greatest, greatest);
}

// Keeps a narrowed search for the next pass or, with no bits left, writes its results.
void split_suspend(__global uint *bins, RankSearch search, __global float *dest, ulong stride)
{
    search.least = split_search(bins)->least;
    search.greatest = split_search(bins)->greatest;
    *split_search(bins) = search;
    if (search.shift == 0)
        write_five(dest, stride, ~search.least, search.greatest, vload3(0, search.prefix));
}
