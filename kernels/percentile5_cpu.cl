// Percentile5, for a CPU: the least, the greatest, the quartiles and the median of each row.
//
// Sorting a long row would do far more than is asked, and a core guesses half of its comparisons
// wrong. The length of the rows picks the kernels:
//
//   percentile5_sorted  Sixteen short rows are sorted at once, one in each lane of a vector.
//   percentile5         A work-item searches one row after another with histograms, as rank.h
//                       describes. The row stays in the core's cache, and all but the counting
//                       itself is done on sixteen keys at a time.
//   count_part, narrow  A few very long rows would leave cores idle. Many work-items count a part
//                       each into one global histogram, which a second kernel then reads.
//
//   RANK_BITS  log2 of the number of bins
//   RANK_FEW   how many keys of a bin are compared directly
//   SORT_BITS  log2 of the longest row for percentile5_sorted, or 0

#include <kernelpad/percentile5.h>

// Asks for a cache line that will be read soon. It is only a hint, so it may lie past the array.
#if defined __clang__ && (defined __x86_64__ || defined __aarch64__)
#define FETCH_SOON(address) __builtin_prefetch((const __private void *)(address))
#else
#define FETCH_SOON(address)
#endif

#define ROW_ARGUMENTS __global const Element *restrict src, __global float *restrict dest,        \
                      ulong rows, ulong stride, ulong first, uint columns, ulong dest_stride,   \
                      uint rows_per_item

typedef union {
    uint16 all;
    uint lanes[16];
} Sixteen;

uint16 keys_at(__global const Element *elements)
{
    const float16 a = vload16(0, (__global const float *)elements);
#if COMPLEX
    const float16 b = vload16(1, (__global const float *)elements);
    return rank_key16(magnitude16((float16)(a.even, b.even), (float16)(a.odd, b.odd)));
#else
    return rank_key16(a);
#endif
}

uint greatest_of(uint16 keys)
{
    const uint8 eight = max(keys.lo, keys.hi);
    const uint4 four = max(eight.lo, eight.hi);
    return max(max(four.s0, four.s1), max(four.s2, four.s3));
}

uint sum_of(uint16 counts)
{
    const uint8 eight = counts.lo + counts.hi;
    const uint4 four = eight.lo + eight.hi;
    return four.s0 + four.s1 + four.s2 + four.s3;
}

#if SORT_BITS > 0
// For `count` rows, up to sixteen.
void sort_rows(__global const Element *src, __global float *dest, uint count, ulong stride,
               uint columns, ulong dest_stride)
{
    Sixteen keys[1 << SORT_BITS]; // one for each column
    for (uint lane = 0; lane < 16; lane++) {
        __global const Element *row = src + min(lane, count - 1) * stride;
        uint i = 0;
        for (; i + 16 <= columns; i += 16) {
            const Sixteen loaded = {keys_at(row + i)};
#pragma unroll
            for (int k = 0; k < 16; k++)
                keys[i + k].lanes[lane] = loaded.lanes[k];
        }
        for (; i < columns; i++)
            keys[i].lanes[lane] = key_of(row[i]);
    }

    const int bits = 32 - clz(columns - 1);
    for (int level = bits - 1; level >= 0; level--) {
        for (int step = bits; step > level; step--) {
            for (uint pair = 0;; pair++) {
                const uint2 at = network_pair(bits, level, step, pair);
                if (at.y >= columns)
                    break;
                const uint16 a = keys[at.x].all, b = keys[at.y].all;
                keys[at.x].all = min(a, b);
                keys[at.y].all = max(a, b);
            }
        }
    }

    const uint3 at = positions_in(columns);
    for (uint i = 0; i < count; i++)
        write_five(dest + i, dest_stride, keys[0].lanes[i], keys[columns - 1].lanes[i],
                   (uint3)(keys[at.x].lanes[i], keys[at.y].lanes[i], keys[at.z].lanes[i]));
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void percentile5_sorted(ROW_ARGUMENTS)
{
    const ulong first_row = (ulong)get_group_id(0) * rows_per_item;
    const ulong end_row = min(first_row + rows_per_item, rows);
    for (ulong r = first_row; r < end_row; r += 16)
        sort_rows(src + r * stride + first, dest + r, min(16ul, end_row - r), stride, columns,
                  dest_stride);
}

#else
// The least key and the greatest.
uint2 bounds_of(__global const Element *row, uint count)
{
    uint16 low = RANK_LAST, high = 0;
    for (uint v = 0; v < count / 16; v++) {
        const uint16 keys = keys_at(row + 16 * v);
        low = min(low, keys);
        high = max(high, keys);
    }
    uint2 bounds = (uint2)(~greatest_of(~low), greatest_of(high));
    for (uint i = count & ~15u; i < count; i++)
        bounds = (uint2)(min(bounds.x, key_of(row[i])), max(bounds.y, key_of(row[i])));
    return bounds;
}

void clear(uint16 *bins)
{
    for (uint v = 0; v < RANK_BINS / 16; v++)
        bins[v] = 0;
}

// Counting leaves the memory idle, so it fetches what lies `ahead` bytes further meanwhile.
void count_first(uint *bins, const RankSearch *search, __global const Element *row, uint count,
                 uint ahead)
{
    const uint shift = search->shift, base = search->prefix[0];
    for (ulong done = 0; done + 16 <= count; done += 256) {
        Sixteen found[16];
        const uint vectors = min(16ul, (count - done) / 16);
        for (uint v = 0; v < vectors; v++)
            found[v].all = (keys_at(row + done + 16 * v) >> shift) - base;
        for (uint v = 0; v < vectors; v++) {
            for (uint line = 0; line <= COMPLEX; line++)
                FETCH_SOON((size_t)(row + done + 16 * v) + ahead + 64 * line);
#pragma unroll
            for (int k = 0; k < 16; k++)
                bins[found[v].lanes[k]]++;
        }
    }
    for (uint i = count & ~15u; i < count; i++)
        bins[rank_first_bin(search, key_of(row[i]))]++;
}

// Copies the wanted keys among at most BLOCK elements, and returns how many there are. Few are
// wanted, at places that can't be foreseen. So each lane first notes its own in a word, a bit for
// each, and only those bits are then visited.
#define BLOCK 512

uint pick_wanted(uint *wanted, const RankSearch *search, __global const Element *block, uint count)
{
    Sixteen keys[BLOCK / 16];
    union {
        uint16 all;
        ulong pairs[8];
    } marks = {(uint16)0};
    for (uint v = 0; v < count / 16; v++) {
        keys[v].all = keys_at(block + 16 * v);
        const uint16 prefix = keys[v].all >> search->shift;
        const int16 hit = (prefix == search->prefix[0]) | (prefix == search->prefix[1]) |
                          (prefix == search->prefix[2]);
        marks.all |= as_uint16(hit) & (1u << v);
    }

    uint size = 0;
    for (uint pair = 0; pair < 8; pair++) {
        for (ulong bits = marks.pairs[pair]; bits != 0; bits &= bits - 1) {
            const uint bit = popcount(~bits & (bits - 1));
#ifdef __ENDIAN_LITTLE__
            wanted[size++] = keys[bit % 32].lanes[2 * pair + bit / 32];
#else
            wanted[size++] = keys[bit % 32].lanes[2 * pair + 1 - bit / 32];
#endif
        }
    }
    for (uint i = count & ~15u; i < count; i++) {
        wanted[size] = key_of(block[i]);
        size += rank_wants(search, wanted[size]);
    }
    return size;
}

// Runs the statement for each wanted `key`.
#define FOR_EACH_WANTED(search, row, count, statement)                                             \
    for (ulong done = 0; done < (count); done += BLOCK) {                                          \
        uint wanted[BLOCK];                                                                        \
        const uint size = pick_wanted(wanted, search, (row) + done,                                \
                                      min((ulong)BLOCK, (count) - done));                          \
        for (uint i = 0; i < size; i++) {                                                          \
            const uint key = wanted[i];                                                            \
            statement;                                                                             \
        }                                                                                          \
    }

// Narrows the search to the bins that hold the positions, passing sixteen bins at a time.
void narrow_search(RankSearch *search, const uint16 *bins, bool first)
{
    uint before[RANK_BINS / 16];
    uint sum = 0;
    for (uint v = 0; v < RANK_BINS / 16; v++) {
        before[v] = sum;
        sum += sum_of(bins[v]);
    }

    const RankSearch old = *search;
    for (int t = 0; t < 3; t++) {
        const uint from = first ? 0 : rank_owner(&old, old.prefix[t]) * RANK_QUARTER;
        uint rank = old.rank[t] + before[from / 16], v = 0;
        for (uint step = RANK_BINS / 32; step > 0; step /= 2)
            v += before[v + step] <= rank ? step : 0;
        uint bin = 16 * v;
        for (rank -= before[v]; rank >= ((const uint *)bins)[bin]; bin++)
            rank -= ((const uint *)bins)[bin];
        search->prefix[t] = rank_prefix_of(&old, old.prefix[t], bin, first);
        search->rank[t] = rank;
        search->size[t] = ((const uint *)bins)[bin];
    }
    search->shift = first ? old.shift : rank_next_shift(&old);
}

// The key at a position is the greatest one that has no more than that many below it.
uint select_among(uint *keys, uint size, uint rank)
{
    vstore16((uint16)0, 0, keys + size);
    uint16 found = 0;
    for (uint i = 0; i < size; i += 16) {
        const uint16 some = vload16(0, keys + i);
        uint16 below = 0;
        for (uint k = 0; k < size; k++)
            below = select(below, below + 1, keys[k] < some);
        found = max(found, some & as_uint16(below <= rank));
    }
    return greatest_of(found);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void percentile5(ROW_ARGUMENTS)
{
    const ulong first_row = (ulong)get_group_id(0) * rows_per_item;
    const uint ahead = min(stride * sizeof(Element), 1ul << 17);
    for (ulong r = first_row; r < min(first_row + rows_per_item, rows); r++) {
        __global const Element *row = src + r * stride + first;
        const uint2 bounds = bounds_of(row, columns);
        RankSearch search = rank_start(bounds.x, bounds.y, positions_in(columns));

        uint16 bins[RANK_BINS / 16];
        clear(bins);
        count_first((uint *)bins, &search, row, columns, ahead);
        narrow_search(&search, bins, true);
        while (rank_is_crowded(&search, RANK_FEW)) {
            clear(bins);
            FOR_EACH_WANTED(&search, row, columns, ((uint *)bins)[rank_next_bin(&search, key)]++)
            narrow_search(&search, bins, false);
        }

        uint found[3] = {search.prefix[0], search.prefix[1], search.prefix[2]};
        if (search.shift > 0) {
            uint keys[3][RANK_FEW + 16], sizes[3] = {0, 0, 0};
            FOR_EACH_WANTED(&search, row, columns,
                            const uint t = rank_owner(&search, key >> search.shift);
                            keys[t][sizes[t]++] = key)
            for (int t = 0; t < 3; t++)
                found[t] = select_among(keys[rank_owner(&search, search.prefix[t])], search.size[t],
                                        search.rank[t]);
        }
        write_five(dest + r, dest_stride, bounds.x, bounds.y, vload3(0, found));
    }
}

// Dimension 0 of the launch is the part, and dimension 1 the row.
__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void count_part(__global const Element *restrict src, __global uint *restrict state, ulong stride,
                ulong first, uint columns, uint part_size, uint pass)
{
    __global uint *shared_bins = state + get_group_id(1) * SPLIT_WORDS;
    const uint skipped = get_group_id(0) * part_size, count = min(part_size, columns - skipped);
    src += get_group_id(1) * stride + first + skipped;

    const RankSearch search = split_resume(shared_bins, columns, pass);
    uint16 vectors[RANK_BINS / 16];
    uint *bins = (uint *)vectors;
    clear(vectors);
    if (pass == 0) {
        count_first(bins, &search, src, count, 4096);
        const uint2 bounds = bounds_of(src, count);
        split_bound(shared_bins, bounds.x, bounds.y);
    } else {
        FOR_EACH_WANTED(&search, src, count, bins[rank_next_bin(&search, key)]++)
    }
    for (uint bin = 0; bin < RANK_BINS; bin++)
        if (bins[bin] > 0)
            atomic_add(shared_bins + bin, bins[bin]);
}

// One work-item for each row. It leaves the histogram empty for the next pass.
__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void narrow(__global uint *restrict state, __global float *restrict dest, uint columns,
            ulong dest_stride, uint pass)
{
    __global uint *shared_bins = state + get_group_id(0) * SPLIT_WORDS;
    uint16 bins[RANK_BINS / 16];
    for (uint v = 0; v < RANK_BINS / 16; v++) {
        bins[v] = vload16(v, shared_bins);
        vstore16((uint16)0, v, shared_bins);
    }
    RankSearch search = split_resume(shared_bins, columns, pass);
    narrow_search(&search, bins, pass == 0);
    split_suspend(shared_bins, search, dest + get_group_id(0), dest_stride);
}
#endif
