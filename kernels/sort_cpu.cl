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
//   ORDER  1 to give each element's first index too
//   See sort_key.h for the others.

#include <kernelpad/sort_key.h>
#include <kernelpad/stream.h>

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
    for (; i + 4 <= end; i += 4) {
#pragma unroll
        for (uint set = 0; set < 4; set++)
            counts[set][sort_digit(src[i + set], pass)]++;
    }
    for (; i < end; i++)
        counts[0][sort_digit(src[i], pass)]++;
    for (uint digit = 0; digit < DIGITS; digit++)
        scratch[get_global_id(0) * DIGITS + digit] =
            counts[0][digit] + counts[1][digit] + counts[2][digit] + counts[3][digit];
}

// Writes out what a digit holds, up to the place `end`. Its first line may start before its own run.
#define FLUSH(T, to, held, digit, end)                                                             \
    do {                                                                                           \
        const uint start = max(starts[digit], (uint)((end - 1) / HELD * HELD));                    \
        if (end - start == HELD)                                                                   \
            STREAM_COPY(T, to + start, held[digit], HELD, large);                                  \
        else                                                                                       \
            STREAM_COPY(T, to + start, held[digit] + start % HELD, end - start, false);            \
    } while (0)

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void sort_pass(__global const Bits *restrict src, __global Bits *restrict dest,
               __global const uint *restrict scratch, uint size, uint pass ORDER_ARGUMENTS)
{
    __local Bits elements[DIGITS][HELD];
#if ORDER
    __local uint indices[DIGITS][HELD];
#endif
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

    for (ulong i = start_of_part(part, size), last = start_of_part(part + 1, size); i < last; i++) {
        const Bits element = src[i];
        const uint digit = sort_digit(element, pass), place = next[digit]++, end = place + 1;
        elements[digit][place % HELD] = element;
#if ORDER
        indices[digit][place % HELD] = pass > 0 ? src_order[i] : i;
        if (end % HELD == 0)
            FLUSH(uint, dest_order, indices, digit, end);
#endif
        if (end % HELD == 0)
            FLUSH(Bits, dest, elements, digit, end);
    }

    for (uint digit = 0; digit < DIGITS; digit++) {
        const uint end = next[digit];
        if (end % HELD != 0) {
            FLUSH(Bits, dest, elements, digit, end);
#if ORDER
            FLUSH(uint, dest_order, indices, digit, end);
#endif
        }
    }
}
