// One work-group runs a bitonic sorting network, with a barrier after each round of exchanges.
// Kernelpad's own kernel is far faster: it is a radix sort on all of the device.
#if ORDER
#define ORDER_ARGUMENT __global uint *order,
#define TIE(i, j) (order[i] < order[j])
#else
#define ORDER_ARGUMENT
#define TIE(i, j) true
#endif

// NaN, the only value that differs from itself, comes last.
bool comes_before(Element a, Element b, int descending)
{
    return b != b ? a == a : descending ? a > b : a < b;
}

__kernel void sort(__global const Element *src, __global Element *dest, ORDER_ARGUMENT ulong size,
                   int descending)
{
    for (ulong i = get_local_id(0); i < size; i += get_local_size(0)) {
        dest[i] = src[i];
#if ORDER
        order[i] = i;
#endif
    }
    for (ulong run = 1; run < size; run *= 2) {
        for (ulong step = run; step > 0; step /= 2) {
            barrier(CLK_GLOBAL_MEM_FENCE);
            for (ulong i = get_local_id(0); i < size; i += get_local_size(0)) {
                const ulong j = i ^ (step == run ? 2 * run - 1 : step);
                if (j < i || j >= size)
                    continue;
                const Element a = dest[i], b = dest[j];
                if (comes_before(a, b, descending) || (!comes_before(b, a, descending) && TIE(i, j)))
                    continue;
                dest[i] = b;
                dest[j] = a;
#if ORDER
                const uint index = order[i];
                order[i] = order[j];
                order[j] = index;
#endif
            }
        }
    }
}
