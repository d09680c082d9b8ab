// The peak rate of integer dot products: four pairs of bytes are multiplied, and added to a 32-bit
// sum. Many devices do that in one instruction, and quantised neural networks are built on it.
//
// As in bench_arithmetic.cl, each work-item runs several chains that don't depend on each other. A
// step takes its four bytes from the chain's own sum, so that no product can be worked out early.
//
//   FORM    how the product is written: WRITTEN_OUT, EXTENSION or PTX
//   CHAINS  vectors that each work-item works on
//   STEPS   steps of each chain in one round

#include <kernelpad/bench_vector.h>

#define WRITTEN_OUT 1
#define EXTENSION 2
#define PTX 3

Words add_dot(Words a, uint b, Words sum)
{
#if FORM == WRITTEN_OUT
    #pragma unroll
    for (int shift = 0; shift < 32; shift += 8)
        sum += (a >> shift & 255) * (b >> shift & 255);
    return sum;
#elif FORM == EXTENSION
    return dot_acc_sat_4x8packed_uu_uint(a, b, sum); // cl_khr_integer_dot_product
#else
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b)); // NVIDIA's own instruction
    return sum;
#endif
}

KERNEL dot_products(__global uint *sums, uint weights, uint rounds)
{
    Words x[CHAINS];
    #pragma unroll
    for (uint c = 0; c < CHAINS; c++)
        x[c] = scramble(1 + LANES + (c + (uint)get_global_id(0) % 4 * CHAINS) * WIDTH) >> 2;

    for (uint round = 0; round < rounds; round++) {
        #pragma unroll
        for (int s = 0; s < STEPS; s++) {
            #pragma unroll
            for (int c = 0; c < CHAINS; c++)
                x[c] = add_dot(x[c], weights, x[c]);
        }
    }

    Words sum = 0;
    #pragma unroll
    for (int c = 0; c < CHAINS; c++)
        sum += x[c];
    sums[get_global_id(0)] = sum_lanes(sum);
}
