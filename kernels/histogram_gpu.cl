// Histogram, for a GPU: how many elements fall in each bin.
//
// Atomics on global memory are slow, so each work-group counts its share in local memory and adds that
// to the result at the end. Work-items that hit the same bank of local memory would still take turns.
// So the counters exist up to 32 times, interleaved, and each lane of a warp has a bank of its own.
// Then the speed doesn't depend on the data, even if all elements are the same.
//
//   GROUP  work-items in a work-group
//   LOADS  loads of 16 bytes that each has under way
//   See histogram.h for the others.

#include <kernelpad/histogram.h>

#define SETS (COPIES > 0 ? COPIES : 1)
#define PACK (16 / sizeof(Element))
typedef union { uint4 whole; uint words[4]; Element elements[PACK]; } Pack;

// Asked for its small elements directly, NVIDIA's compiler loads each by itself.
#define UNPACK(pack, i)                                                                            \
    (sizeof(Element) >= 4 ? (pack).elements[i]                                                     \
                          : (Element)((pack).words[(i) * sizeof(Element) / 4] >> (i) * sizeof(Element) % 4 * 8))

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(ARGUMENTS)
{
    __local uint counts[COPIES > 0 ? COUNTERS * COPIES : 1];
    const Bins bins = {edges, edges[0], edges[top + 1], top, scale, offset};
    const uint item = get_local_id(0);
    __local uint *mine = counts + item % SETS;
    for (uint i = item; i < COUNTERS * COPIES; i += GROUP)
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const ulong rounds = size / (PACK * LOADS * GROUP);
    for (ulong round = get_group_id(0); round < rounds; round += get_num_groups(0)) {
        __global const uint4 *from = (__global const uint4 *)src + round * LOADS * GROUP + item;
        Pack packs[LOADS];
#pragma unroll
        for (uint i = 0; i < LOADS; i++)
            packs[i].whole = from[i * GROUP];
#pragma unroll
        for (uint i = 0; i < LOADS * PACK; i++)
            COUNT(atomic_inc, mine, SETS, UNPACK(packs[i / PACK], i % PACK));
    }
    for (ulong i = rounds * (PACK * LOADS * GROUP) + get_global_id(0); i < size; i += get_global_size(0))
        COUNT(atomic_inc, mine, SETS, src[i]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint counter = item; counter < COUNTERS && COPIES > 0; counter += GROUP) {
        uint count = 0;
        for (uint i = 0; i < SETS; i++)
            count += counts[counter * SETS + (item + i) % SETS]; // neighbours start in other banks
        add_to_result(dest, &bins, counter, count);
    }
}
