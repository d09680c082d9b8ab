// Select, for a GPU: the elements that pass a test, in their order and with no gaps.
//
// An element's place is the number of kept elements before it, so this is a scan of counts. A
// work-group takes a tile, and each work-item tests ITEMS elements in a line. The scan of their counts
// tells it where to put those that it keeps, in local memory. From there neighbours write neighbouring
// addresses, after all that the earlier tiles kept: see carry_gpu.h.
//
//   Element and select_keeps(x) are defined ahead of this file
//   GROUP   work-items in a work-group
//   ITEMS   elements for each work-item, at most 32
//   NVIDIA  1 for the form that takes one pass

#define Carry ulong
#define combine_carries(a, b) ((a) + (b))
#include <kernelpad/carry_gpu.h>

DEFINE_GROUP_SCAN(scan_counts, uint, combine_carries)

#define TILE (GROUP * ITEMS)
#define INLINE static inline __attribute__((always_inline))

// Each work-item's line has a spare element after it, so that the lines start in different banks.
#define STAGED_SIZE (TILE + GROUP)
#define STAGED(i, item) ((i) * (GROUP + GROUP / ITEMS) + (item) + (item) / ITEMS)

// Loads this work-item's line, and returns a bit for each element of it that is kept. `sums` gets the
// running totals of the counts.
INLINE uint test_tile(__global const Element *src, ulong size, uint tile, __local Element *staged,
                      __local uint *sums, Element *line)
{
    const uint item = get_local_id(0), count = min(size - (ulong)tile * TILE, (ulong)TILE);
    src += (ulong)tile * TILE;
    if (count == TILE) {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++)
            line[i] = (src + item)[i * GROUP];
#pragma unroll
        for (uint i = 0; i < ITEMS; i++)
            staged[STAGED(i, item)] = line[i];
    } else {
        for (uint i = 0; i < ITEMS && count > 0; i++)
            staged[STAGED(i, item)] = src[min(i * GROUP + item, count - 1)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint inside = min(sub_sat(count, item * ITEMS), (uint)ITEMS);
    uint kept = 0;
    if (inside > 0) {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) {
            line[i] = staged[item * (ITEMS + 1) + i];
            kept |= (uint)select_keeps(line[i]) << i;
        }
        kept &= ~0u >> (32 - inside);
    }
    scan_counts(popcount(kept), sums, GROUP);
    return kept;
}

#if !NVIDIA
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void select_totals(__global const Element *restrict src, __global uint *restrict scratch, ulong size)
{
    __local Element staged[STAGED_SIZE];
    __local uint sums[GROUP];
    Element line[ITEMS];
    test_tile(src, size, get_group_id(0), staged, sums, line);
    if (get_local_id(0) == 0)
        ((__global Carry *)scratch)[get_group_id(0)] = sums[GROUP - 1];
}
#endif

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void select_kept(__global const Element *restrict src, __global uint *restrict scratch, ulong size,
                 __global Element *restrict dest, __global ulong *restrict count)
{
    __local Element staged[STAGED_SIZE];
    __local uint sums[GROUP], taken;
    __local Carry carry;
    const uint item = get_local_id(0), tiles = get_num_groups(0);
    const uint tile = take_tile(scratch, &taken, tiles);

    Element line[ITEMS];
    const uint kept = test_tile(src, size, tile, staged, sums, line), total = sums[GROUP - 1];
    uint place = sums[item] - popcount(kept);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        if (kept >> i & 1)
            staged[place++] = line[i];
    if (tiles > 1)
        find_carry(scratch, tile, tile == 0, total, &carry);
    barrier(CLK_LOCAL_MEM_FENCE);

    const ulong before = tile > 0 ? carry : 0;
    for (uint i = item; i < total; i += GROUP)
        dest[before + i] = staged[i];
    if (tile == tiles - 1 && item == 0)
        *count = before + total;
}
