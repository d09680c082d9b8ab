// Sort, for a GPU: a radix sort, one byte at a time from the lowest.
//
// Each pass moves the elements into the order of one digit, and keeps equal digits in the order that
// they had. A work-group takes a tile. Each team of 32 work-items ranks its elements among those with
// the same digit. The tile is then put in order in local memory, and from there each digit's elements go
// out as one run.
//
// A run starts after all smaller digits, and after the same digit in earlier tiles. Portably, the kernels
// count_tiles and add_up_tiles work that out before each pass, which reads the elements twice. With
// NVIDIA, the tiles look back at each other as in carry_gpu.h ("Onesweep", Adinets and Merrill, 2022).
//
//   GROUP   work-items in a work-group
//   ITEMS   elements for each work-item
//   AHEAD   earlier tiles' counts that are read at once when looking back
//   ORDER   1 to give each element's index in the source too
//   NVIDIA  1 for the form that reads once in each pass, and votes within warps
//   See sort_key.h for the others.

#include <kernelpad/clear.h>
#include <kernelpad/group_scan.h>
#include <kernelpad/sort_key.h>

#define ADD(a, b) ((a) + (b))
DEFINE_GROUP_SCAN(scan_counts, uint, ADD)

#define TILE (GROUP * ITEMS)
#define TEAM (GROUP < 32 ? GROUP : 32)
#define TEAMS (GROUP / TEAM)
#define INLINE static inline __attribute__((always_inline))

// The digits that a work-item looks after: one, unless the work-group is small.
#define DIGITS_EACH ((DIGITS + GROUP - 1) / GROUP)
#define FOR_MY_DIGITS(i, digit)                                                                    \
    _Pragma("unroll") for (uint i = 0, digit = get_local_id(0) * DIGITS_EACH; i < DIGITS_EACH; i++, digit++) \
        if (digit < DIGITS)

// `scratch` holds the counts of each pass's digits in the whole array. Then, cleared for each pass,
// come the counter that hands out tiles and a word for each tile and digit.
#define COUNTER (PASSES * DIGITS)
#define FIRST_TILE (COUNTER + DIGITS)

// The counts don't depend on the order, so one read gives them for all passes.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void count_digits(__global const Bits *restrict src, __global uint *restrict scratch, uint size)
{
    __local uint counts[PASSES * DIGITS];
    const uint item = get_local_id(0);
    for (uint i = item; i < PASSES * DIGITS; i += GROUP)
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (ulong first = get_group_id(0) * (8ul * GROUP) + item; first < size; first += 8 * get_global_size(0)) {
        const uint left = size - first;
        Bits loaded[8];
#pragma unroll
        for (uint i = 0; i < 8; i++)
            loaded[i] = i * GROUP < left ? src[first + i * GROUP] : 0;
#pragma unroll
        for (uint i = 0; i < 8; i++)
            if (i * GROUP < left)
#pragma unroll
                for (uint pass = 0; pass < PASSES; pass++)
                    atomic_inc(counts + pass * DIGITS + sort_digit(loaded[i], pass));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; i < PASSES * DIGITS; i += GROUP)
        atomic_add(scratch + i, counts[i]);
}

uint count_of_smaller_digits(__global const uint *scratch, uint pass, uint digit)
{
    uint count = 0;
    for (uint smaller = 0; smaller < digit; smaller++)
        count += scratch[pass * DIGITS + smaller];
    return count;
}

#if NVIDIA
// A tile's word for a digit is 0 until it posts. Then it is TOTAL plus its own count, and at last
// RUNNING_TOTAL plus where its run ends.
#define TOTAL 1
#define RUNNING_TOTAL (TILE + 2)

__kernel void clear_tiles(__global uint *scratch)
{
    ((__global uint4 *)(scratch + COUNTER))[get_global_id(0)] = 0;
}

// Where the run starts. It reads AHEAD posts at once, as each read takes long.
uint look_back(__global const uint *posts, uint tile)
{
    for (uint start = 0;;) {
        uint words[AHEAD];
#pragma unroll
        for (uint i = 0; i < AHEAD; i++)
            words[i] = load_shared_32(posts + (ulong)sub_sat(tile, i + 1) * DIGITS);
#pragma unroll
        for (uint i = 0; i < AHEAD; i++) {
            if (words[i] == 0)
                break;
            if (words[i] >= RUNNING_TOTAL)
                return start + words[i] - RUNNING_TOTAL;
            start += words[i] - TOTAL;
            tile--;
        }
    }
}

#define team_barrier() warp_barrier()

#else
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void count_tiles(__global const Bits *restrict src, __global uint *restrict scratch, uint size, uint pass)
{
    __local uint counts[DIGITS];
    const uint tile = get_group_id(0), item = get_local_id(0), count = min(size - tile * TILE, (uint)TILE);
    FOR_MY_DIGITS(i, digit)
        counts[digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 8
    for (uint i = item; i < count; i += GROUP)
        atomic_inc(counts + sort_digit(src[tile * TILE + i], pass));
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_MY_DIGITS(i, digit)
        scratch[FIRST_TILE + (ulong)tile * DIGITS + digit] = counts[digit];
}

// One work-group for each digit turns the tiles' counts into the starts of their runs.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void add_up_tiles(__global uint *scratch, uint tiles, uint pass)
{
    __local uint sums[GROUP];
    const uint digit = get_group_id(0), item = get_local_id(0), run = (tiles + GROUP - 1) / GROUP;
    const ulong first = item * run, end = min(first + run, (ulong)tiles);
    __global uint *counts = scratch + FIRST_TILE + digit;

    uint total = 0;
    for (ulong tile = first; tile < end; tile++)
        total += counts[tile * DIGITS];
    scan_counts(total, sums, GROUP);
    uint start = count_of_smaller_digits(scratch, pass, digit) + sums[item] - total;
    for (ulong tile = first; tile < end; tile++) {
        const uint count = counts[tile * DIGITS];
        counts[tile * DIGITS] = start;
        start += count;
    }
}

#define team_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// How many elements of the team had this digit before: in earlier calls, or in lower lanes of this one.
// `counts` and `marks` are the team's own, and start as zeros.
INLINE uint rank_in_team(uint digit, __local ushort *counts, __local uint *marks)
{
    const uint lane = get_local_id(0) % TEAM;
#if NVIDIA
    const uint same = warp_match_byte(digit);
#else
    atomic_or(marks + digit, 1u << lane);
    team_barrier();
    const uint same = marks[digit];
#endif
    const uint rank = counts[digit] + popcount(same << (31 - lane)) - 1;
    team_barrier();
    if (same >> lane == 1) {
        counts[digit] = rank + 1;
#if !NVIDIA
        marks[digit] = 0;
#endif
    }
    team_barrier();
    return rank;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sort_pass(__global const Bits *restrict src, __global Bits *restrict dest,
               __global uint *restrict scratch, uint size, uint pass ORDER_ARGUMENTS)
{
    __local union {
        uint marks[TEAMS][DIGITS];
        uint sums[GROUP];
        Bits elements[TILE];
        uint indices[TILE];
    } staged;
    __local ushort counts[TEAMS][DIGITS];
    __local uint shifts[DIGITS], taken; // from a place in the tile to one in `dest`
    const uint item = get_local_id(0), team = item / TEAM;

    for (uint digit = item % TEAM; digit < DIGITS; digit += TEAM) {
        counts[team][digit] = 0;
        if (!NVIDIA)
            staged.marks[team][digit] = 0;
    }
    if (item == 0)
        taken = NVIDIA ? atomic_inc(scratch + COUNTER) : get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint tile = taken, count = min(size - tile * TILE, (uint)TILE);
    __global uint *posts = scratch + FIRST_TILE;

    // A team takes a stretch of the tile, TEAM neighbours at a time. The last tile is filled up with
    // elements that sort last.
    const uint first = team * TEAM * ITEMS + item % TEAM;
    Bits elements[ITEMS];
    uint places[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        elements[i] = first + i * TEAM < count ? (src + tile * TILE + first)[i * TEAM] : LAST_BITS;
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        places[i] = rank_in_team(sort_digit(elements[i], pass), counts[team], staged.marks[team]);
    barrier(CLK_LOCAL_MEM_FENCE);

    // Each count becomes the place in the tile where that team's elements of that digit start.
    uint totals[DIGITS_EACH], starts[DIGITS_EACH], mine = 0;
    FOR_MY_DIGITS(i, digit) {
        totals[i] = 0;
#pragma unroll
        for (uint each = 0; each < TEAMS; each++)
            totals[i] += counts[each][digit];
        mine += totals[i];
#if NVIDIA
        if (tile > 0)
            store_shared_32(posts + (ulong)tile * DIGITS + digit, TOTAL + totals[i]);
#endif
    }
    scan_counts(mine, staged.sums, GROUP);
    uint place = staged.sums[item] - mine;
    FOR_MY_DIGITS(i, digit) {
        starts[i] = place;
#pragma unroll
        for (uint each = 0; each < TEAMS; each++) {
            const uint own = counts[each][digit];
            counts[each][digit] = place;
            place += own;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) {
        places[i] += counts[team][sort_digit(elements[i], pass)];
        staged.elements[places[i]] = elements[i];
    }

    FOR_MY_DIGITS(i, digit) {
        __global uint *post = posts + (ulong)tile * DIGITS + digit;
#if NVIDIA
        const uint start =
            tile > 0 ? look_back(posts + digit, tile) : count_of_smaller_digits(scratch, pass, digit);
        store_shared_32(post, RUNNING_TOTAL + start + totals[i]);
#else
        const uint start = *post;
#endif
        shifts[digit] = start - starts[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint targets[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) {
        const Bits element = staged.elements[i * GROUP + item];
        targets[i] = shifts[sort_digit(element, pass)] + i * GROUP + item;
        if (i * GROUP + item < count)
            dest[targets[i]] = element;
    }

#if ORDER
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) {
        const uint index = tile * TILE + first + i * TEAM;
        staged.indices[places[i]] = pass > 0 && index < size ? src_order[index] : index;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        if (i * GROUP + item < count)
            dest_order[targets[i]] = staged.indices[i * GROUP + item];
#endif
}
