// One work-group, so that a barrier can separate clearing from counting. The edges are NumPy's, which
// takes doubles. Kernelpad's own kernel is far faster: many work-groups count in local memory.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

__kernel void histogram(__global const Element *src, __global uint *dest, ulong size, ulong bins,
                        double low, double high)
{
    for (ulong bin = get_local_id(0); bin < bins; bin += get_local_size(0))
        dest[bin] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);

    for (ulong i = get_local_id(0); i < size; i += get_local_size(0)) {
        const Edge x = src[i];
        ulong bin = 0, end = bins;
        while (end - bin > 1) {
            const ulong middle = (bin + end) / 2;
            if (x >= (Edge)(middle * ((high - low) / bins) + low))
                bin = middle;
            else
                end = middle;
        }
        if (x >= (Edge)low && x <= (Edge)high)
            atomic_inc(dest + bin);
    }
}
