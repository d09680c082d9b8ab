#include <kernelpad/compute/element_type.h>
#include <kernelpad/model/basics/formatted_errors.h>

namespace kernelpad {
namespace {

DType scalarOf(DType dtype)
{
    switch (dtype) {
    case DType::Bool:
        return DType::UInt8;
    case DType::Complex64:
        return DType::Float32;
    case DType::Complex128:
        return DType::Float64;
    default:
        return dtype;
    }
}

std::string vectorName(DType scalar, std::size_t lanes)
{
    return std::string(openClName(scalar)) + (lanes > 1 ? std::to_string(lanes) : "");
}

} // namespace

ElementType::ElementType(DType dtype)
    : name_(kernelpad::openClName(dtype)), size_(itemSize(dtype)), dtype_(dtype),
      scalar_(scalarOf(dtype))
{
}

ElementType::ElementType(std::string_view openClName, std::size_t size)
    : name_(openClName), size_(size)
{
    if (name_.empty() || size == 0)
        throw argumentError(
            "An element type needs its name in OpenCL C and a size of at least one byte.");
    for (const DType scalar : allDTypes) {
        for (const std::size_t lanes : {1, 2, 3, 4, 8, 16}) {
            if (scalar != scalarOf(scalar) || name_ != vectorName(scalar, lanes))
                continue;
            if (const std::size_t real = itemSize(scalar) * (lanes == 3 ? 4 : lanes); size != real)
                throw argumentError("OpenCL's {} has {} bytes, not {}.", name_, real, size);
            scalar_ = scalar;
            if (lanes == 1)
                dtype_ = scalar;
        }
    }
}

ElementType detail::vectorType(DType scalar, std::size_t lanes)
{
    return {vectorName(scalar, lanes), itemSize(scalar) * lanes};
}

} // namespace kernelpad
