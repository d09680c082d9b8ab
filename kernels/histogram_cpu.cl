// Histogram, for a CPU: how many elements fall in each bin.
//
// A work-item is a loop on one core. It counts a long run by itself, with no atomics, and adds that to
// the result at the end. An increment has to wait for the last one of the same counter, which makes
// equal elements slow. So neighbouring elements go to different sets of counters.
//
//   See histogram.h for the defines.

#include <kernelpad/histogram.h>

#define SETS (COPIES > 0 ? COPIES : 1)
#define SET_SIZE (COUNTERS + 16) // a CPU confuses addresses that lie a multiple of 4 KiB apart
#define INCREMENT(counter) ++*(counter)

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void histogram(ARGUMENTS)
{
    __local uint counts[COPIES > 0 ? COPIES * SET_SIZE : 1];
    const Bins bins = {edges, edges[0], edges[top + 1], top, scale, offset};
    for (uint i = 0; i < COPIES * SET_SIZE; i++)
        counts[i] = 0;

    const ulong run = size / get_global_size(0) + 1, end = min((get_global_id(0) + 1) * run, size);
    ulong i = get_global_id(0) * run;
    for (; i + SETS <= end; i += SETS) {
#pragma unroll
        for (uint set = 0; set < SETS; set++)
            COUNT(INCREMENT, counts + set * SET_SIZE, 1, src[i + set]);
    }
    for (; i < end; i++)
        COUNT(INCREMENT, counts, 1, src[i]);

    for (uint counter = 0; counter < COUNTERS && COPIES > 0; counter++) {
        uint count = 0;
        for (uint set = 0; set < SETS; set++)
            count += counts[set * SET_SIZE + counter];
        add_to_result(dest, &bins, counter, count);
    }
}
