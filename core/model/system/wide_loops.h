#pragma once

/// Before a function with a simple loop over many numbers: compiles it for each width of vectors,
/// and has the processor's own chosen when the program starts. A layer that uses it must turn
/// contraction off, or the results would differ between processors.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define KERNELPAD_WIDE_LOOP __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define KERNELPAD_WIDE_LOOP
#endif
