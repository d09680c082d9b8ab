// For a kernel with vectors wider than the CPU's registers, such as float16 without AVX-512.
//
// Clang warns at every call that passes one, as code compiled for another CPU would expect it in
// another place. A driver compiles all of a program for the same CPU, so that can't happen.
#pragma once

#if defined(__clang__) && defined(__x86_64__)
#pragma clang diagnostic ignored "-Wpsabi"
#endif
