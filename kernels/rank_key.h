// Keys: unsigned integers that sort as the floats that they stand for.
//
// The bits of a positive float already grow with its value. Setting the top bit puts those above
// the negative ones, whose bits are inverted since they grow the wrong way. Every NaN becomes the
// greatest key, so it sorts last; and -0 comes just before +0.
#pragma once

#include <kernelpad/wide_vectors.h>

#define RANK_LAST 0xffffffffu

// Quicker, but it spreads NaNs over both ends.
uint rank_key_of_number(float value)
{
    return as_uint(value) ^ ((uint)(as_int(value) >> 31) | 0x80000000u);
}

uint rank_key(float value)
{
    return value == value ? rank_key_of_number(value) : RANK_LAST;
}

uint16 rank_key16(float16 values)
{
    const uint16 flip = as_uint16(as_int16(values) >> 31) | 0x80000000u;
    return (as_uint16(values) ^ flip) | as_uint16(values != values);
}

float rank_value(uint key)
{
    return as_float(key >> 31 ? key ^ 0x80000000u : ~key);
}
