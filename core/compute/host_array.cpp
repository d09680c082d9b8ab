#include <kernelpad/compute/host_array.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <cstring>

namespace kernelpad {
namespace {

bool overlap(std::span<const std::byte> a, std::span<const std::byte> b)
{
    const std::less<> before;
    return before(a.data(), b.data() + b.size()) && before(b.data(), a.data() + a.size());
}

void copyElements(const HostView& source, const HostView& target)
{
    const std::span<const std::byte> from = source.memory().bytes();
    const std::span<std::byte> to = target.memory().bytes();
    source.layout().planCopyTo(target.layout(), [&](const CopyRect& box) {
        if (box.isEmpty())
            return;
        for (std::size_t slice = 0; slice < box.slices; ++slice) {
            for (std::size_t row = 0; row < box.rows; ++row) {
                const auto start = [&](const RectPlace& place) {
                    return place.offset + slice * place.slicePitch + row * place.rowPitch;
                };
                std::memcpy(&to[start(box.to)], &from[start(box.from)], box.rowBytes);
            }
        }
    });
}

} // namespace

HostView::HostView(HostMemory memory, ArrayLayout layout)
    : memory_(std::move(memory)), layout_(std::move(layout))
{
    detail::requireRoom(layout_, layout_.offset() + layout_.extent(), memory_.size(),
                        "host memory");
}

std::span<std::byte> HostView::bytes() const
{
    if (!layout_.isContiguous())
        throw argumentError("The elements of {} have gaps between them, so they aren't one span. "
                            "Take a row with region(), or use at() or toVector().",
                            layout_.describe());
    return memory_.bytes().subspan(layout_.offset(), layout_.extent());
}

void HostView::set(const HostView& source) const
{
    if (!overlap(memory_.bytes(), source.memory_.bytes())) {
        copyElements(source, *this);
        return;
    }
    const HostArray between(source.type(), source.shape());
    copyElements(source, between);
    copyElements(between, *this);
}

void HostView::set(const Array& source) const
{
    set(share(source));
}

Array HostView::toArray() const
{
    const std::optional<DType> dtype = type().dtype();
    if (!dtype)
        throw argumentError("An Array holds only numbers, not {}. Use toVector().", type().name());
    ArrayBuilder builder(*dtype, shape());
    copyElements(*this, {HostMemory(builder.bytes(), nullptr), ArrayLayout(*dtype, shape())});
    return std::move(builder).finish();
}

HostView HostView::share(const Array& array)
{
    const std::span bytes(const_cast<std::byte*>(array.bytes().data()), array.bytes().size());
    return {HostMemory(bytes, std::make_shared<Array>(array)),
            ArrayLayout(array.dtype(), array.shape())};
}

void HostView::requireType(const ElementType& wanted) const
{
    if (wanted != type())
        throw argumentError("The array holds {}, not {}.", type().name(), wanted.name());
}

HostArray::HostArray(ElementType type, Shape shape, Shape paddedShape)
    : HostArray(nullptr, ArrayLayout(std::move(type), std::move(shape), std::move(paddedShape)))
{
}

HostArray::HostArray(const Context& context, ElementType type, Shape shape, Shape paddedShape)
    : HostArray(&context, ArrayLayout(std::move(type), std::move(shape), std::move(paddedShape)))
{
}

HostArray::HostArray(HostMemory memory, ElementType type, Shape shape, Shape paddedShape)
    : HostView(std::move(memory), {std::move(type), std::move(shape), std::move(paddedShape)})
{
    detail::requireRoom(layout(), layout().paddedBytes(), this->memory().size(), "host memory");
}

HostArray::HostArray(const Context* pinnedFor, const ArrayLayout& layout)
    : HostView(pinnedFor ? HostMemory(*pinnedFor, layout.paddedBytes())
                         : HostMemory(layout.paddedBytes()),
               layout)
{
}

} // namespace kernelpad
