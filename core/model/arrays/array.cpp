#include <kernelpad/model/arrays/array.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/system/memory.h>

#include <fmt/core.h>

namespace kernelpad {

Array::Array(DType dtype, Shape shape, std::shared_ptr<const std::byte> data)
    : dtype_(dtype), shape_(std::move(shape)),
      size_(byteCount(shape_, itemSize(dtype)) / itemSize(dtype)), data_(std::move(data))
{
}

Array Array::reshaped(Shape shape) const
{
    if (elementCount(shape) != size_)
        throw inputError("{} elements of shape {} don't fit the shape {}, which holds {}.", size_,
                         formatShape(shape_), formatShape(shape), elementCount(shape));
    return {dtype_, std::move(shape), data_};
}

void Array::requireDType(DType dtype) const
{
    if (dtype != dtype_)
        throw argumentError("The array holds {}, not {}.", dtypeName(dtype_), dtypeName(dtype));
}

ArrayBuilder::ArrayBuilder(DType dtype, Shape shape)
{
    const std::size_t size = byteCount(shape, itemSize(dtype));
    requireFreeMemory(size, "An array " + formatArrayType(dtype, shape));
    std::shared_ptr<std::byte> block = allocateBlock(size);
    data_ = block.get();
    array_ = Array(dtype, std::move(shape), std::move(block));
}

std::string formatArrayType(DType dtype, const Shape& shape)
{
    return std::string(dtypeName(dtype)) + formatShape(shape);
}

std::string formatElement(const Array& array, std::size_t index)
{
    return array.visit([index]<typename T>(std::span<const T> values) -> std::string {
        const T value = values[index];
        if constexpr (std::is_same_v<T, Bool8>)
            return value ? "1" : "0";
        else if constexpr (std::is_same_v<T, Half>)
            return fmt::format("{:.5g}", static_cast<float>(value));
        else if constexpr (isComplexType<T>)
            return fmt::format("{}{:+}j", value.real(), value.imag());
        else
            return fmt::format("{}", +value);
    });
}

} // namespace kernelpad
