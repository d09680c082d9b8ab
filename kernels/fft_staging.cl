// Copies for the Fourier transforms that VkFFT can't do directly, such as those with an axis of
// length 1 and real ones of a long odd length. `pack` makes a complex array without padding, VkFFT
// transforms that in place, and `unpack` writes the part of it that was asked for.
//
// Each work-item moves one element. A ulong4 holds a batch and three axes, the fastest in .x.
//
//   REAL                 float or double
//   REAL_SRC, REAL_DEST  whether that side is real; the other then holds n / 2 + 1 bins of each row

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

static ulong4 position_of(ulong i, ulong4 shape)
{
    return (ulong4)(i % shape.x, i / shape.x % shape.y, i / shape.x / shape.y % shape.z,
                    i / shape.x / shape.y / shape.z);
}

static ulong index_of(ulong4 at, ulong4 padded, ulong first_batch)
{
    return (((first_batch + at.w) * padded.z + at.z) * padded.y + at.y) * padded.x + at.x;
}

__kernel void pack(__global REAL *packed, __global const REAL *src, ulong4 shape, ulong4 padded,
                   ulong first_batch)
{
    const ulong i = get_global_id(0);
    ulong4 at = position_of(i, shape);
    if (at.w >= shape.w)
        return;

    // The bins that a real signal's spectrum leaves out are the conjugates of their mirror images.
    const bool mirrored = at.x > (REAL_DEST ? shape.x / 2 : shape.x);
    if (mirrored)
        at.xyz = (shape.xyz - at.xyz) % shape.xyz;
    const ulong from = index_of(at, padded, first_batch);
    packed[2 * i] = src[REAL_SRC ? from : 2 * from];
    packed[2 * i + 1] = REAL_SRC ? 0 : mirrored ? -src[2 * from + 1] : src[2 * from + 1];
}

__kernel void unpack(__global REAL *dest, __global const REAL *packed, ulong4 shape, ulong4 padded,
                     ulong first_batch)
{
    const ulong i = get_global_id(0);
    const ulong4 at = position_of(i, shape);
    if (at.w >= shape.w || at.x > (REAL_SRC ? shape.x / 2 : shape.x))
        return;

    const ulong to = index_of(at, padded, first_batch);
    dest[REAL_DEST ? to : 2 * to] = packed[2 * i];
    if (!REAL_DEST)
        dest[2 * to + 1] = packed[2 * i + 1];
}
