#pragma once

#include <kernelpad/model/arrays/array.h>
#include <kernelpad/model/source/signature.h>

namespace kernelpad {

/// What an output holds before the steps: a particular NaN, or four bytes that no kernel is likely
/// to compute. An element that still holds it afterwards was never written.
class Poison {
public:
    /// Integer outputs with different numbers get different bytes. Two kernels that both add to
    /// their outputs then don't seem to agree.
    explicit Poison(DType dtype, std::size_t number = 0);
    /// Another pattern, which is no NaN. A result that changes with it has come from the poison.
    Poison alternative() const;

    /// Repeats to fill an array; its length is 2, 4 or 8.
    std::span<const std::byte> pattern() const { return pattern_; }
    Array filled(const Shape& shape) const;

    /// The array with zeros for the poison in the padding of `type`, which no kernel has to write.
    Array withoutPadding(const Array& array, const TypeLayout& type) const;

    // These two give a bool array that is true for the elements found, or nothing if there are
    // none.

    /// The elements that hold the pattern. An integer may do so by chance, and on a GPU a NaN
    /// loses its pattern in arithmetic.
    std::optional<Array> find(const Array& array) const;
    /// Exactly those that hold the pattern or a NaN because of the poison. `again` is the same
    /// array after a run with the alternative.
    std::optional<Array> confirm(const Array& array, const Array& again) const;

private:
    bool isAt(const Array& array, std::size_t index) const;

    DType dtype_;
    std::vector<std::byte> pattern_;
};

} // namespace kernelpad
