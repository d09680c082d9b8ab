#pragma once

#include <kernelpad/model/shape.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelpad::expr {

inline constexpr std::size_t maxMismatchIndices = 10'000;

struct Mismatch {
    std::uint64_t index = 0; ///< flat
    std::string got;
    std::string want;

    bool operator==(const Mismatch&) const = default;
};

struct CheckOutcome {
    /// False also when `where` selects no element of an array that has some.
    bool passed = false;
    std::uint64_t compared = 0;
    std::uint64_t mismatches = 0;
    /// The Euclidean norm of got - want. Infinite if a NaN or an infinity doesn't match.
    double errorNorm = 0;
    double rtol = 0;
    double atol = 0;
    std::optional<Mismatch> first;
    /// The one furthest outside its tolerance.
    std::optional<Mismatch> worst;
    /// Flat and ascending. Past maxMismatchIndices, a sample from the whole array that includes
    /// the first and the worst.
    std::vector<std::uint64_t> mismatchIndices;

    bool operator==(const CheckOutcome&) const = default;
};

/// "1 of 1,000 elements differs: a[777] is -1, expected 0.53." For a check of a value, give its
/// expression as the name, and an empty shape.
std::string describeOutcome(const CheckOutcome& outcome, std::string_view name, const Shape& shape);

} // namespace kernelpad::expr
