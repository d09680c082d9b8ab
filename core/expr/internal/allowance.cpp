#include <kernelpad/expr/internal/allowance.h>
#include <kernelpad/expr/internal/precision.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <cmath>

namespace kernelpad::expr {

Allowance::Allowance(DType dtype, const Tolerance& tolerance)
    : stated_(tolerance), usualRtol_(usualRtol(dtype)),
      smallest_(dtype == DType::Float16 ? 0x1p-24 : Precision::of(dtype).tiny),
      // The bound is that of float32, and a kernel may also round its terms to half.
      opaque_(tolerance.opaque || dtype == DType::Float16)
{
    for (const auto& [name, value] :
         {std::pair("rtol", tolerance.rtol), std::pair("atol", tolerance.atol)})
        if (value && (*value < 0 || !std::isfinite(*value)))
            throw inputError("The tolerance {} is {}, but it must be finite and not negative.",
                             name, formatValue(*value));
}

double Allowance::of(const Expected& expected, const Tolerance& stated) const
{
    if (!std::isfinite(expected.magnitude))
        return 0;
    const double rtol = stated.rtol.value_or(usualRtol_);
    const double size = std::max(expected.magnitude, expected.typical);
    const double rounding = usualRtol_ > 0 ? std::max(expected.rounding, smallest_) : 0;
    double allowed = 0;
    if (stated.atol)
        allowed = *stated.atol + rtol * expected.magnitude;
    else if (stated.rtol) // a stricter rtol than usual is stricter about cancellation too
        allowed = rtol * size + (rtol < usualRtol_ ? rounding * rtol / usualRtol_ : rounding);
    else // an opaque reference has errors of its own
        allowed = (opaque_ ? 2 * rtol * size : rtol * expected.magnitude) + rounding;
    return std::min(allowed, std::numeric_limits<double>::max());
}

double Allowance::ofRoundingAlone(const Expected& expected) const
{
    return usualRtol_ > 0 ? of(expected, {}) : expected.rounding;
}

} // namespace kernelpad::expr
