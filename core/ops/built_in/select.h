#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/built_in/tiles.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// Which elements Select keeps, in OpenCL C.
struct SelectOptions {
    /// An expression of the element `x` that is true, or not zero, for those to keep.
    std::string keep = "x != 0";
    /// What it needs, such as functions, or the definition of a type of your own.
    std::string extraCode = {};
};

/// Select, compiled for one element type and test. Throws a BuildError, with places in the files
/// "keep" and "extra_code", if those don't compile; and a Device error for float16 or float64 on a
/// device without it.
///
/// Tuning values: as for ScanTemplate.
class SelectTemplate : public BuiltInTemplate<ElementType> {
public:
    SelectTemplate(const Context& context, ElementType type, const SelectOptions& options = {},
                   const Tuner& tuner = {}, KernelStyle style = KernelStyle::Automatic);
};

/// Copies the elements of the slot `src` that pass the test to the start of `dest`, in their order,
/// and leaves the rest of `dest` as it was. The one uint64 in `count` says how many they are. The
/// slot `scratch` can be aliased.
class Select : public Operation {
public:
    /// Throws an Argument error unless the shape has one axis.
    Select(const SelectTemplate& select, const Queue& queue, const Shape& shape);

private:
    void enqueue() override;

    Kernel kernel_;
    detail::Tiles tiles_;
};

} // namespace kernelpad
