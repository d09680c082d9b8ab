#pragma once

#include <kernelpad/expr/internal/column.h>

namespace kernelpad::expr {

/// How far each lane of a result is from its expected value.
struct Distances {
    /// |got - want|. A NaN or an infinity is at 0 from its like and infinitely far from all else.
    Reals differences;
    /// |want|, which may not be finite.
    Reals magnitudes;
};

/// |x| for each lane.
Reals magnitudesOf(const Column& column);

/// The nearest values that a float type holds. An integer type leaves them as they are.
Column roundedTo(DType dtype, Column column);

/// Two integers that differ are never at distance 0, however large they are.
Distances measure(Column got, Column want);

} // namespace kernelpad::expr
