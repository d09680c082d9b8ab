// The magnitudes of complex numbers: magnitude(re, im) for one, and magnitude16 for sixteen.
//
// hypot() is many times slower than a square root. But the squares of the plain formula overflow
// above 1e19 and vanish below 1e-19, so very large and very small numbers are first scaled by a
// power of two, which loses nothing. A NaN in either part gives NaN.
#pragma once

#include <kernelpad/wide_vectors.h>

#define DEFINE_MAGNITUDE(name, T)                                                                  \
    T name(T re, T im)                                                                             \
    {                                                                                              \
        const T size = fabs(re) + fabs(im);                                                        \
        const T scale = size > 0x1p50f ? (T)0x1p-90f : size < 0x1p-50f ? (T)0x1p90f : (T)1;        \
        const T back = size > 0x1p50f ? (T)0x1p90f : size < 0x1p-50f ? (T)0x1p-90f : (T)1;         \
        re *= scale;                                                                               \
        im *= scale;                                                                               \
        return sqrt(fma(re, re, im * im)) * back;                                                  \
    }

DEFINE_MAGNITUDE(magnitude, float)
DEFINE_MAGNITUDE(magnitude16, float16)
