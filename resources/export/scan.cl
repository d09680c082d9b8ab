// One work-item for each row. It totals blocks apart, so that a long sum of floats stays accurate.
// Kernelpad's own kernel is far faster: it shares a row among many.
__kernel void scan(__global const SourceElement *src, __global Element *dest, ulong columns,
                   int exclusive)
{
    src += get_global_id(0) * columns;
    dest += get_global_id(0) * columns;
    for (ulong first = 0; first < columns; first += 1024) {
        Element block = start_value();
        for (ulong i = first; i < min(first + 1024, columns); i++) {
            const Element x = exclusive && i == 0 ? start_value() : src[i - exclusive];
            block = i == first ? x : combine_two(block, x);
            dest[i] = first == 0 ? block : combine_two(dest[first - 1], block);
        }
    }
}
