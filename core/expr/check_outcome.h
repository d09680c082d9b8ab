#pragma once

#include <kernelpad/model/arrays/array.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kernelpad::expr {

/// One element that fails a check.
struct Mismatch {
    std::uint64_t index = 0; ///< flat
    std::string got;         ///< empty if the element was never written
    std::string want;
};

/// What a check has found. The counts are of elements.
struct CheckOutcome {
    /// False also when `where` selects no element of an array that has some.
    bool passed = false;
    DType dtype = DType::Float32; ///< whose rounding was allowed for
    std::uint64_t compared = 0;
    std::uint64_t mismatches = 0;
    /// Of the mismatches: those that no step wrote, and those whose bits hold a wrong value. An
    /// unwritten element is nearly always among both.
    std::uint64_t unwritten = 0;
    std::uint64_t differing = 0;
    std::uint64_t matchingNans = 0;
    /// Those that pass though they are off by more than half, as rounding can explain that much.
    std::uint64_t undecided = 0;
    /// An unwritten element that an expression has read, such as "ref[3]". That fails the check.
    std::string unwrittenRead;
    /// The Euclidean norm of got - want. Infinite if a NaN or an infinity doesn't match.
    double errorNorm = 0;
    /// The largest mismatch, as a multiple of what rounding can explain.
    double roundings = 0;
    std::optional<Mismatch> first;
    /// The one furthest outside its tolerance.
    std::optional<Mismatch> worst;
    /// If an array has mismatches: a bool array of its shape, which is true for each.
    std::optional<Array> failed;
    /// And then the expected values, unless the array's dtype can't hold them. Where `where` leaves
    /// an element out, it has the array's own.
    std::optional<Array> expected;
};

/// "1 of 1,000 elements differs: a[777] is -1, expected 0.53." For a check of a value, give its
/// expression as the name, and an empty shape.
std::string describeOutcome(const CheckOutcome& outcome, std::string_view name, const Shape& shape);

} // namespace kernelpad::expr
