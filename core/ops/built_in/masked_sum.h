#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// What MaskedSum adds up, and what it is tuned for.
struct MaskedSumOptions {
    /// Sums the absolute values, which makes `dest` float32.
    bool amplitudes = false;
    /// The kind of shape to tune for; left empty, a square. Every shape works.
    Shape tunedFor = {};
};

/// MaskedSum, compiled for complex64 or float32. Throws an Argument error for another type.
///
/// Tuning values: GROUP, LOADS, LANES and WAVES on a GPU; ROWS, STRIP and WAVES on a CPU.
class MaskedSumTemplate : public BuiltInTemplate<DType> {
public:
    MaskedSumTemplate(const Context& context, const ElementType& type,
                      const MaskedSumOptions& options = {}, const Tuner& tuner = {},
                      KernelStyle style = KernelStyle::Automatic);

    DType resultType() const { return resultType_; }

private:
    DType resultType_;
};

/// `dest[c] = Σ mask[r] · src[r, c]`, where `mask` holds a float32 weight for each row. A weight of
/// zero doesn't hide a NaN or an infinity. Many rows add a slot `scratch`, which can be aliased.
/// `src` may have any padding.
class MaskedSum : public Operation {
public:
    /// `shape` is that of `src`. Throws an Argument error unless it has two axes.
    MaskedSum(const MaskedSumTemplate& sum, const Queue& queue, const Shape& shape);

private:
    /// How one launch divides its work.
    struct Pass {
        std::size_t items = 0;  ///< work-items across the columns
        std::size_t spread = 0; ///< the kernel's `lanes` or `strip`
    };

    void enqueue() override;

    Kernel sumKernel_;
    Kernel partsKernel_;
    Pass sumPass_;
    Pass partsPass_;
    std::size_t partRows_ = 0;
    std::size_t parts_ = 0;
};

} // namespace kernelpad
