#include <kernelpad/engine/buffer_or_image.h>

namespace kernelpad {
namespace {

void count(Transfer& transfer, const Queue& queue, std::size_t bytes,
           const std::function<Event()>& copy)
{
    transfer.seconds += queue.time(copy).device;
    transfer.bytes += bytes;
}

/// Touches every page first, so that the time of a read is not that of page faults.
ArrayBuilder touched(DType dtype, const Shape& shape)
{
    constexpr std::size_t page = 4096;
    ArrayBuilder array(dtype, shape);
    const std::span<std::byte> bytes = array.bytes();
    for (std::size_t i = 0; i < bytes.size(); i += page)
        bytes[i] = {};
    return array;
}

} // namespace

BufferOrImage::BufferOrImage(Queue queue, GuardedBuffer buffer, ArrayType layout)
    : queue_(std::move(queue)), buffer_(std::move(buffer)), layout_(std::move(layout))
{
}

void BufferOrImage::fill(std::span<const std::byte> pattern)
{
    const std::size_t rest = buffer_.size() % pattern.size();
    queue_.fill(buffer_.inner(), pattern, 0, buffer_.size() - rest);
    queue_.write(buffer_.inner(), pattern.first(rest), buffer_.size() - rest);
    willBeWritten(false);
}

void BufferOrImage::write(const Array& values, Transfer& transfer)
{
    count(transfer, queue_, buffer_.size(),
          [&] { return queue_.write(buffer_.inner(), values.bytes()); });
    bufferIsCurrent_ = true;
}

void BufferOrImage::copyFrom(const Buffer& values)
{
    queue_.copy(values, buffer_.inner());
    bufferIsCurrent_ = true;
}

Array BufferOrImage::read(Transfer& transfer) const
{
    if (!bufferIsCurrent_) {
        const HostArray pixels(layout_.dtype, image_->arrayShape());
        count(transfer, queue_, buffer_.size(), [&] { return image_->get(queue_, pixels); });
        return pixels.toArray().reshaped(layout_.shape);
    }
    ArrayBuilder array = touched(layout_.dtype, layout_.shape);
    count(transfer, queue_, buffer_.size(),
          [&] { return queue_.read(buffer_.inner(), array.bytes()); });
    return std::move(array).finish();
}

const Buffer& BufferOrImage::asBuffer(Transfer& transfer)
{
    if (!bufferIsCurrent_)
        write(read(transfer), transfer);
    return buffer_.inner();
}

const Image& BufferOrImage::asImage(const ImageBinding& form, Transfer& transfer)
{
    const bool sameForm = image_ && form.size == form_.size && form.normalized == form_.normalized;
    if (!sameForm || !imageIsCurrent_) {
        Transfer detour;
        const Array values = read(detour);
        if (!sameForm)
            image_.emplace(queue_.context(), form.size,
                           ImageFormat{layout_.dtype, form.channels, form.normalized});
        count(transfer, queue_, buffer_.size(), [&] { return image_->set(queue_, values); });
        form_ = form;
        imageIsCurrent_ = true;
    }
    return *image_;
}

void BufferOrImage::willBeWritten(bool throughImage)
{
    imageIsCurrent_ = throughImage;
    bufferIsCurrent_ = !throughImage;
}

std::optional<Overrun> BufferOrImage::findOverrun() const
{
    return buffer_.findOverrun(queue_, itemSize(layout_.dtype));
}

} // namespace kernelpad
