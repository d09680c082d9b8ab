// The bandwidth of global memory.
//
// Each work-group takes a run of the array. On a GPU, neighbouring work-items touch neighbouring
// vectors, which the memory serves as one request. On a CPU the group is one work-item, which walks
// along a long run that the prefetcher can follow.
//
// One load at a time would leave the memory idle for most of its latency. So the kernels that read
// cut the array into DEPTH sections and load from all of them at once, which also gives a CPU's
// prefetcher several streams to work on. A tile is one such step: DEPTH vectors for each work-item.

#include <kernelpad/bench_vector.h>
#include <kernelpad/stream.h>

#define TILE (DEPTH * GROUP)

// A CPU gains from a streaming store only if that fills a cache line.
#if GROUP == 1 && WIDTH == 16
#define STORE STREAM_STORE
#else
#define STORE(value, address) (*(address) = (value))
#endif

// Keeps a CPU's compiler from using gather instructions, which are often slower than the memory.
#if GROUP == 1
#define LOAD_ONE(address) (*(volatile __global const uint *)(address))
#else
#define LOAD_ONE(address) (*(address))
#endif

// Gives `i` each of this work-item's places in the group's run.
#define FOR_EACH(i, tiles)                                                                 \
    for (uint i = get_group_id(0) * (tiles) * TILE + get_local_id(0), left = (tiles) * DEPTH; \
         left > 0; left--, i += GROUP)

// Goes round and round the first `count` vectors, a power of two. Each group starts `spacing` / 2^32
// of the way further round than the one before.
KERNEL sum_run(__global const Words *restrict data, __global uint *restrict sums, uint count,
               uint spacing, uint tiles)
{
    __local uint total;
    const uint section = count / DEPTH;
    uint first = mul_hi((uint)get_group_id(0) * spacing, count / TILE) * GROUP;
    Words parts[DEPTH] = {0};
    for (uint t = 0; t < tiles; t++) {
        __global const Words *mine = data + first + get_local_id(0);
        #pragma unroll
        for (int d = 0; d < DEPTH; d++)
            parts[d] += mine[d * section];
        first = (first + GROUP) & (section - 1);
    }

    #pragma unroll
    for (int d = 1; d < DEPTH; d++)
        parts[0] += parts[d];
    store_group_sum(sum_lanes(parts[0]), &total, sums);
}

KERNEL sum_strided(__global const uint *restrict data, __global uint *restrict sums, uint stride,
                   uint tiles)
{
    __local uint total;
    uint sum = 0;
    #pragma unroll DEPTH
    FOR_EACH(i, tiles)
        sum += LOAD_ONE(data + i * stride);
    store_group_sum(sum, &total, sums);
}

KERNEL write_run(__global Words *data, uint seed, uint tiles)
{
    FOR_EACH(i, tiles)
        STORE(scramble(i * WIDTH + LANES + seed), data + i);
}

KERNEL copy_run(__global const Words *restrict from, __global Words *restrict to, uint tiles)
{
    const uint section = get_global_size(0) * tiles;
    uint first = get_group_id(0) * tiles * GROUP + get_local_id(0);
    for (uint t = 0; t < tiles; t++, first += GROUP) {
        Words parts[DEPTH];
        #pragma unroll
        for (int d = 0; d < DEPTH; d++)
            parts[d] = from[first + d * section];
        #pragma unroll
        for (int d = 0; d < DEPTH; d++)
            STORE(parts[d], to + first + d * section);
    }
}

// The last two aren't timed.

// Data to sum. Each word is the difference of two random ones, so in a sum of every `stride`-th word
// all but the two ends cancel. The host thus knows the right sum without reading gigabytes.
KERNEL write_differences(__global Words *data, uint stride, uint tiles)
{
    FOR_EACH(i, tiles) {
        const Words index = i * WIDTH + LANES;
        STORE(scramble(index + stride) - scramble(index), data + i);
    }
}

// Counts the words that are what write_run stores.
KERNEL count_right(__global const Words *restrict data, __global uint *restrict counts, uint seed,
                   uint tiles)
{
    __local uint total;
    Words right = 0;
    FOR_EACH(i, tiles)
        right += data[i] == scramble(i * WIDTH + LANES + seed) ? (Words)1 : (Words)0;
    store_group_sum(sum_lanes(right), &total, counts);
}
