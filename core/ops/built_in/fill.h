#pragma once

#include <kernelpad/ops/built_in/built_in_template.h>
#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// Fill, compiled for one element type. Elements are only copied, so a type of your own needs no
/// definition in OpenCL C, and a device needs no support for float16 or float64.
///
/// Tuning values: GROUP and STORES on a GPU, RUN and STREAM on a CPU.
class FillTemplate : public BuiltInTemplate<ElementType> {
public:
    FillTemplate(const Context& context, ElementType type, const Tuner& tuner = {},
                 KernelStyle style = KernelStyle::Automatic);
};

/// Sets every element of the slot `data`, padding included, to one value: at first, zero bytes.
class Fill : public Operation {
public:
    Fill(const FillTemplate& fill, const Queue& queue, const Shape& shape);

    /// For the runs to come. Throws an Argument error unless T is the elements' type.
    template <ArrayElement T>
    void setValue(const T& value)
    {
        requireType(elementTypeOf<T>());
        setValueBytes(std::as_bytes(std::span(&value, 1)));
    }

    /// For a type that is known only at run time: the bytes of one element.
    void setValueBytes(std::span<const std::byte> value);

private:
    void requireType(const ElementType& type) const;
    void enqueue() override;

    Kernel kernel_;
    std::size_t groupSize_;
    std::size_t bytesPerGroup_;
    DeviceArray pattern_;
};

} // namespace kernelpad
