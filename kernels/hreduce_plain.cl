// HReduce in its plainest form, which the autotuner and the benchmark check the others against.
//
// Each work-item reduces `run` neighbouring elements of a row, and the host repeats that on the
// results until one is left. It is slow on a GPU, as neighbouring work-items read far apart.
//
//   Element, hreduce_combine(a, b) and hreduce_identity() are defined ahead of this file

__kernel void hreduce(__global const Element *src, __global Element *dest, ulong stride,
                      ulong columns, uint run)
{
    const ulong runs = (columns + run - 1) / run;
    const ulong row = get_global_id(0) / runs, first = get_global_id(0) % runs * run;
    Element total = hreduce_identity();
    for (ulong column = first; column < min(first + run, columns); column++)
        total = hreduce_combine(total, src[row * stride + column]);
    dest[get_global_id(0)] = total;
}
