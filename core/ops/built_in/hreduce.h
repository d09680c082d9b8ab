#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/built_in/column_range.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// How a row is reduced, in OpenCL C. The default is its sum.
struct HReduceOptions {
    /// An expression of the elements `a` and `b`. It must be commutative and associative, as they
    /// are combined in any order.
    std::string combine = "a + b";
    /// The element that changes no other when it is combined with it, and the result of no columns.
    /// Left empty, it is whichever of 0, 1, all bits set and the type's limits does that.
    std::string identity = {};
    /// What those two need, such as functions, or the definition of a type of your own.
    std::string extraCode = {};
    /// The kind of shape to tune for; left empty, a square. Every shape works.
    Shape tunedFor = {};
    /// A wider type in which integers are combined, and which `dest` then has.
    std::optional<DType> resultType = {};
};

/// HReduce, compiled for one element type and expression. Throws a BuildError, with places in the
/// files "combine", "identity" and "extra_code", if those don't compile; and a Device error for
/// float16 or float64 on a device without it.
///
/// Tuning values: GROUP, LOADS and WAVES on a GPU; WIDTH and RUN on a CPU. There is no
/// search for float16, a type of your own or a wider result, whose results it couldn't judge.
class HReduceTemplate : public BuiltInTemplate<ElementType> {
public:
    HReduceTemplate(const Context& context, ElementType type, const HReduceOptions& options = {},
                    const Tuner& tuner = {}, KernelStyle style = KernelStyle::Automatic);

    /// Of `dest`; `type()` is that of `src`.
    const ElementType& resultType() const { return resultType_; }
    /// Whether the identity is found by trial. If so, an operation's first run waits for a test
    /// kernel, and throws if no identity fits.
    bool guessesIdentity() const { return guessesIdentity_; }

private:
    ElementType resultType_;
    bool guessesIdentity_;
};

/// Reduces each row of the slot `src` to one element of `dest`. Long rows add a slot `scratch`,
/// which can be aliased. `src` may have any padding.
class HReduce : public Operation {
public:
    /// `shape` is that of `src`: rows and columns, or one row. Throws an Argument error for another
    /// shape, or a range outside it.
    HReduce(const HReduceTemplate& reduce, const Queue& queue, const Shape& shape,
            const ColumnRange& columns = {});

    /// With "columns".
    OperationParameters parameters() const override;

private:
    void enqueue() override;
    void reduce(const DeviceArray& src, const DeviceArray& dest, std::size_t first,
                std::size_t columns, std::size_t partSize);

    HReduceTemplate template_;
    Kernel kernel_;
    std::optional<Kernel> partsKernel_; ///< for a wider result, whose parts `kernel_` can't read
    detail::RowWindow window_;
    std::size_t partSize_;
    bool hasRun_ = false;
};

} // namespace kernelpad
