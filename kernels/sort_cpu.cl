// Sort, for a CPU: a radix sort, one byte at a time from the lowest.
//
// Each pass moves the elements into the order of one digit, and keeps equal digits in the order that
// they had. A work-item is a loop on one core, and takes one long part of the array. First all count
// their digits. Then each knows where its elements of each digit go: after all smaller digits, and
// after the same digit in earlier parts.
//
// Writing to 256 places by turns would overwhelm the caches. So each digit collects a cache line of
// elements first, which is then streamed out whole.
//
//   LINES  cache lines that a digit collects
//   ORDER  1 to give each element's index in the source too
//   See sort_key.h for the others.

#include <kernelpad/sort_key.h>
#include <kernelpad/stream.h>
#include <kernelpad/wide_vectors.h>

#define HELD (LINES * 64 / sizeof(Bits))

ulong start_of_part(ulong part, uint size)
{
    return part * size / get_global_size(0);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void count_part(__global const Bits *restrict src, __global uint *restrict scratch, uint size, uint pass)
{
    // With several sets of counters, equal neighbours don't wait for each other.
    uint counts[4][DIGITS] = {{0}};
    const ulong first = start_of_part(get_global_id(0), size), end = start_of_part(get_global_id(0) + 1, size);
    ulong i = first;
    for (; i + 16 <= end; i += 16) {
        STREAM_PREFETCH(src + i + 512);
#pragma unroll
        for (uint j = 0; j < 16; j++)
            counts[j % 4][sort_digit(src[i + j], pass)]++;
    }
    for (; i < end; i++)
        counts[0][sort_digit(src[i], pass)]++;
    for (uint digit = 0; digit < DIGITS; digit++)
        scratch[get_global_id(0) * DIGITS + digit] =
            counts[0][digit] + counts[1][digit] + counts[2][digit] + counts[3][digit];
}

// The elements that wait for each digit. One whose place in `dest` is p waits at p % HELD.
typedef struct {
    Bits elements[DIGITS][HELD];
    uint indices[ORDER ? DIGITS : 1][HELD];
} Held;

// Writes out what a digit holds, up to the place `end`. Its run starts at `first`, which may be in the
// middle of a line.
__attribute__((noinline))
void flush(__local const Held *held, uint digit, uint first, uint end, __global Bits *dest,
           __global uint *order, bool large)
{
    const uint start = max(first, (uint)((end - 1) / HELD * HELD));
    if (end - start == HELD && large) {
#pragma unroll
        for (uint line = 0; line < LINES; line++)
            STREAM_STORE(vload16(line, (__local const uint *)held->elements[digit]),
                         (__global uint16 *)(dest + start) + line);
    } else {
        STREAM_COPY(Bits, dest + start, held->elements[digit] + start % HELD, end - start, false);
    }
    if (ORDER)
        STREAM_COPY(uint, order + start, held->indices[digit] + start % HELD, end - start, large);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void sort_pass(__global const Bits *restrict src, __global Bits *restrict dest,
               __global const uint *restrict scratch, uint size, uint pass ORDER_ARGUMENTS)
{
#if !ORDER
    __global uint *src_order = 0, *dest_order = 0;
#endif
    __local Held held __attribute__((aligned(64)));
    const uint part = get_global_id(0);
    const bool large = (ulong)size * sizeof(Bits) >= STREAM_MIN_BYTES;

    uint starts[DIGITS], next[DIGITS];
    for (uint digit = 0, place = 0; digit < DIGITS; digit++) {
        for (uint each = 0; each < get_global_size(0); each++) {
            if (each == part)
                starts[digit] = next[digit] = place;
            place += scratch[each * DIGITS + digit];
        }
    }

    for (ulong i = start_of_part(part, size), end = start_of_part(part + 1, size); i < end; i++) {
        STREAM_PREFETCH(src + i + 512);
        const Bits element = src[i];
        const uint digit = sort_digit(element, pass), place = next[digit]++;
        held.elements[digit][place % HELD] = element;
        if (ORDER)
            held.indices[digit][place % HELD] = pass > 0 ? src_order[i] : i;
        if (place % HELD == HELD - 1)
            flush(&held, digit, starts[digit], place + 1, dest, dest_order, large);
    }

    for (uint digit = 0; digit < DIGITS; digit++)
        if (next[digit] % HELD != 0)
            flush(&held, digit, starts[digit], next[digit], dest, dest_order, large);
}
