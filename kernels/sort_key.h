// What the kernels of Sort share: the digits of an element.
//
// Elements are moved as plain bits. Their key is an unsigned number that grows in the wanted order,
// and its bytes are the digits. As in NumPy, -0 equals +0, and every NaN comes last.
//
//   Bits        uint or ulong
//   SIGNED      1 for signed integers
//   FLOATING    1 for floats
//   DESCENDING  1 for the greatest first
#pragma once

#define DIGITS 256
#define PASSES sizeof(Bits)
#define SIGN_BIT ((Bits)1 << (8 * sizeof(Bits) - 1))
#define INFINITY_BITS (Bits)(sizeof(Bits) == 4 ? 0x7f800000ul : 0x7ff0000000000000ul)

Bits sort_key(Bits bits)
{
    const Bits magnitude = bits & ~SIGN_BIT;
    const Bits key = !FLOATING        ? bits ^ (SIGNED ? SIGN_BIT : 0)
                     : bits & SIGN_BIT ? SIGN_BIT - magnitude
                                       : SIGN_BIT + magnitude;
    return FLOATING && magnitude > INFINITY_BITS ? ~(Bits)0 : DESCENDING ? ~key : key;
}

// An element whose key is the greatest.
#define LAST_BITS (FLOATING ? ~(Bits)0 : (SIGNED ? SIGN_BIT : 0) ^ (DESCENDING ? 0 : ~(Bits)0))

// Pass 0 sorts by the lowest.
uint sort_digit(Bits bits, uint pass)
{
    return (uint)(sort_key(bits) >> (8 * pass)) % DIGITS;
}

// With ORDER, each element takes along the index that it had at first. Pass 0 makes those up.
#if ORDER
#define ORDER_ARGUMENTS , __global const uint *restrict src_order, __global uint *restrict dest_order
#else
#define ORDER_ARGUMENTS
#endif
