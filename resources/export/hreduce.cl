// One work-item for each row. It combines runs of equal length, as a tree would, so that a long
// sum of floats stays accurate. Kernelpad's own kernel is faster: it shares a row among many.
__kernel void hreduce(__global const SourceElement *src, __global Element *dest, ulong columns,
                      ulong first, ulong end)
{
    __global const SourceElement *row = src + get_global_id(0) * columns;
    Element runs[64]; // one for each bit that is set in the number of elements so far
    int count = 0;
    for (ulong column = first; column < end; column++) {
        Element run = row[column];
        for (ulong bits = column - first; bits & 1; bits >>= 1)
            run = combine_two(runs[--count], run);
        runs[count++] = run;
    }
    Element result = start_value();
    while (count > 0)
        result = combine_two(runs[--count], result);
    dest[get_global_id(0)] = result;
}
