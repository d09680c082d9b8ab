#include <kernelpad/compute/copy_rect.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

RectPlace checkedPlace(const CopyRect& rect, RectPlace place, std::size_t size,
                       std::string_view side)
{
    // Taking from what is left can't overflow, as adding up could.
    std::size_t left = size;
    const auto take = [&](std::size_t count, std::size_t bytes) {
        if (count != 0 && bytes > left / count) {
            const std::string box = rect.isOneRun()
                                        ? fmt::format("{} bytes", rect.rowBytes)
                                        : fmt::format("{} × {} rows of {} bytes", rect.slices,
                                                      rect.rows, rect.rowBytes);
            throw argumentError(
                "A copy of {} at offset {} passes the end of the {}, which has {} bytes.", box,
                place.offset, side, size);
        }
        left -= count * bytes;
    };
    take(1, place.offset);
    if (rect.isEmpty())
        return place;
    take(1, rect.rowBytes);

    if (place.rowPitch == 0)
        place.rowPitch = rect.rowBytes;
    if (place.rowPitch < rect.rowBytes)
        throw argumentError("The {}'s row pitch of {} bytes is less than a row of {} bytes.", side,
                            place.rowPitch, rect.rowBytes);
    take(rect.rows - 1, place.rowPitch);

    if (place.slicePitch == 0)
        place.slicePitch = rect.rows * place.rowPitch;
    if (place.slicePitch / place.rowPitch < rect.rows || place.slicePitch % place.rowPitch != 0)
        throw argumentError("The {}'s slice pitch of {} bytes must be a multiple of its row pitch "
                            "of {} bytes, with room for {} rows.",
                            side, place.slicePitch, place.rowPitch, rect.rows);
    take(rect.slices - 1, place.slicePitch);
    return place;
}

} // namespace

CopyRect checkedRect(CopyRect rect, std::size_t fromSize, std::size_t toSize)
{
    rect.from = checkedPlace(rect, rect.from, fromSize, "source");
    rect.to = checkedPlace(rect, rect.to, toSize, "destination");
    return rect;
}

void detail::splitForDrivers(CopyRect rect, std::size_t fromSize, std::size_t toSize,
                             const std::function<void(const CopyRect&)>& piece)
{
    if (rect.isOneRun()) {
        piece(rect);
        return;
    }
    const bool bySlice = rect.slices > 1;
    const auto count = bySlice ? &CopyRect::slices : &CopyRect::rows;
    const auto pitch = bySlice ? &RectPlace::slicePitch : &RectPlace::rowPitch;
    const auto room = [&](const RectPlace& place, std::size_t size) {
        const std::size_t rowStart = place.offset - place.offset % place.rowPitch;
        return std::min(size - rowStart, maxCommandSpan) / (place.*pitch);
    };
    while (rect.*count > 0) {
        CopyRect part = rect;
        part.*count = std::clamp<std::size_t>(
            std::min(room(rect.from, fromSize), room(rect.to, toSize)), 1, rect.*count);
        if (part.slices == 1) {
            part.from.slicePitch = part.rows * part.from.rowPitch;
            part.to.slicePitch = part.rows * part.to.rowPitch;
        }
        if (part.*count == 1)
            splitForDrivers(part, fromSize, toSize, piece);
        else
            piece(part);
        rect.*count -= part.*count;
        rect.from.offset += part.*count * rect.from.*pitch;
        rect.to.offset += part.*count * rect.to.*pitch;
    }
}

} // namespace kernelpad
