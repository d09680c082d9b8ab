#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

struct MatMulOptions {
    /// Whether that matrix is stored the other way round: `a` as (k, m), or `b` as (n, k).
    bool transposeA = false;
    bool transposeB = false;
    /// The kind of shape of `dest` to tune for; left empty, a large one. Every shape works.
    Shape tunedFor = {};
};

/// MatMul, compiled for float32 or float64. Throws an Argument error for another type, and a Device
/// error for float64 on a device without it.
///
/// Tuning values: TILE_M, TILE_N, TILE_K, ITEM_M and ITEM_N on a GPU; ROWS, BLOCK and DEPTH on a
/// CPU.
class MatMulTemplate : public BuiltInTemplate<DType> {
public:
    MatMulTemplate(const Context& context, const ElementType& type,
                   const MatMulOptions& options = {}, const Tuner& tuner = {},
                   KernelStyle style = KernelStyle::Automatic);

    const MatMulOptions& options() const { return options_; }

private:
    MatMulOptions options_;
};

/// `dest[i, j] = Σ a[i, l] · b[l, j]`. The rows of all three slots may have any padding.
class MatMul : public Operation {
public:
    /// The shapes are those of the slots `a` and `b`. Throws an Argument error unless they are
    /// matrices that can be multiplied.
    MatMul(const MatMulTemplate& product, const Queue& queue, const Shape& a, const Shape& b);

private:
    void enqueue() override;

    Kernel kernel_;
    NdRange range_;
    std::size_t depth_ = 0;
};

} // namespace kernelpad
