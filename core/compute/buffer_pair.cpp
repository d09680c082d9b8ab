#include <kernelpad/compute/buffer_pair.h>
#include <kernelpad/model/basics/formatted_errors.h>

namespace kernelpad {

BufferPair::BufferPair(const Allocator& allocator, HostArray host)
    : allocator_(allocator), host_(std::move(host)),
      device_(allocator, host_.type(), host_.shape(), host_.paddedShape()),
      capacity_(host_.layout().paddedBytes())
{
}

BufferPair::BufferPair(const Allocator& allocator, const ElementType& type, const Shape& shape)
    : BufferPair(allocator, HostArray(allocator.context(), type, shape))
{
    dirty_ = false;
}

BufferPair BufferPair::emptyLike() const
{
    BufferPair pair(allocator_, device_.makeHostArray());
    pair.dirty_ = false;
    return pair;
}

const HostArray& BufferPair::editHost()
{
    dirty_ = true;
    return host_;
}

void BufferPair::setHost(HostArray host)
{
    if (host.type() != host_.type() || host.layout().paddedBytes() > capacity_)
        throw argumentError("{} can't replace the host's side of this pair, which has room for {} "
                            "elements of {}. Make a new pair for it.",
                            host.layout().describe(), capacity_ / host_.type().size(),
                            host_.type().name());
    device_ = DeviceArray(device_.buffer(), host.type(), host.shape(), host.paddedShape());
    host_ = std::move(host);
    dirty_ = true;
}

Event BufferPair::upload(const Queue& queue)
{
    Event event = dirty_ ? device_.set(queue, host_) : Event();
    dirty_ = false;
    return event;
}

Event BufferPair::download(const Queue& queue)
{
    Event event = device_.get(queue, host_);
    dirty_ = false;
    return event;
}

} // namespace kernelpad
