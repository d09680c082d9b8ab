#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/built_in/tiles.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// How a row is scanned, in OpenCL C. The default gives its running sums.
struct ScanOptions {
    /// An expression of an earlier element `a` and a later one `b`. It must be associative, and
    /// needn't be commutative.
    std::string combine = "a + b";
    /// What an exclusive scan starts with. Left empty, it is whichever of 0, 1, all bits set and
    /// the type's limits changes no other element.
    std::string identity = {};
    /// Whether each result leaves out its own element.
    bool exclusive = false;
    /// What the expressions need, such as functions, or the definition of a type of your own.
    std::string extraCode = {};
    /// A wider type in which integers are combined, and which `dest` then has.
    std::optional<DType> resultType = {};
};

/// Scan, compiled for one element type and expression. It throws as HReduceTemplate does.
///
/// Tuning values: GROUP, ITEMS and NVIDIA on a GPU; BLOCK on a CPU. The search times sums of
/// integers of the result's size, so there is none for elements of over 8 bytes.
class ScanTemplate : public BuiltInTemplate<ElementType> {
public:
    ScanTemplate(const Context& context, ElementType type, const ScanOptions& options = {},
                 const Tuner& tuner = {}, KernelStyle style = KernelStyle::Automatic);

    /// Of `dest`; `type()` is that of `src`.
    const ElementType& resultType() const { return resultType_; }
    /// As for HReduceTemplate.
    bool guessesIdentity() const { return guessesIdentity_; }

private:
    ElementType resultType_;
    bool guessesIdentity_;
};

/// Writes the running totals of the slot `src` along its last axis to `dest`. The slot `scratch`
/// can be aliased. The last axis of `src` and of `dest` may have any padding.
class Scan : public Operation {
public:
    /// Throws an Argument error for a shape with no axis.
    Scan(const ScanTemplate& scan, const Queue& queue, const Shape& shape);

private:
    void enqueue() override;

    ScanTemplate template_;
    Kernel kernel_;
    std::size_t rows_;
    detail::Tiles tiles_;
    bool hasRun_ = false;
};

} // namespace kernelpad
