#include <kernelpad/engine/buffer_or_image.h>
#include <kernelpad/model/basics/parallel.h>
#include <kernelpad/model/system/memory.h>

namespace kernelpad {
namespace {

void count(Transfer& transfer, const Queue& queue, std::size_t bytes,
           const std::function<Event()>& copy)
{
    transfer.seconds += queue.time(copy).device;
    transfer.bytes += bytes;
}

/// Goes through a buffer in pieces, so that a long copy shows its progress. `copy` gets each
/// piece's offset and size.
void inPieces(std::size_t size, const std::function<void(std::size_t, std::size_t)>& copy)
{
    constexpr std::size_t piece = 32 << 20;
    for (std::size_t first = 0; first < size; first += piece) {
        ProgressWatch::report(first / piece, divUp(size, piece));
        copy(first, std::min(piece, size - first));
    }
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
    // Here and in `read`, the pages come in first, so that a copy's time is not that of page
    // faults.
    inPieces(buffer_.size(), [&](std::size_t first, std::size_t size) {
        if (!buffer_.hostMemory().empty())
            touchPages(buffer_.hostMemory().subspan(first, size));
        count(transfer, queue_, size, [&] {
            return queue_.write(buffer_.inner(), values.bytes().subspan(first, size), first);
        });
    });
    bufferIsCurrent_ = true;
    buffer_.knownValues().reset();
}

void BufferOrImage::copyFrom(const Buffer& values)
{
    queue_.copy(values, buffer_.inner());
    bufferIsCurrent_ = true;
    buffer_.knownValues().reset();
}

std::optional<Array> BufferOrImage::knownValues() const
{
    const std::optional<Array>& known = buffer_.knownValues();
    return bufferIsCurrent_ && known && ArrayType{known->dtype(), known->shape()} == layout_
               ? known
               : std::nullopt;
}

void BufferOrImage::setKnownValues(const Array& values)
{
    if (bufferIsCurrent_)
        buffer_.knownValues() = values;
}

Array BufferOrImage::read(Transfer& transfer, const ArrayMaker& make, bool isLast) const
{
    if (!bufferIsCurrent_) {
        const HostArray pixels(layout_.dtype, image_->arrayShape());
        count(transfer, queue_, buffer_.size(), [&] { return image_->get(queue_, pixels); });
        return pixels.toArray().reshaped(layout_.shape);
    }
    ArrayBuilder array = builderFrom(make, layout_.dtype, layout_.shape);
    inPieces(buffer_.size(), [&](std::size_t first, std::size_t size) {
        const std::span<std::byte> piece = array.bytes().subspan(first, size);
        touchPages(piece);
        count(transfer, queue_, size, [&] { return queue_.read(buffer_.inner(), piece, first); });
        if (isLast && !buffer_.hostMemory().empty()) {
            discardPages(buffer_.hostMemory().subspan(first, size));
            buffer_.knownValues().reset();
        }
    });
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
    if (!throughImage)
        buffer_.knownValues().reset();
}

std::optional<Overrun> BufferOrImage::findOverrun() const
{
    return buffer_.findOverrun(queue_, itemSize(layout_.dtype));
}

} // namespace kernelpad
