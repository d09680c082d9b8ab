#pragma once

#include <kernelpad/compute/allocator.h>
#include <kernelpad/compute/host_array.h>
#include <kernelpad/compute/queue.h>

namespace kernelpad {

/// Elements in device memory: a whole DeviceArray or a region of one. Copies share the elements.
///
/// The two sides of a transfer must agree in type and shape, or it throws an Argument error; their
/// padding may differ. A vector or span stands for any shape of its size, in C order.
class DeviceView {
public:
    /// Throws an Argument error if the layout reaches past the buffer.
    DeviceView(Buffer buffer, ArrayLayout layout);

    const Buffer& buffer() const { return buffer_; }
    const Context& context() const { return buffer_.context(); }
    const ArrayLayout& layout() const { return layout_; }
    const ElementType& type() const { return layout_.type(); }
    const Shape& shape() const { return layout_.shape(); }
    std::size_t size() const { return layout_.size(); }

    DeviceView region(const Region& region) const { return {buffer_, layout_.region(region)}; }

    // From the host, blocking.

    Event set(const Queue& queue, const HostView& source) const;
    Event set(const Queue& queue, const Array& source) const;

    template <ElementRange Range>
    Event set(const Queue& queue, const Range& source) const
    {
        return set(queue, HostView::borrow(source, layout_));
    }

    // To the host, blocking.

    Event get(const Queue& queue, const HostView& target) const;

    template <WritableElementRange Range>
    Event get(const Queue& queue, Range&& target) const
    {
        return get(queue, HostView::borrow(target, layout_));
    }

    /// Into a new array in ordinary memory.
    HostArray get(const Queue& queue) const;

    template <ArrayElement T>
    std::vector<T> toVector(const Queue& queue) const
    {
        std::vector<T> elements(size());
        get(queue, elements);
        return elements;
    }

    // These return at once, and the queue keeps the host's side alive. Leave its elements alone
    // until the event is complete.

    Event setAsync(const Queue& queue, const HostView& source) const;
    Event setAsync(const Queue& queue, const Array& source) const;
    Event getAsync(const Queue& queue, const HostView& target) const;

    /// Returns at once. The two sides may overlap.
    Event copyTo(const Queue& queue, const DeviceView& target) const;

private:
    Buffer buffer_;
    ArrayLayout layout_;
};

/// An array in device memory, in C order, whose axes may be padded. It starts uninitialised.
/// Kernels take it for a global or constant pointer.
class DeviceArray : public DeviceView {
public:
    /// `allocator` may simply be a Context.
    DeviceArray(const Allocator& allocator, ElementType type, Shape shape, Shape paddedShape = {});
    /// At the start of a buffer that exists already.
    DeviceArray(Buffer buffer, ElementType type, Shape shape, Shape paddedShape = {});
    /// A copy of the host's elements.
    DeviceArray(const Queue& queue, const HostArray& source);
    DeviceArray(const Queue& queue, const Array& source);

    template <ElementRange Range>
    DeviceArray(const Queue& queue, const Range& source)
        : DeviceArray(queue.context(), elementTypeOf<std::ranges::range_value_t<Range>>(),
                      {std::ranges::size(source)})
    {
        set(queue, source);
    }

    const Shape& paddedShape() const { return layout().paddedShape(); }
    /// The elements from one position to the next along an axis, as a kernel needs it to index.
    std::size_t stride(std::size_t axis) const;
    /// The same memory with its padding in view.
    DeviceArray withPadding() const { return {buffer(), type(), paddedShape()}; }

    /// A pinned array of the same type, shape and padding: the fastest partner for transfers.
    HostArray makeHostArray() const { return {context(), type(), shape(), paddedShape()}; }

    /// Sets every byte to zero, padding included, and returns at once.
    Event zero(const Queue& queue) const;
    /// The array's own memory, for the host to read and write: see Queue::map.
    HostArray map(const Queue& queue) const;
    /// Frees the memory before the last copy of the array has gone: see Buffer::release.
    void release() const { buffer().release(); }

private:
    DeviceArray(const Allocator& allocator, const ArrayLayout& layout);
};

} // namespace kernelpad
