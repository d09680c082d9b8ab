// Percentile5, for a GPU: the least, the greatest, the quartiles and the median of each row.
//
// Sorting a long row would do far more than is asked. The length of the rows picks the kernels:
//
//   percentile5_sorted  A short row is sorted by one work-item, in its registers.
//   percentile5_held    A work-group reads its row into registers, once, and searches it there with
//                       histograms in local memory: see rank.h.
//   percentile5         A row too long for that is read again for each step of the same search.
//   count_part, narrow  A few very long rows would leave most of the GPU idle. Many work-groups count
//                       a part each into one global histogram, which a second kernel then reads.
//
//   GROUP      work-items in a work-group
//   HELD       the longest row for percentile5_held, or 0
//   SORT_BITS  log2 of the longest row for percentile5_sorted, or 0
//   RANK_BITS  log2 of the number of bins
//   RANK_FEW   how many keys of a bin are compared directly

#include <kernelpad/percentile5.h>
#include <kernelpad/rank.h>

#define ROW_ARGUMENTS __global const Element *restrict src, __global float *restrict dest,        \
                      ulong rows, ulong stride, ulong first, uint columns, ulong dest_stride

#if SORT_BITS > 0
#define SORTED (1 << SORT_BITS)

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void percentile5_sorted(ROW_ARGUMENTS)
{
    // The rows pass through local memory, so that neighbours can read neighbouring addresses. With
    // the spare column, work-items that walk along their own rows use different banks.
    __local uint tile[GROUP][SORTED + 1];
    const uint item = get_local_id(0);
    const ulong first_row = (ulong)get_group_id(0) * GROUP;
    const uint last_row = min((ulong)GROUP, rows - first_row) - 1;
    src += first_row * stride + first;

    Element loaded[SORTED];
#pragma unroll
    for (uint i = 0; i < SORTED; i++) {
        const uint row = (i * GROUP + item) / SORTED, column = (i * GROUP + item) % SORTED;
        loaded[i] = src[min(row, last_row) * stride + min(column, columns - 1)];
    }
#pragma unroll
    for (uint i = 0; i < SORTED; i++) {
        const uint row = (i * GROUP + item) / SORTED, column = (i * GROUP + item) % SORTED;
        tile[row][column] = column < columns ? key_of(loaded[i]) : RANK_LAST;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __local uint *mine = tile[item];
    uint keys[SORTED];
#pragma unroll
    for (int i = 0; i < SORTED; i++)
        keys[i] = mine[i];
#pragma unroll
    for (int stage = 0; stage < SORT_BITS * SORT_BITS; stage++) {
        const int level = SORT_BITS - 1 - stage / SORT_BITS, step = SORT_BITS - stage % SORT_BITS;
#pragma unroll
        for (uint pair = 0; pair < SORTED / 2; pair++) {
            const uint2 at = network_pair(SORT_BITS, level, step, pair);
            if (step > level && at.y < SORTED) {
                const uint a = keys[at.x], b = keys[at.y];
                keys[at.x] = a < b ? a : b;
                keys[at.y] = a < b ? b : a;
            }
        }
    }
    // Registers can't be picked by a variable.
#pragma unroll
    for (int i = 0; i < SORTED; i++)
        mine[i] = keys[i];

    const uint3 at = positions_in(columns);
    if (item <= last_row)
        write_five(dest + first_row + item, dest_stride, mine[0], mine[columns - 1],
                   (uint3)(mine[at.x], mine[at.y], mine[at.z]));
}

#elif HELD > 0 && HELD <= 64 * GROUP
#define ITEMS ((HELD + GROUP - 1) / GROUP)

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void percentile5_held(ROW_ARGUMENTS)
{
    __local RankScratch scratch;
    const uint item = get_local_id(0);
    src += get_group_id(0) * stride + first;

    // All the loads are under way before the first is needed.
    Element loaded[ITEMS];
    if (columns == ITEMS * GROUP && !COMPLEX && ITEMS % 4 == 0 && (size_t)src % 16 == 0) {
        // When all keys take part, it doesn't matter who holds which.
#pragma unroll
        for (int i = 0; i + 4 <= ITEMS; i += 4) {
            const float4 four = ((__global const float4 *)src + item)[i / 4 * GROUP];
            loaded[i] = four.x;
            loaded[i + 1] = four.y;
            loaded[i + 2] = four.z;
            loaded[i + 3] = four.w;
        }
    } else {
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            loaded[i] = i * GROUP + item < columns ? (src + item)[i * GROUP] : (Element)0;
    }

    // A GPU adds floats faster than it compares, so a sum finds the rare NaN.
    uint keys[ITEMS];
    float sum = 0;
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
        sum += fabs(value_of(loaded[i]));
        keys[i] = rank_key_of_number(value_of(loaded[i]));
    }
    if (isnan(sum)) {
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            keys[i] = rank_key(rank_value(keys[i]));
    }

    Ranked ranked;
    rank_select(&scratch, keys, ITEMS, columns, positions_in(columns), &ranked);
    if (item == 0)
        write_five(dest + get_group_id(0), dest_stride, ranked.least, ranked.greatest, ranked.keys);
}

#else
// Runs the statement for each `key` of this work-item's share, with eight loads under way.
#define FOR_EACH_KEY(elements, count, statement)                                                   \
    for (ulong start = get_local_id(0); start < (count); start += 8 * GROUP) {                     \
        const uint left = (count) - start;                                                         \
        Element loaded[8];                                                                         \
        _Pragma("unroll") for (uint i = 0; i < 8; i++)                                             \
            loaded[i] = i * GROUP < left ? (elements)[start + i * GROUP] : (Element)0;             \
        _Pragma("unroll") for (uint i = 0; i < 8; i++) {                                           \
            const uint key = key_of(loaded[i]);                                                    \
            if (i * GROUP < left) {                                                                \
                statement;                                                                         \
            }                                                                                      \
        }                                                                                          \
    }

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void percentile5(ROW_ARGUMENTS)
{
    __local RankScratch scratch;
    src += get_group_id(0) * stride + first;

    uint least = RANK_LAST, greatest = 0;
    FOR_EACH_KEY(src, columns, least = min(least, key); greatest = max(greatest, key))
    RankSearch search = rank_begin(&scratch, least, greatest, positions_in(columns));
    FOR_EACH_KEY(src, columns, rank_count_first(&scratch, &search, key))
    rank_narrow(&scratch, &search, true);
    while (rank_is_crowded(&search, RANK_FEW)) {
        rank_reset(&scratch);
        FOR_EACH_KEY(src, columns, rank_count_again(&scratch, &search, key))
        rank_narrow(&scratch, &search, false);
    }
    if (search.shift > 0) {
        FOR_EACH_KEY(src, columns, rank_gather(&scratch, &search, key))
    }

    const Ranked ranked = rank_finish(&scratch, &search);
    if (get_local_id(0) == 0)
        write_five(dest + get_group_id(0), dest_stride, ranked.least, ranked.greatest, ranked.keys);
}

// Dimension 0 of the launch is the part, and dimension 1 the row.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void count_part(__global const Element *restrict src, __global uint *restrict state, ulong stride,
                ulong first, uint columns, uint part_size, uint pass)
{
    __local RankScratch scratch;
    __global uint *bins = state + get_group_id(1) * SPLIT_WORDS;
    const uint skipped = get_group_id(0) * part_size, count = min(part_size, columns - skipped);
    src += get_group_id(1) * stride + first + skipped;

    const RankSearch search = split_resume(bins, columns, pass);
    uint least = RANK_LAST, greatest = 0;
    rank_begin(&scratch, least, greatest, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (pass == 0) {
        FOR_EACH_KEY(src, count, rank_count_first(&scratch, &search, key);
                     least = min(least, key); greatest = max(greatest, key))
        atomic_min(&scratch.search.least, least);
        atomic_max(&scratch.search.greatest, greatest);
    } else {
        FOR_EACH_KEY(src, count, rank_count_again(&scratch, &search, key))
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = get_local_id(0); bin < RANK_BINS; bin += GROUP) {
        const uint size = ((__local uint *)scratch.bins)[bin];
        if (size > 0)
            atomic_add(bins + bin, size);
    }
    if (pass == 0 && get_local_id(0) == 0)
        split_bound(bins, scratch.search.least, scratch.search.greatest);
}

// One work-group for each row. It leaves the histogram empty for the next pass.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void narrow(__global uint *restrict state, __global float *restrict dest, uint columns,
            ulong dest_stride, uint pass)
{
    __local RankScratch scratch;
    __global uint *bins = state + get_group_id(0) * SPLIT_WORDS;
    for (uint bin = get_local_id(0); bin < RANK_BINS; bin += GROUP) {
        ((__local uint *)scratch.bins)[bin] = bins[bin];
        bins[bin] = 0;
    }
    RankSearch search = split_resume(bins, columns, pass);
    barrier(CLK_GLOBAL_MEM_FENCE);
    rank_narrow(&scratch, &search, pass == 0);
    if (get_local_id(0) == 0)
        split_suspend(bins, search, dest + get_group_id(0), dest_stride);
}
#endif
