#include <kernelpad/model/arrays/half.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace kernelpad {

Half::Half(double value) : bits(std::signbit(value) ? 0x8000 : 0)
{
    const double magnitude = std::abs(value);
    if (std::isnan(value)) {
        bits |= 0x7e00;
    } else if (magnitude >= 65520) {
        bits |= 0x7c00;
    } else if (magnitude > 0) {
        // The significand keeps its leading one, so rounding up carries into the exponent.
        const int exponent = std::max(std::ilogb(magnitude), -14);
        const auto significand = std::lrint(std::ldexp(magnitude, 10 - exponent));
        bits |= static_cast<std::uint16_t>(((exponent + 14) << 10) + significand);
    }
}

Half::operator float() const
{
    const std::uint32_t sign = (bits & 0x8000U) << 16;
    const std::uint32_t rest = (bits & 0x7fffU) << 13;
    if ((bits & 0x7c00) == 0x7c00)
        return std::bit_cast<float>(sign | rest | 0x7f800000U);
    return std::bit_cast<float>(sign | rest) * 0x1p112F; // the difference of the exponent biases
}

} // namespace kernelpad
