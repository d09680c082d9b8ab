#pragma once

#include <kernelpad/compute/array_layout.h>
#include <kernelpad/compute/host_memory.h>
#include <kernelpad/model/arrays/array.h>

namespace kernelpad {

/// Elements in host memory: a whole HostArray or a region of one. Copies share the elements and
/// keep them alive. A T below must be the elements' type, or the call throws an Argument error.
class HostView {
public:
    /// Throws an Argument error if the layout reaches past the memory.
    HostView(HostMemory memory, ArrayLayout layout);

    const HostMemory& memory() const { return memory_; }
    const ArrayLayout& layout() const { return layout_; }
    const ElementType& type() const { return layout_.type(); }
    const Shape& shape() const { return layout_.shape(); }
    std::size_t size() const { return layout_.size(); }

    HostView region(const Region& region) const { return {memory_, layout_.region(region)}; }

    /// One element, with its indices checked. Negative ones count from the end.
    template <ArrayElement T, std::integral... Indices>
    T& at(Indices... indices) const
    {
        requireType(elementTypeOf<T>());
        const std::array<std::ptrdiff_t, sizeof...(indices)> position{
            detail::signedIndex(indices)...};
        return *reinterpret_cast<T*>(memory_.bytes().data() + layout_.offsetOf(position));
    }

    /// The elements, if nothing lies between them. Of a padded array, take a row's region first.
    template <ArrayElement T>
    std::span<T> values() const
    {
        requireType(elementTypeOf<T>());
        return {reinterpret_cast<T*>(bytes().data()), size()};
    }

    /// As `values`, without a type.
    std::span<std::byte> bytes() const;

    /// Copies in elements of the same type and shape, whatever their padding.
    void set(const HostView& source) const;
    void set(const Array& source) const;

    /// Copies in as many elements as there are here, in C order.
    template <ElementRange Range>
    void set(const Range& source) const
    {
        set(borrow(source, layout_));
    }

    /// Copies of the elements without padding. An Array holds only the types of DType.
    Array toArray() const;

    template <ArrayElement T>
    std::vector<T> toVector() const
    {
        std::vector<T> elements(size());
        borrow(elements, layout_).set(*this);
        return elements;
    }

private:
    friend class DeviceView;
    friend class Image;

    // These two cast away const. A view of constant elements must only be read from.

    /// Keeps the array alive.
    static HostView share(const Array& array);

    /// Keeps nothing alive, so only for the length of a blocking call.
    template <typename Range>
    static HostView borrow(const Range& range, const ArrayLayout& like)
    {
        using T = std::ranges::range_value_t<Range>;
        const std::span<T> elements(const_cast<T*>(std::ranges::data(range)),
                                    std::ranges::size(range));
        return {HostMemory(std::as_writable_bytes(elements), nullptr),
                detail::packedLike(like, elementTypeOf<T>(), elements.size())};
    }

    void requireType(const ElementType& wanted) const;

    HostMemory memory_;
    ArrayLayout layout_;
};

/// An array in host memory, in C order, whose axes may be padded. It starts uninitialised.
class HostArray : public HostView {
public:
    /// In ordinary memory.
    HostArray(ElementType type, Shape shape, Shape paddedShape = {});
    /// In memory pinned for the context, from which transfers are fastest.
    HostArray(const Context& context, ElementType type, Shape shape, Shape paddedShape = {});
    /// At the start of memory that exists already.
    HostArray(HostMemory memory, ElementType type, Shape shape, Shape paddedShape = {});

    const Shape& paddedShape() const { return layout().paddedShape(); }
    /// The same memory with its padding in view.
    HostArray withPadding() const { return {memory(), type(), paddedShape()}; }

    template <ArrayElement T>
    std::span<T> values() const&
    {
        return HostView::values<T>();
    }

    /// The span would outlive the array. Name the array first, or use `toVector`.
    template <ArrayElement T>
    std::span<T> values() const&& = delete;

private:
    HostArray(const Context* pinnedFor, const ArrayLayout& layout);
};

} // namespace kernelpad
