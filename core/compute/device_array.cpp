#include <kernelpad/compute/device_array.h>
#include <kernelpad/model/basics/formatted_errors.h>

namespace kernelpad {
namespace {

Event transfer(const ArrayLayout& from, const ArrayLayout& to,
               const std::function<Event(const CopyRect&)>& enqueue)
{
    Event all;
    from.planCopyTo(to, [&](const CopyRect& box) { all = all.through(enqueue(box)); });
    return all;
}

} // namespace

DeviceView::DeviceView(Buffer buffer, ArrayLayout layout)
    : buffer_(std::move(buffer)), layout_(std::move(layout))
{
    detail::requireRoom(layout_, layout_.offset() + layout_.extent(), buffer_.size(), "buffer");
}

Event DeviceView::set(const Queue& queue, const HostView& source) const
{
    return transfer(source.layout(), layout_, [&](const CopyRect& box) {
        return queue.write(buffer_, source.memory().bytes(), box);
    });
}

Event DeviceView::set(const Queue& queue, const Array& source) const
{
    return set(queue, HostView::share(source));
}

Event DeviceView::get(const Queue& queue, const HostView& target) const
{
    return transfer(layout_, target.layout(), [&](const CopyRect& box) {
        return queue.read(buffer_, target.memory().bytes(), box);
    });
}

HostArray DeviceView::get(const Queue& queue) const
{
    // Pinning memory for one transfer costs more than it saves.
    HostArray target(type(), shape());
    get(queue, target);
    return target;
}

Event DeviceView::setAsync(const Queue& queue, const HostView& source) const
{
    return transfer(source.layout(), layout_, [&](const CopyRect& box) {
        return queue.writeAsync(buffer_, source.memory(), box);
    });
}

Event DeviceView::setAsync(const Queue& queue, const Array& source) const
{
    return setAsync(queue, HostView::share(source));
}

Event DeviceView::getAsync(const Queue& queue, const HostView& target) const
{
    return transfer(layout_, target.layout(), [&](const CopyRect& box) {
        return queue.readAsync(buffer_, target.memory(), box);
    });
}

Event DeviceView::copyTo(const Queue& queue, const DeviceView& target) const
{
    // Within one allocation OpenCL refuses both overlaps and unequal pitches.
    if (buffer_.sharesAllocationWith(target.buffer_)) {
        const DeviceArray between(context(), type(), shape());
        const Event first = copyTo(queue, between);
        return first.through(between.copyTo(queue, target));
    }
    return transfer(layout_, target.layout_,
                    [&](const CopyRect& box) { return queue.copy(buffer_, target.buffer_, box); });
}

DeviceArray::DeviceArray(const Allocator& allocator, ElementType type, Shape shape,
                         Shape paddedShape)
    : DeviceArray(allocator, ArrayLayout(std::move(type), std::move(shape), std::move(paddedShape)))
{
}

DeviceArray::DeviceArray(const Allocator& allocator, const ArrayLayout& layout)
    : DeviceView(allocator.allocate(layout.paddedBytes()), layout)
{
}

DeviceArray::DeviceArray(Buffer buffer, ElementType type, Shape shape, Shape paddedShape)
    : DeviceView(std::move(buffer), {std::move(type), std::move(shape), std::move(paddedShape)})
{
    detail::requireRoom(layout(), layout().paddedBytes(), this->buffer().size(), "buffer");
}

DeviceArray::DeviceArray(const Queue& queue, const HostArray& source)
    : DeviceArray(queue.context(), source.layout())
{
    set(queue, source);
}

DeviceArray::DeviceArray(const Queue& queue, const Array& source)
    : DeviceArray(queue.context(), source.dtype(), source.shape())
{
    set(queue, source);
}

std::size_t DeviceArray::stride(std::size_t axis) const
{
    if (axis >= shape().size())
        throw argumentError("{} has no axis {}.", layout().describe(), axis);
    return layout().strides()[axis] / type().size();
}

Event DeviceArray::zero(const Queue& queue) const
{
    return queue.zero(buffer(), 0, layout().paddedBytes());
}

HostArray DeviceArray::map(const Queue& queue) const
{
    return {queue.map(buffer()), type(), shape(), paddedShape()};
}

} // namespace kernelpad
