// One work-item for each element. Kernelpad's own kernel is faster: it moves whole tiles.
__kernel void transpose(__global const Element *src, __global Element *dest)
{
    size_t column = get_global_id(0), columns = get_global_size(0);
    size_t row = get_global_id(1), rows = get_global_size(1);
    dest[column * rows + row] = src[row * columns + column];
}
