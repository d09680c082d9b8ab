// What the kernels of Histogram share: which counter an element belongs to.
//
// The host works out `edges`: the least value of each bin, and after those the greatest value that is
// counted. `top` is the last bin that any element can reach. A multiplication gives about the right bin,
// and the edges correct it, so rounding never moves an element.
//
// A byte has only 256 values. Those are counted as they are, and get their bins at the end.
//
//   Element   the type of the source; Real is that if it is a float, and else float
//   FLOATING  1 if Element is a float
//   BINS      the number of bins
//   COPIES    sets of counters that a work-group keeps in local memory; 0 if not even one fits
#pragma once

#include <kernelpad/clear.h>

#define BY_VALUE (sizeof(Element) == 1)
#define COUNTERS (BY_VALUE ? 256 : BINS)

#define ARGUMENTS __global const Element *restrict src, __global uint *restrict dest, ulong size,   \
                  __global const Element *restrict edges, uint top, Real scale, Real offset

typedef struct {
    __global const Element *edges;
    Element least, greatest;
    uint top;
    Real scale, offset;
} Bins;

// BINS for an element outside them all, or a NaN.
uint bin_of(const Bins *bins, Element x)
{
    if (!(x >= bins->least && x <= bins->greatest))
        return BINS;
#if FLOATING
    const Real distance = x - bins->least;
#else
    const Real distance = abs_diff(x, bins->least);
#endif
    const Real guess = distance * bins->scale + bins->offset;
    uint bin = min((uint)(guess < BINS ? guess : BINS), bins->top);
    while (x < bins->edges[bin])
        bin--;
    while (bin < bins->top && x >= bins->edges[bin + 1])
        bin++;
    return bin;
}

// Counts one element in a set of counters that lie `step` apart.
#define COUNT(increment, counters, step, x)                                                        \
    do {                                                                                           \
        const uint counter = BY_VALUE ? (uchar)(x) : bin_of(&bins, x);                             \
        if (COPIES == 0 && counter < COUNTERS)                                                     \
            atomic_inc(dest + counter);                                                            \
        else if (counter < COUNTERS)                                                               \
            increment(counters + counter * (step));                                                \
    } while (0)

// Adds what a work-group has counted to the result.
void add_to_result(__global uint *dest, const Bins *bins, uint counter, uint count)
{
    const uint bin = BY_VALUE ? bin_of(bins, (Element)counter) : counter;
    if (count > 0 && bin < BINS)
        atomic_add(dest + bin, count);
}
