// A 64-bit digest of a buffer, by which the autotuner knows an output that it has seen before.
//
// Each word is mixed with its position, so the sum of all changes if a word changes or two change
// places. A sum can be taken in any order: each work-item adds up a few words of its group's block,
// next to its neighbours' words, and the host adds up the work-items.

ulong mixed(ulong word, ulong position)
{
    ulong z = word + (position + 1) * 0x9E3779B97F4A7C15UL;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9UL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBUL;
    return z ^ z >> 31;
}

__kernel void digest(__global const ulong *words, ulong bytes, ulong block, __global ulong *sums)
{
    const ulong first = get_group_id(0) * block, end = min(first + block, bytes / 8);
    ulong sum = 0;
    for (ulong i = first + get_local_id(0); i < end; i += get_local_size(0))
        sum += mixed(words[i], i);
    if (get_global_id(0) == 0)
        for (ulong i = bytes / 8 * 8; i < bytes; i++)
            sum += mixed(((__global const uchar *)words)[i], i);
    sums[get_global_id(0)] = sum;
}
