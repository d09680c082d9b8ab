#pragma once

#include <kernelpad/compute/copy_rect.h>
#include <kernelpad/compute/element_type.h>
#include <kernelpad/compute/region.h>
#include <kernelpad/model/arrays/shape.h>

#include <functional>

namespace kernelpad {

/// Where the elements of an array, or of a region of one, lie in its memory.
class ArrayLayout {
public:
    /// C order, with each axis padded to `paddedShape` if that is given. Throws an Argument error
    /// if the padded shape doesn't hold the shape, and an Input error if the size overflows.
    ArrayLayout(ElementType type, Shape shape, Shape paddedShape = {});

    const ElementType& type() const { return type_; }
    const Shape& shape() const { return shape_; }
    /// For a region, its shape.
    const Shape& paddedShape() const { return paddedShape_; }
    /// The bytes from one element to the next along each axis.
    const std::vector<std::size_t>& strides() const { return strides_; }
    /// The bytes before the first element.
    std::size_t offset() const { return offset_; }
    /// The number of elements, without padding.
    std::size_t size() const { return elementCount(shape_); }
    /// The bytes of memory that an array of this layout needs.
    std::size_t paddedBytes() const { return byteCount(paddedShape_, type_.size()); }
    /// The bytes from the first element to the end of the last.
    std::size_t extent() const;
    bool isContiguous() const { return extent() == size() * type_.size(); }

    /// These throw an Argument error for an index that is out of range.
    ArrayLayout region(const Region& region) const;
    std::size_t offsetOf(std::span<const std::ptrdiff_t> position) const;

    /// "float32[2, 3]", or "float32[2, 3] padded to [2, 4]"
    std::string describe() const;

    /// Calls `copy` with as few boxes as together move these elements to those of `to`. Between two
    /// whole arrays with the same padding that is one run, padding included. Throws an Argument
    /// error if the types or shapes differ.
    void planCopyTo(const ArrayLayout& to, const std::function<void(const CopyRect&)>& copy) const;

    bool operator==(const ArrayLayout&) const = default;

private:
    ElementType type_;
    Shape shape_;
    Shape paddedShape_;
    std::vector<std::size_t> strides_;
    std::size_t offset_ = 0;
    bool whole_ = true;
};

namespace detail {

/// Throws an Argument error if the layout needs more bytes than there is room for in its `holder`,
/// such as "buffer".
void requireRoom(const ArrayLayout& layout, std::size_t bytes, std::size_t room,
                 std::string_view holder);

/// The layout of `count` packed elements that stand for `like`, in C order. Throws an Argument
/// error if the counts differ.
ArrayLayout packedLike(const ArrayLayout& like, const ElementType& type, std::size_t count);

} // namespace detail
} // namespace kernelpad
