#pragma once

#include <kernelpad/expr/check.h>

namespace kernelpad::expr {

/// What is known of one expected value.
struct Expected {
    double magnitude = 0;
    double typical = 0;  ///< the typicalSize of the values around it
    double rounding = 0; ///< the error that rounding can cause in its expression
};

/// How far one element of a result may be from the expected value. It never shrinks when `typical`
/// or `rounding` grows, so an element that passes without them needs neither.
class Allowance {
public:
    /// Throws an Input error for a tolerance that is negative or not finite.
    Allowance(DType dtype, const Tolerance& tolerance);

    double of(const Expected& expected) const { return of(expected, stated_); }
    /// What it would be if no tolerance were stated, and integers were computed from floats.
    double ofRoundingAlone(const Expected& expected) const;
    bool usesTypicalSize() const { return opaque_ || (stated_.rtol && !stated_.atol); }

private:
    double of(const Expected& expected, const Tolerance& stated) const;

    Tolerance stated_;
    double usualRtol_;
    double smallest_; ///< a difference that the dtype can't tell from none
    bool opaque_;
};

} // namespace kernelpad::expr
