#pragma once

// The built-in operations, in the order in which users see them. Each layer that has a function for
// every operation declares and lists those functions through this macro.

#define KERNELPAD_FOR_EACH_OPERATION(DO)                                                           \
    DO(Fill)                                                                                       \
    DO(Transpose)                                                                                  \
    DO(HReduce)                                                                                    \
    DO(MaskedSum) DO(Percentile5) DO(Fft) DO(Scan) DO(Select) DO(Histogram) DO(Sort) DO(MatMul)
