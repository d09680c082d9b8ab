#pragma once

#include <kernelpad/model/arrays/dtype.h>

namespace kernelpad::expr {

/// The floating-point arithmetic in which a kernel is taken to compute.
struct Precision {
    double unit;    ///< the largest relative error of one rounding
    double tiny;    ///< a result below this may be flushed to zero
    double largest; ///< a result above this is infinite

    /// Kernels compute float16 values in float32, as few devices have half arithmetic.
    static Precision of(DType dtype)
    {
        if (dtype == DType::Float64 || dtype == DType::Complex128)
            return {0x1p-53, 0x1p-1070, 0x1.fffffffffffffp1023};
        return {0x1p-24, 0x1p-126, 0x1.fffffep127};
    }
};

} // namespace kernelpad::expr
