#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// Transpose, compiled for one element type. Elements are only moved, so a type of your own needs
/// no definition in OpenCL C, and a device needs no support for float16 or float64.
///
/// Tuning values: GROUP, SIDE and DOWN on a GPU; ROWS, COLUMNS and LINES on a CPU.
class TransposeTemplate : public BuiltInTemplate<ElementType> {
public:
    TransposeTemplate(const Context& context, ElementType type, const Tuner& tuner = {},
                      KernelStyle style = KernelStyle::Automatic);
};

/// `dest[c, r] = src[r, c]`, for two separate arrays. Either may have any padding, which is left
/// alone.
class Transpose : public Operation {
public:
    /// `shape` is that of `src`. Throws an Argument error unless it has two axes.
    Transpose(const TransposeTemplate& transpose, const Queue& queue, const Shape& shape);

private:
    void enqueue() override;

    Kernel kernel_;
    std::optional<Kernel> skewed_; ///< for rows that turn out not to be aligned
    Shape tile_; ///< what one work-group moves; empty where each work-item moves one word
};

} // namespace kernelpad
