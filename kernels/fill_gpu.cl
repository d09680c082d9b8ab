// Fill, for a GPU.
//
// The array is treated as plain bytes, so one kernel serves every element type. Each work-item
// writes 16 bytes at a time, the widest store a GPU has, and neighbouring work-items write
// neighbouring addresses, so the hardware merges their stores into whole cache lines.
//
//   GROUP   work-items in a work-group
//   STORES  stores by each work-item
//   PERIOD  vectors in `pattern`, which holds the value repeated until it ends on a whole vector

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void fill(__global uint4 *restrict data, __global const uint4 *restrict pattern, ulong bytes)
{
    const ulong vectors = bytes / 16;
    const ulong first = (ulong)get_group_id(0) * (GROUP * STORES) + get_local_id(0);

#pragma unroll
    for (int k = 0; k < STORES; k++) {
        const ulong i = first + k * GROUP;
        if (i < vectors)
            data[i] = pattern[i % PERIOD];
    }

    // Up to 15 bytes are left after the last whole vector.
    if (first == 0)
        for (ulong i = vectors * 16; i < bytes; i++)
            ((__global uchar *)data)[i] = ((__global const uchar *)pattern)[i % (PERIOD * 16)];
}
