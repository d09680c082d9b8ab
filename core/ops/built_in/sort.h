#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

struct SortOptions {
    bool descending = false;
    /// Adds the slot `order`: for each element of `dest`, its index in `src` as a uint32.
    bool order = false;
};

/// Sort, compiled for integers or floats of 32 or 64 bits. Throws an Argument error for another
/// type. It only moves bits, so float64 works on any device.
///
/// Tuning values: GROUP, ITEMS, AHEAD and NVIDIA on a GPU; LINES and WAVES on a CPU.
class SortTemplate : public BuiltInTemplate<DType> {
public:
    SortTemplate(const Context& context, const ElementType& type, const SortOptions& options = {},
                 const Tuner& tuner = {}, KernelStyle style = KernelStyle::Automatic);

    const SortOptions& options() const { return options_; }

private:
    SortOptions options_;
};

/// Writes the elements of the slot `src` to `dest` in order. Equal ones keep the order that they
/// had, -0 equals 0, and NaNs come last in both directions. The slots `scratch`, `spare` and
/// `spare_order` can be aliased; the last two are as large as `dest` and `order`.
class Sort : public Operation {
public:
    static constexpr std::size_t mostElements = (std::size_t{1} << 32) - (1 << 17);

    /// Throws an Argument error unless the shape has one axis, of at most `mostElements`.
    Sort(const SortTemplate& sort, const Queue& queue, const Shape& shape);

private:
    void enqueue() override;
    /// Leaves in the scratch memory what the pass needs to place its elements.
    void preparePass(const Buffer& src, std::size_t pass);

    SortTemplate template_;
    std::map<std::string, Kernel> kernels_;
    std::size_t size_;
    std::size_t group_ = 1;
    std::size_t tiles_ = 0; ///< or parts, on a CPU
};

} // namespace kernelpad
