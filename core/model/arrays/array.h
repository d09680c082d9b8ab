#pragma once

#include <kernelpad/model/arrays/dtype.h>
#include <kernelpad/model/arrays/shape.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <span>

namespace kernelpad {

/// A read-only, contiguous, C-order array in host memory. Copies share the elements, so it is cheap
/// to pass around and safe to read from several threads. The default is an empty float32 array.
class Array {
public:
    Array() = default;
    /// `data` keeps the elements alive: a heap block or a mapped file.
    Array(DType dtype, Shape shape, std::shared_ptr<const std::byte> data);

    template <typename T>
    static Array of(const std::vector<T>& values, Shape shape)
    {
        const auto copy = std::make_shared<const std::vector<T>>(values);
        const auto* first = reinterpret_cast<const std::byte*>(copy->data());
        return Array(dtypeOf<T>, {values.size()}, {copy, first}).reshaped(std::move(shape));
    }

    template <typename T>
    static Array of(const std::vector<T>& values)
    {
        return of(values, {values.size()});
    }

    DType dtype() const { return dtype_; }
    const Shape& shape() const { return shape_; }
    std::size_t size() const { return size_; }
    std::span<const std::byte> bytes() const { return {data_.get(), size_ * itemSize(dtype_)}; }

    /// The elements; T must be the dtype's type.
    template <typename T>
    std::span<const T> values() const
    {
        requireDType(dtypeOf<T>);
        return {reinterpret_cast<const T*>(data_.get()), size_};
    }

    /// Calls `function(values<T>())` for the dtype's T.
    template <typename Function>
    decltype(auto) visit(Function&& function) const
    {
        return visitDType(dtype_, [&](auto element) -> decltype(auto) {
            return function(values<decltype(element)>());
        });
    }

    /// The same elements under another shape. Throws an Input error if the counts differ.
    Array reshaped(Shape shape) const;

private:
    void requireDType(DType dtype) const;

    DType dtype_ = DType::Float32;
    Shape shape_{0};
    std::size_t size_ = 0;
    std::shared_ptr<const std::byte> data_;
};

/// Allocates an Array and lets you fill it. Its elements start uninitialised.
class ArrayBuilder {
public:
    /// Throws an Input error, without allocating, if the array is larger than the free memory.
    ArrayBuilder(DType dtype, Shape shape);
    /// In memory that is large enough, such as a mapped file.
    ArrayBuilder(DType dtype, Shape shape, const std::shared_ptr<std::byte>& memory)
        : data_(memory.get()), array_(dtype, std::move(shape), memory)
    {
    }

    std::span<std::byte> bytes() { return {data_, array_.bytes().size()}; }

    template <typename T>
    std::span<T> values()
    {
        return {reinterpret_cast<T*>(data_), array_.values<T>().size()};
    }

    Array finish() && { return std::move(array_); }

private:
    std::byte* data_;
    Array array_;
};

/// Says where a new array is made, so that a large one needn't be copied there afterwards.
using ArrayMaker = std::function<ArrayBuilder(DType, const Shape&)>;

/// The builder that `make` gives. If `make` is empty, one in ordinary memory.
inline ArrayBuilder builderFrom(const ArrayMaker& make, DType dtype, const Shape& shape)
{
    return make ? make(dtype, shape) : ArrayBuilder(dtype, shape);
}

/// "float32[2, 3]"
std::string formatArrayType(DType dtype, const Shape& shape);

/// One element, with the fewest digits that tell it from its neighbours in its type.
std::string formatElement(const Array& array, std::size_t index);

} // namespace kernelpad
