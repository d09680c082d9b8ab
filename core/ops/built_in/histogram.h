#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// Bins of equal width, with NumPy's edges: each holds its lower edge, and the last `high` too. The
/// default gives uint8 one bin for each value.
struct HistogramOptions {
    std::size_t bins = 256;
    double low = 0;
    double high = 256;
};

/// Histogram, compiled for an integer type, float32 or float64. Throws an Argument error for
/// another type or for bins that can't be made, and a Device error for float64 on a device without
/// it.
///
/// Tuning values: GROUP, LOADS and WAVES on a GPU; WAVES on a CPU. The search times bytes.
class HistogramTemplate : public BuiltInTemplate<DType> {
public:
    HistogramTemplate(const Context& context, const ElementType& type,
                      const HistogramOptions& options = {}, const Tuner& tuner = {},
                      KernelStyle style = KernelStyle::Automatic);

    const HistogramOptions& options() const { return options_; }

private:
    HistogramOptions options_;
};

/// Counts the elements of the slot `src` in each bin, into the uint32 of `dest`. NaNs and elements
/// outside the bins aren't counted. `src` may have any shape, but no padding.
class Histogram : public Operation {
public:
    /// `shape` is that of `src`. Throws an Argument error for 2³² elements or more.
    Histogram(const HistogramTemplate& histogram, const Queue& queue, const Shape& shape);

private:
    void enqueue() override;

    Kernel clear_;
    Kernel kernel_;
    NdRange range_;
};

} // namespace kernelpad
