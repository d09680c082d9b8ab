#include <kernelpad/compute/array_layout.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

void requireRank(std::size_t rank)
{
    if (rank > maxRank)
        throw argumentError("An array can have at most {} axes, not {}.", maxRank, rank);
}

/// A position counted from either end. A slice's bound may also be the end itself.
std::size_t resolve(std::ptrdiff_t position, const Shape& shape, std::size_t axis, bool isBound)
{
    const std::size_t length = shape[axis];
    const std::size_t fromStart = static_cast<std::size_t>(position) + (position < 0 ? length : 0);
    if (fromStart > length || (fromStart == length && !isBound))
        throw argumentError("The {} {} is out of range for axis {} of the shape {}.",
                            isBound ? "slice bound" : "index", position, axis, formatShape(shape));
    return fromStart;
}

struct CopyAxis {
    std::size_t length;
    std::size_t from;
    std::size_t to;
};

/// The axes of a copy, fastest first, starting with a run of bytes. An axis that continues the one
/// before it on both sides is joined to it.
std::vector<CopyAxis> joinedAxes(const ArrayLayout& from, const ArrayLayout& to)
{
    std::vector<CopyAxis> axes{{from.type().size(), 1, 1}};
    for (std::size_t index = from.shape().size(); index-- > 0;) {
        const CopyAxis axis{from.shape()[index], from.strides()[index], to.strides()[index]};
        CopyAxis& inner = axes.back();
        if (axis.from == inner.from * inner.length && axis.to == inner.to * inner.length)
            inner.length *= axis.length;
        else if (axis.length > 1)
            axes.push_back(axis);
    }
    return axes;
}

/// OpenCL wants a slice to be a whole number of rows.
bool canBeSlices(const CopyAxis& outer, const CopyAxis& rows)
{
    const auto holds = [&](std::size_t slicePitch, std::size_t rowPitch) {
        return slicePitch % rowPitch == 0 && slicePitch / rowPitch >= rows.length;
    };
    return holds(outer.from, rows.from) && holds(outer.to, rows.to);
}

/// Takes out of `axes` the run, and the one or two axes that make the largest box with it.
CopyRect takeLargestBox(std::vector<CopyAxis>& axes)
{
    CopyRect box{.rowBytes = axes.front().length};
    std::size_t rowAxis = 0;
    std::size_t sliceAxis = 0;
    for (std::size_t inner = 1; inner < axes.size(); ++inner) {
        for (std::size_t outer = inner; outer < axes.size(); ++outer) {
            const CopyAxis& rows = axes[inner];
            const CopyAxis slices = outer == inner ? CopyAxis{1, 0, 0} : axes[outer];
            if (rows.length * slices.length <= box.rows * box.slices ||
                (outer != inner && !canBeSlices(slices, rows)))
                continue;
            box = {box.rowBytes,
                   rows.length,
                   slices.length,
                   {0, rows.from, slices.from},
                   {0, rows.to, slices.to}};
            rowAxis = inner;
            sliceAxis = outer;
        }
    }
    for (const std::size_t taken : {std::size_t{0}, rowAxis, sliceAxis})
        axes[taken].length = 1;
    return box;
}

} // namespace

ArrayLayout::ArrayLayout(ElementType type, Shape shape, Shape paddedShape)
    : type_(std::move(type)), shape_(std::move(shape)), paddedShape_(std::move(paddedShape))
{
    requireRank(shape_.size());
    if (paddedShape_.empty())
        paddedShape_ = shape_;
    if (!std::ranges::equal(shape_, paddedShape_, std::less_equal()))
        throw argumentError("The padded shape {} doesn't hold the shape {}. It needs as many axes, "
                            "each at least as long.",
                            formatShape(paddedShape_), formatShape(shape_));
    byteCount(paddedShape_, type_.size());
    strides_.resize(shape_.size());
    std::size_t stride = type_.size();
    for (std::size_t axis = shape_.size(); axis-- > 0;) {
        strides_[axis] = stride;
        stride *= paddedShape_[axis];
    }
}

std::size_t ArrayLayout::extent() const
{
    if (size() == 0)
        return 0;
    std::size_t bytes = type_.size();
    for (std::size_t axis = 0; axis < shape_.size(); ++axis)
        bytes += (shape_[axis] - 1) * strides_[axis];
    return bytes;
}

ArrayLayout ArrayLayout::region(const Region& region) const
{
    ArrayLayout part(type_, {});
    part.offset_ = offset_;
    part.whole_ = false;
    const auto addAxis = [&](std::size_t length, std::size_t stride) {
        part.shape_.push_back(length);
        part.strides_.push_back(stride);
    };
    std::size_t axis = 0;
    for (const AxisIndex& index : region) {
        if (std::holds_alternative<NewAxis>(index.value)) {
            addAxis(1, 0);
            continue;
        }
        if (axis == shape_.size())
            throw argumentError("The region has more indices than the shape {} has axes.",
                                formatShape(shape_));
        if (const auto* slice = std::get_if<Slice>(&index.value)) {
            if (slice->step <= 0)
                throw argumentError("A slice's step must be positive, not {}.", slice->step);
            const auto step = static_cast<std::size_t>(slice->step);
            const std::size_t start = resolve(slice->start.value_or(0), shape_, axis, true);
            const std::size_t stop =
                slice->stop ? resolve(*slice->stop, shape_, axis, true) : shape_[axis];
            const std::size_t length = stop > start ? divUp(stop - start, step) : 0;
            part.offset_ += start * strides_[axis];
            addAxis(length, strides_[axis] * (length > 1 ? step : 1));
        } else {
            const auto position = std::get<std::ptrdiff_t>(index.value);
            part.offset_ += resolve(position, shape_, axis, false) * strides_[axis];
        }
        ++axis;
    }
    for (; axis < shape_.size(); ++axis)
        addAxis(shape_[axis], strides_[axis]);
    requireRank(part.shape_.size());
    part.paddedShape_ = part.shape_;
    if (part.size() == 0)
        part.offset_ = 0;
    return part;
}

std::size_t ArrayLayout::offsetOf(std::span<const std::ptrdiff_t> position) const
{
    if (position.size() != shape_.size())
        throw argumentError(
            "An element of the shape {} takes one index for each axis, not {} in all.",
            formatShape(shape_), position.size());
    std::size_t bytes = offset_;
    for (std::size_t axis = 0; axis < position.size(); ++axis)
        bytes += resolve(position[axis], shape_, axis, false) * strides_[axis];
    return bytes;
}

std::string ArrayLayout::describe() const
{
    return fmt::format("{}{}{}", type_.name(), formatShape(shape_),
                       paddedShape_ == shape_ ? "" : " padded to " + formatShape(paddedShape_));
}

void ArrayLayout::planCopyTo(const ArrayLayout& to,
                             const std::function<void(const CopyRect&)>& copy) const
{
    if (type_ != to.type_ || shape_ != to.shape_)
        throw argumentError("{}{} can't be copied to {}{}: the {} must be the same.", type_.name(),
                            formatShape(shape_), to.type_.name(), formatShape(to.shape_),
                            type_ != to.type_ ? "types" : "shapes");
    if (size() == 0 || (whole_ && to.whole_ && strides_ == to.strides_)) {
        copy({.rowBytes = extent()});
        return;
    }
    std::vector<CopyAxis> axes = joinedAxes(*this, to);
    CopyRect box = takeLargestBox(axes);
    std::size_t boxes = 1;
    for (const CopyAxis& axis : axes)
        boxes *= axis.length;
    for (std::size_t index = 0; index < boxes; ++index) {
        box.from.offset = offset_;
        box.to.offset = to.offset_;
        std::size_t rest = index;
        for (const CopyAxis& axis : axes) {
            box.from.offset += rest % axis.length * axis.from;
            box.to.offset += rest % axis.length * axis.to;
            rest /= axis.length;
        }
        copy(box);
    }
}

void detail::requireRoom(const ArrayLayout& layout, std::size_t bytes, std::size_t room,
                         std::string_view holder)
{
    if (bytes > room)
        throw argumentError("{} needs {} bytes, and its {} has {}.", layout.describe(), bytes,
                            holder, room);
}

ArrayLayout detail::packedLike(const ArrayLayout& like, const ElementType& type, std::size_t count)
{
    if (count != like.size())
        throw argumentError("{} on the host can't stand for {}, which has {}.",
                            formatCount(count, "element"), like.describe(),
                            formatCount(like.size()));
    return {type, like.shape()};
}

} // namespace kernelpad
