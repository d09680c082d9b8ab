#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/built_in/column_range.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// Percentile5, compiled for float32 or complex64 and for rows of up to `maxColumns`. Rows of about
/// that length are the fastest. Throws an Argument error for another type, or past `columnLimit`.
///
/// Tuning values: RANK_BITS and RANK_FEW, with GROUP on a GPU and RUN on a CPU.
class Percentile5Template : public BuiltInTemplate<DType> {
public:
    static constexpr std::size_t columnLimit = 0xffff'ffff;

    Percentile5Template(const Context& context, const ElementType& type, std::size_t maxColumns,
                        const Tuner& tuner = {}, KernelStyle style = KernelStyle::Automatic);

    std::size_t maxColumns() const { return maxColumns_; }

private:
    std::size_t maxColumns_;
};

/// For each row of the slot `src`, with n columns, the values at the sorted positions 0, n − 1,
/// ⌊(n − 1) / 4⌋, ⌊3(n − 1) / 4⌋ and ⌊(n − 1) / 2⌋. `dest` is float32, of shape (5, rows). Complex
/// values count by their magnitudes, and NaN sorts last. A few long rows add a slot `scratch`,
/// which can be aliased. Either array may have any padding.
class Percentile5 : public Operation {
public:
    /// `shape` is that of `src`: rows and columns, or one row. Throws an Argument error for another
    /// shape or a range outside it, and for rows with no columns or more than the template's.
    Percentile5(const Percentile5Template& percentile, const Queue& queue, const Shape& shape,
                const ColumnRange& columns = {});

    /// With "columns", and with "kernel" for the one that suits the shape.
    OperationParameters parameters() const override;

private:
    void enqueue() override;
    void enqueueInParts(const DeviceArray& src, const DeviceArray& dest);

    Percentile5Template template_;
    detail::RowWindow window_;
    Kernel kernel_;
    std::optional<Kernel> narrow_; ///< for rows that are cut into parts
};

} // namespace kernelpad
