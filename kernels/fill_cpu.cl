// Fill, for a CPU.
//
// The array is treated as plain bytes, so one kernel serves every element type. A work-item is a
// loop on one core, so each takes a long run of memory and writes it a cache line (64 bytes) at a
// time. A core reads each line before an ordinary store can change it. For a large array, streaming
// stores spare it that. On the few CPUs that stream slowly, it asks for each line well ahead instead.
//
//   RUN     cache lines written by each work-item
//   STREAM  whether to use streaming stores
//   PERIOD  lines in `pattern`, which holds the value repeated until it ends on a whole line

#include <kernelpad/stream.h>

#define LINES_AHEAD 48

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void fill(__global uint16 *restrict data, __global const uint16 *restrict pattern, ulong bytes)
{
    const ulong lines = bytes / 64;
    const ulong first = (ulong)get_global_id(0) * RUN;
    const ulong end = min(first + RUN, lines);

    if (bytes < STREAM_MIN_BYTES) {
        for (ulong i = first; i < end; i++)
            data[i] = pattern[i % PERIOD];
    } else if (STREAM) {
        for (ulong i = first; i < end; i++)
            STREAM_STORE(pattern[i % PERIOD], data + i);
    } else {
        for (ulong i = first; i < end; i++) {
            STREAM_PREFETCH(data + i + LINES_AHEAD);
            data[i] = pattern[i % PERIOD];
        }
    }

    // Up to 63 bytes are left after the last whole line.
    if (first == 0)
        for (ulong i = lines * 64; i < bytes; i++)
            ((__global uchar *)data)[i] = ((__global const uchar *)pattern)[i % (PERIOD * 64)];
}
