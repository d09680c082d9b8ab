// HReduce, for a GPU: dest[row] = src[row, 0] combined with src[row, 1], and so on.
//
// A team of `lanes` neighbouring work-items reads one row, 16 bytes each at a time, so that their
// loads merge into whole cache lines. Each work-item issues several loads before it uses the first,
// which keeps the memory busy, and reduces what it read by itself. Only then does the team combine
// its values in local memory.
//
// The host fits the teams to the shape. Short rows get small teams, many to a work-group. A few
// long rows would leave most of the GPU idle, so those are cut into parts (dimension 1 of the
// launch), and a second launch reduces each row's partial results.
//
//   GROUP    work-items in a work-group
//   LOADS    loads that a work-item has under way at once
//   PACK     elements in 16 bytes, or 1 if they don't fit evenly
//   SourceElement, the result's type Element, hreduce_combine(a, b) and hreduce_identity() are
//   defined ahead of this file

#include <kernelpad/reduce.h>

DEFINE_GROUP_REDUCE(hreduce_group, Element, hreduce_combine)

#if PACK > 1
typedef uint4 HReducePack;
#else
typedef SourceElement HReducePack;
#endif

// The union stays inside this function, as rusticl 25 miscompiles one that is passed around.
Element hreduce_pack(Element total, HReducePack pack)
{
    const union { HReducePack whole; SourceElement elements[PACK]; } parts = {pack};
#pragma unroll
    for (int i = 0; i < PACK; i++)
        total = hreduce_combine(total, parts.elements[i]);
    return total;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void hreduce(__global const SourceElement *restrict src, __global Element *restrict dest,
             ulong rows, ulong stride, ulong first, ulong columns, uint part_size, uint lanes)
{
    __local Element scratch[GROUP];
    const uint item = get_local_id(0);
    const uint lane = item & (lanes - 1); // `lanes` is a power of two
    const ulong row = ((ulong)get_group_id(0) * GROUP + item) >> popcount(lanes - 1);
    const ulong skipped = (ulong)get_group_id(1) * part_size;

    Element total = hreduce_identity();
    if (row < rows) {
        // A wide load must be aligned, so a few elements at each end are read one by one.
        const ulong start = row * stride + first + skipped;
        const uint count = min((ulong)part_size, columns - skipped);
        const uint head = min(count, (uint)(-start % PACK));
        const uint packs = (count - head) / PACK;
        __global const HReducePack *body = (__global const HReducePack *)(src + start + head);

        uint i = lane;
        for (; i + (LOADS - 1) * lanes < packs; i += LOADS * lanes) {
            HReducePack loaded[LOADS];
#pragma unroll
            for (int k = 0; k < LOADS; k++)
                loaded[k] = body[i + k * lanes];
#pragma unroll
            for (int k = 0; k < LOADS; k++)
                total = hreduce_pack(total, loaded[k]);
        }
#pragma unroll 1
        for (; i < packs; i += lanes)
            total = hreduce_pack(total, body[i]);
#pragma unroll 1
        for (i = lane; i < count - packs * PACK; i += lanes)
            total = hreduce_combine(total, src[start + (i < head ? i : i + packs * PACK)]);
    }

    total = hreduce_group_team(total, scratch + item, lane, lanes, 1);
    if (lane == 0 && row < rows)
        dest[row * get_num_groups(1) + get_group_id(1)] = total;
}
