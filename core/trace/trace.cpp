#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/trace/datum.h>
#include <kernelpad/trace/trace.h>

#include <fmt/format.h>

namespace kernelpad {
namespace {

using Kind = TypeLayout::Kind;

Shape idOf(std::uint64_t number, const Shape& sizes)
{
    Shape id;
    for (const std::size_t size : sizes) {
        id.push_back(number % size);
        number /= size;
    }
    return id;
}

std::uint64_t flatNumber(const Shape& id, const Shape& sizes)
{
    std::uint64_t number = 0;
    for (std::size_t axis = id.size(); axis-- > 0;)
        number = number * sizes[axis] + id[axis];
    return number;
}

/// The innermost field of an element that holds all of these bytes.
struct Part {
    std::string path;
    const TypeLayout* type;
};

Part partOf(const TypeLayout& type, std::size_t within, std::size_t bytes, std::string path = {})
{
    if (bytes >= type.size)
        return {path, &type};
    if (type.kind == Kind::Struct)
        for (const TypeLayout& field : type.members)
            if (within >= field.offset && within + bytes <= field.offset + field.size)
                return partOf(field, within - field.offset, bytes, path + '.' + field.fieldName);
    if (type.kind == Kind::Array) {
        const TypeLayout& item = type.members.at(0);
        if (item.size != 0 && within % item.size + bytes <= item.size)
            return partOf(item, within % item.size, bytes,
                          fmt::format("{}[{}]", path, within / item.size));
    }
    const std::size_t size = itemSize(type.scalar);
    if (type.kind == Kind::Number && type.lanes > 1 && bytes >= size && bytes < type.lanes * size) {
        path += type.lanes > 4 ? ".s" : ".";
        for (std::size_t lane = within / size; lane < (within + bytes) / size && lane < 16; ++lane)
            path += type.lanes > 4 || lane > 3 ? "0123456789abcdef"[lane] : "xyzw"[lane];
    }
    return {path, &type};
}

} // namespace

Shape LaunchRange::groups() const
{
    Shape counts = global;
    for (std::size_t axis = 0; axis < counts.size(); ++axis)
        counts[axis] = divUp(global[axis], local[axis]);
    return counts;
}

Shape LaunchRange::globalId(std::uint64_t item) const
{
    Shape id = idOf(item, global);
    for (std::size_t axis = 0; axis < offset.size(); ++axis)
        id[axis] += offset[axis];
    return id;
}

std::uint64_t LaunchRange::numberOf(const Shape& globalId) const
{
    Shape id = globalId.empty() ? this->globalId(0) : globalId;
    // An id of 0 may be given for a dimension that the launch doesn't have.
    while (id.size() > global.size() && id.back() == 0)
        id.pop_back();
    bool fits = id.size() == global.size();
    for (std::size_t axis = 0; fits && axis < id.size(); ++axis) {
        id[axis] -= offset.empty() ? 0 : offset[axis];
        fits = id[axis] < global[axis];
    }
    if (!fits)
        throw usageError("There is no work-item {}: the launch has those from {} to {}.",
                         formatId(globalId), formatId(this->globalId(0)),
                         formatId(this->globalId(elementCount(global) - 1)));
    return flatNumber(id, global);
}

std::size_t LaunchRange::rankOf(std::uint64_t item) const
{
    const Shape sizes = localOf(groupOf(item));
    std::size_t rank = 0;
    std::size_t stride = 1;
    for (std::size_t axis = 0; axis < global.size(); ++axis) {
        rank += item % global[axis] % local[axis] * stride;
        item /= global[axis];
        stride *= sizes[axis];
    }
    return rank;
}

Shape LaunchRange::localId(std::uint64_t item) const
{
    Shape id = idOf(item, global);
    for (std::size_t axis = 0; axis < id.size(); ++axis)
        id[axis] %= local[axis];
    return id;
}

Shape LaunchRange::groupId(std::uint64_t group) const
{
    return idOf(group, groups());
}

Shape LaunchRange::localOf(std::uint64_t group) const
{
    Shape sizes = groupId(group);
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        sizes[axis] = std::min(local[axis], global[axis] - sizes[axis] * local[axis]);
    return sizes;
}

std::uint64_t LaunchRange::groupOf(std::uint64_t item) const
{
    std::uint64_t group = 0;
    std::uint64_t stride = 1;
    for (std::size_t axis = 0; axis < global.size(); ++axis) {
        group += item % global[axis] / local[axis] * stride;
        item /= global[axis];
        stride *= divUp(global[axis], local[axis]);
    }
    return group;
}

std::uint64_t LaunchRange::itemOf(std::uint64_t group, std::size_t index) const
{
    Shape id = idOf(index, localOf(group));
    const Shape corner = groupId(group);
    for (std::size_t axis = 0; axis < id.size(); ++axis)
        id[axis] += corner[axis] * local[axis];
    return flatNumber(id, global);
}

void LaunchRange::listItems(std::uint64_t group, std::vector<std::uint64_t>& items) const
{
    const Shape sizes = localOf(group);
    items.assign(1, itemOf(group, 0));
    std::uint64_t stride = 1;
    for (std::size_t axis = 0; axis < sizes.size(); stride *= global[axis++])
        for (std::size_t i = 0, more = items.size() * (sizes[axis] - 1); i < more; ++i)
            items.push_back(items[i] + stride);
}

std::string formatId(const Shape& id)
{
    return id.size() == 1 ? std::to_string(id[0]) : fmt::format("({})", fmt::join(id, ", "));
}

std::string TracedArray::elementName(std::int64_t element) const
{
    if (declared && shape.empty() && element == 0)
        return name;
    std::string indices;
    for (std::size_t axis = declared ? shape.size() : 0; axis > 1; --axis) {
        const auto length = static_cast<std::int64_t>(shape[axis - 1]);
        indices.insert(0, fmt::format("[{}]", element % length));
        element /= length;
    }
    return fmt::format("{}[{}]{}", name, element, indices);
}

std::string TracedArray::partName(std::int64_t element, std::size_t within, std::size_t bytes) const
{
    const auto more = static_cast<std::int64_t>((within + bytes - 1) / type.size);
    return elementName(element) +
           (more > 0 ? " to " + elementName(element + more) : partOf(type, within, bytes).path);
}

TypeLayout TracedArray::partType(std::size_t within, std::size_t bytes) const
{
    TypeLayout part = *partOf(type, within, bytes).type;
    if (bytes == part.size)
        return part;
    if (const std::size_t size = itemSize(part.scalar);
        part.kind == Kind::Number && bytes % size == 0) {
        return {.kind = Kind::Number, .size = bytes, .scalar = part.scalar, .lanes = bytes / size};
    }
    const TypeLayout element = part.kind == Kind::Array ? part.members.at(0) : part;
    return element.size != 0 && bytes % element.size == 0
               ? repeatedType(element, bytes / element.size)
               : TypeLayout{.size = bytes};
}

std::pair<std::int64_t, std::uint32_t> elementAt(const TracedArray& array, std::int64_t offset)
{
    const auto size = static_cast<std::int64_t>(array.type.size);
    const std::int64_t element = offset / size - (offset % size < 0 ? 1 : 0);
    return {element, static_cast<std::uint32_t>(offset - element * size)};
}

std::span<const Access> Trace::accesses() const
{
    return {reinterpret_cast<const Access*>(records.bytes().data()),
            records.bytes().size() / sizeof(Access)};
}

std::size_t Trace::phases() const
{
    std::size_t most = 0;
    for (const TracedGroup& group : groups)
        most = std::max(most, group.barriers.size());
    return most + 1;
}

std::size_t Trace::extent(const Access& access) const
{
    return divUp(access.within + access.bytes, arrays[access.array].type.size);
}

std::string Trace::describeTarget(const Access& access) const
{
    return arrays[access.array].partName(access.element, access.within, access.bytes);
}

std::string Trace::describeValue(const Access& access) const
{
    if (access.state != Access::State::Known)
        return access.outside()                         ? "out of bounds"
               : access.state == Access::State::Skipped ? "unknown"
                                                        : "uninitialised";
    const std::span bytes = values.bytes().subspan(access.value, access.bytes);
    return Datum{.type = arrays[access.array].partType(access.within, access.bytes),
                 .bytes = {bytes.begin(), bytes.end()}}
        .text();
}

AccessCounts Trace::countRequest(std::span<const Access> request) const
{
    if (request.empty())
        return {};
    const TracedArray& array = arrays[request.front().array];
    std::vector<LaneAccess> lanes;
    for (const Access& access : request)
        if (!access.outside())
            lanes.push_back({access.item, access.offsetIn(array), access.bytes});
    return kernelpad::countRequest(lanes, array.space);
}

} // namespace kernelpad
