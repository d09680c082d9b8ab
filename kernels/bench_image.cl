// The bandwidth of reading a 2-D image, pixel by pixel, through a sampler.
//
// A GPU keeps an image in small blocks and reads it through its texture cache, so each work-group
// takes a narrow, tall tile. On a CPU an image is an ordinary array, and a tile is whole rows.
//
// Each word is the difference of two neighbours in a random sequence. So the words of a tile add up
// to the difference of its ends, and the host checks that without reading the image.
//
//   CHANNELS    1 or 4 floats in a pixel, or 0 for four bytes
//   TILE_WIDTH  a power of two
//   EACH        pixels that a work-item reads

#include <kernelpad/bench_vector.h>

#define TILE_HEIGHT (EACH * GROUP / TILE_WIDTH)

// Of a work-item's k-th pixel. `across` tiles lie side by side.
int2 place_of(uint k, uint across)
{
    const uint tile = get_group_id(0), pixel = k * GROUP + get_local_id(0);
    return (int2)(tile % across * TILE_WIDTH + pixel % TILE_WIDTH,
                  tile / across * TILE_HEIGHT + pixel / TILE_WIDTH);
}

uint difference(uint index)
{
    return scramble(index + 1) - scramble(index);
}

// From 1 to 2, with the low 23 bits of the word.
float as_pixel(uint word)
{
    return as_float(0x3f800000 | (word & 0x7fffff));
}

KERNEL write_pixels(__write_only image2d_t image, uint across)
{
    for (uint k = 0; k < EACH; k++) {
        const uint i = (get_group_id(0) * EACH + k) * GROUP + get_local_id(0);
#if CHANNELS == 0
        write_imageui(image, place_of(k, across), convert_uint4(as_uchar4(difference(i))));
#else
        const uint word = i * CHANNELS;
        write_imagef(image, place_of(k, across),
                     (float4)(as_pixel(difference(word)), as_pixel(difference(word + 1)),
                              as_pixel(difference(word + 2)), as_pixel(difference(word + 3))));
#endif
    }
}

__constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

KERNEL sum_pixels(__read_only image2d_t image, __global uint *sums, uint across)
{
    __local uint total;
    uint4 sum = 0;
    #pragma unroll 16
    for (uint k = 0; k < EACH; k++)
#if CHANNELS == 0
        sum += read_imageui(image, nearest, place_of(k, across));
    sum <<= (uint4)(0, 8, 16, 24);
#else
        sum += as_uint4(read_imagef(image, nearest, place_of(k, across)));
#endif
    store_group_sum(CHANNELS == 1 ? sum.x : sum.x + sum.y + sum.z + sum.w, &total, sums);
}
