#pragma once

#include <cstdint>

namespace kernelpad {

/// An IEEE 754 binary16 number: OpenCL's `half` and NumPy's float16. It has no arithmetic, so
/// convert it to a float to compute.
struct Half {
    std::uint16_t bits;

    Half() = default;
    /// Rounds to the nearest value, ties to even; beyond 65504 that is infinity.
    explicit Half(double value);
    explicit operator float() const;
    explicit operator double() const { return static_cast<float>(*this); }
    bool operator==(const Half&) const = default;
};

} // namespace kernelpad
