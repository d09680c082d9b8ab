#include <kernelpad/engine/device_arrays.h>
#include <kernelpad/engine/poison.h>
#include <kernelpad/model/units.h>
#include <kernelpad/notebook/launch_limits.h>

#include <fmt/core.h>

#include <cstring>

namespace kernelpad {
namespace {

std::string describeOverrun(const Overrun& overrun, std::string_view culprit,
                            const std::string& name, std::size_t size, const Shape& global)
{
    const char* atLeast = overrun.reachesEdge ? "at least " : "";
    const std::string elements = formatCount(overrun.elements, "element");
    if (overrun.before)
        return fmt::format("{} wrote {}{} before the start of '{}', down to index -{}. Look for an "
                           "index that can be negative, such as i - 1 in the first work-item.",
                           culprit, atLeast, elements, name, formatCount(overrun.furthest));
    const std::string advice =
        !global.empty() && elementCount(global) > size
            ? fmt::format("The global size is {}, so some work-items have no element: add a bounds "
                          "test, such as if (i < n).",
                          formatRange(global))
            : "Compare each index with the array's size, or make the array larger.";
    return fmt::format("{} wrote {}{} past the end of '{}', which has {}, up to index {}. {}",
                       culprit, atLeast, elements, name, formatCount(size),
                       formatCount(size + overrun.furthest - 1), advice);
}

Array poisoned(const ArrayType& layout)
{
    ArrayBuilder array(layout.dtype, layout.shape);
    const std::vector<std::byte> poison = poisonFor(layout.dtype);
    const std::span<std::byte> bytes = array.bytes();
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = poison[i & (poison.size() - 1)];
    return std::move(array).finish();
}

bool sameBytes(const Array& a, const Array& b)
{
    return a.size() == 0 || a.bytes().data() == b.bytes().data() ||
           std::memcmp(a.bytes().data(), b.bytes().data(), a.bytes().size()) == 0;
}

} // namespace

DeviceArrays::DeviceArrays(Job& job, const std::set<std::string>& names, Protection protection)
    : job_(job), guarded_(protection == Protection::Guarded)
{
    const Workspace& workspace = job.workspace;
    std::vector<std::size_t> sizes;
    sizes.reserve(names.size());
    for (const std::string& name : names)
        sizes.push_back(workspace.layout(workspace.definition(name)).bytes());
    const Clock::time_point start = Clock::now();
    std::vector<GuardedBuffer> buffers =
        job.device.buffers(guarded_ ? sizes : std::vector<std::size_t>());
    for (std::size_t i = buffers.size(); i < sizes.size(); ++i)
        buffers.emplace_back(job.device.queue().context(), sizes[i], false);
    job.report.setup.buffers = secondsSince(start);

    for (const std::string& name : names) {
        const ArrayDef& array = workspace.definition(name);
        GuardedBuffer& buffer = buffers[entries_.size()];
        buffer.arm(job.device.queue(), entries_.size());
        Resident resident(job.device.queue(), buffer, workspace.layout(array));
        if (!array.isOutput())
            resident.write(workspace.input(array).array, job.report.upload);
        else if (guarded_)
            resident.fill(poisonFor(workspace.layout(array).dtype));
        entries_.emplace(name, Entry{std::move(resident), array.isOutput()});
    }
}

void DeviceArrays::keepCopies()
{
    const Queue& queue = job_.device.queue();
    for (const auto& [name, entry] : entries_) {
        const ArrayDef& array = job_.workspace.definition(name);
        if (array.isOutput())
            continue;
        const std::span<const std::byte> bytes = job_.workspace.input(array).array.bytes();
        queue.write(copies_.try_emplace(name, queue.context(), bytes.size()).first->second, bytes);
    }
}

void DeviceArrays::restore(bool all)
{
    Transfer uncounted;
    for (auto& [name, entry] : entries_) {
        const ArrayDef& array = job_.workspace.definition(name);
        if (array.isOutput() || !(std::exchange(entry.changed, false) || all))
            continue;
        if (const auto copy = copies_.find(name); copy != copies_.end())
            entry.resident.copyFrom(copy->second);
        else
            entry.resident.write(job_.workspace.input(array).array, uncounted);
        entry.resident.willBeWritten(false);
    }
    job_.device.queue().finish();
}

const Buffer& DeviceArrays::asBuffer(const std::string& name)
{
    return entries_.at(name).resident.asBuffer(job_.report.upload);
}

const Image& DeviceArrays::asImage(const ImageBinding& binding)
{
    return entries_.at(binding.array).resident.asImage(binding, job_.report.upload);
}

void DeviceArrays::willBeWritten(const Binding& binding, const TypeLayout& type)
{
    Entry& entry = entries_.at(*arrayOf(binding));
    entry.changed = entry.unchecked = true;
    entry.writtenAs = type;
    entry.resident.willBeWritten(std::holds_alternative<ImageBinding>(binding));
}

void DeviceArrays::swap(const std::string& first, const std::string& second)
{
    std::swap(entries_.at(first), entries_.at(second));
    entries_.at(first).changed = entries_.at(second).changed = true;
}

Array DeviceArrays::contents(const ArrayDef& array)
{
    const auto entry = entries_.find(array.name);
    if (entry != entries_.end() && entry->second.changed)
        return entry->second.resident.read(job_.report.readBack);
    return array.isOutput() ? poisoned(job_.workspace.layout(array))
                            : job_.workspace.input(array).array;
}

std::vector<ArrayResult> DeviceArrays::snapshot()
{
    // Looking on is no part of the run's time.
    const Transfer counted = job_.report.readBack;
    std::vector<ArrayResult> arrays = job_.report.arrays;
    for (ArrayResult& result : arrays)
        result.after = valuesOf(result);
    job_.report.readBack = counted;
    return arrays;
}

ArrayValues DeviceArrays::valuesOf(const ArrayResult& result)
{
    const Array now = contents(job_.workspace.definition(result.name));
    if (result.before && sameBytes(now, result.before->array))
        return *result.before;
    return {job_.channel.arrays().share(now), summarize(now)};
}

void DeviceArrays::readBack(bool warn)
{
    for (ArrayResult& result : job_.report.arrays) {
        result.after = valuesOf(result);
        const ArrayDef& array = job_.workspace.definition(result.name);
        if (warn && array.isOutput())
            warnIfUnwritten(array, result.after->array);
    }
}

void DeviceArrays::warnIfUnwritten(const ArrayDef& array, const Array& values)
{
    const auto entry = entries_.find(array.name);
    const TypeLayout type = entry == entries_.end() ? TypeLayout() : entry->second.writtenAs;
    const Unwritten unwritten = findUnwritten(values, type.lanes == 3);
    // A struct's padding is never written either.
    const bool hasPadding = type.kind != TypeLayout::Kind::Number && type.size != 0;
    if (unwritten.count == 0 || (hasPadding && unwritten.count < values.size()))
        return;
    const std::string extent =
        unwritten.count == (type.lanes == 3 ? values.size() / 4 * 3 : values.size())
            ? fmt::format("No element of the output '{}' seems", array.name)
            : fmt::format("{} of the {} elements of the output '{}', from {}{} on, seem never",
                          formatCount(unwritten.count), formatCount(values.size()), array.name,
                          array.name, formatShape(unravelIndex(unwritten.first, values.shape())));
    job_.report.warnings.push_back(
        {ErrorKind::Check,
         extent + " to have been written. See that the global size covers the array; if the kernel "
                  "adds to what is there, start it as zeros.",
         job_.workspace.placeOf(array),
         {{"Start " + array.name + " as zeros", array}}});
    job_.report.warnings.back().fixes.back().array->init = "zeros";
}

void DeviceArrays::checkGuards(std::string_view culprit, const Shape& global)
{
    for (auto& [name, entry] : entries_) {
        if (!std::exchange(entry.unchecked, false) || !guarded_)
            continue;
        if (const std::optional<Overrun> overrun = entry.resident.findOverrun())
            throw Error(ErrorKind::Overrun,
                        describeOverrun(*overrun, culprit, name,
                                        elementCount(*job_.workspace.shape(name)), global));
    }
}

} // namespace kernelpad
