#include <kernelpad/engine/device_arrays.h>
#include <kernelpad/engine/struct_fields.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/protocol/results.h>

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

/// The first elements, and after them the poison or else zeros.
Array resized(const Array& values, const Shape& shape, const std::optional<Poison>& poison)
{
    if (values.size() == elementCount(shape))
        return values.reshaped(shape);
    ArrayBuilder result(values.dtype(), shape);
    if (poison)
        std::ranges::copy(poison->filled(shape).bytes(), result.bytes().begin());
    else
        std::ranges::fill(result.bytes(), std::byte{0});
    std::copy_n(values.bytes().begin(), std::min(values.bytes().size(), result.bytes().size()),
                result.bytes().begin());
    return std::move(result).finish();
}

bool sameBytes(const Array& a, const Array& b)
{
    return a.size() == 0 || a.bytes().data() == b.bytes().data() ||
           std::memcmp(a.bytes().data(), b.bytes().data(), a.bytes().size()) == 0;
}

} // namespace

DeviceArrays::DeviceArrays(Job& job, const std::set<std::string>& names, Protection protection,
                           const Held& held)
    : job_(job), guarded_(protection == Protection::Guarded)
{
    const Workspace& workspace = job.workspace;
    const auto sizes = listOf(names, [&](const std::string& name) {
        return workspace.layout(workspace.definition(name)).bytes();
    });
    const Clock::time_point start = Clock::now();
    const std::vector<GuardedBuffer> buffers =
        job.device.buffers(guarded_ ? sizes : std::vector<std::size_t>());
    job.report.setup.buffers = secondsSince(start);

    for (const std::string& home : names) {
        const auto now =
            std::ranges::find(held, home, [](const auto& one) { return one.second.home; });
        entries_.emplace(
            now == held.end() ? home : now->first,
            makeEntry(workspace.definition(home),
                      guarded_ ? std::optional(buffers[entries_.size()]) : std::nullopt,
                      now == held.end() ? nullptr : &now->second.values));
    }
}

/// Without `values`, the array starts as the notebook says.
DeviceArrays::Entry DeviceArrays::makeEntry(const ArrayDef& array,
                                            std::optional<GuardedBuffer> buffer,
                                            const Array* values)
{
    const Queue& queue = job_.device.queue();
    const ArrayType& layout = job_.workspace.layout(array);
    const bool changed = values || array.isOutput();
    if (!changed)
        values = &job_.workspace.input(array).array;
    // The simulator runs only a part of a large launch. So a large input is mapped copy-on-write,
    // and only the pages that are written take memory.
    if (!buffer && values && layout.bytes() >= largeArrayBytes) {
        buffer.emplace(queue.context(), layout.bytes(), job_.channel.arrays().privateCopy(*values));
        return {.memory = {queue, *buffer, layout}, .changed = changed, .home = array.name};
    }
    if (!buffer)
        buffer.emplace(queue.context(), layout.bytes(), false);
    buffer->arm(queue, entries_.size());
    Entry entry{.memory = {queue, *buffer, layout}, .changed = changed, .home = array.name};
    if (array.isOutput() && guarded_)
        entry.poison.emplace(layout.dtype, std::ranges::count_if(entries_, [](const auto& other) {
                                 return other.second.poison.has_value();
                             }));
    // Only a frame skips the upload of values that the buffer already holds. A run with checks
    // can't rely on them, as a stray write of an earlier kernel may have changed them.
    const std::optional<Array> known =
        job_.request.frame ? entry.memory.knownValues() : std::nullopt;
    if (values && !(known && known->bytes().data() == values->bytes().data())) {
        announce("Uploading", array.name);
        entry.memory.write(*values, job_.report.upload);
        entry.memory.setKnownValues(*values);
    } else if (!values && entry.poison) {
        entry.memory.fill(entry.poison->pattern());
    }
    return entry;
}

void DeviceArrays::announce(const char* verb, const std::string& name) const
{
    const Workspace& workspace = job_.workspace;
    if (!job_.quiet && !job_.isAmidSteps &&
        workspace.layout(workspace.definition(name)).bytes() >= largeArrayBytes)
        job_.channel.send(Progress{Progress::Stage::Transferring, verb + (' ' + name)});
}

DeviceArrays::Held DeviceArrays::held()
{
    Held all;
    for (auto& [name, entry] : entries_)
        if (entry.changed)
            all[name] = {entry.home, read(entry, Reading::ToShow)};
    return all;
}

bool DeviceArrays::canHold(const Job& job, const std::set<std::string>& names, const Held& held)
{
    return std::ranges::all_of(held, [&](const auto& entry) {
        const auto& [home, values] = entry.second;
        return names.contains(home) && job.workspace.layout(job.workspace.definition(home)) ==
                                           ArrayType{values.dtype(), values.shape()};
    });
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
    // After a swap of arrays of different shapes, an input may not fit its memory. Undo the swaps.
    if (std::ranges::any_of(entries_, [this](const auto& entry) {
            return entry.second.memory.layout().shape != job_.workspace.shape(entry.first);
        }))
        for (auto& [name, entry] : entries_)
            while (entry.home != name)
                swap(name, std::string(entry.home));

    Transfer uncounted;
    for (auto& [name, entry] : entries_) {
        const ArrayDef& array = job_.workspace.definition(name);
        if (array.isOutput() || !(std::exchange(entry.changed, false) || all))
            continue;
        if (const auto copy = copies_.find(name); copy != copies_.end())
            entry.memory.copyFrom(copy->second);
        else
            entry.memory.write(job_.workspace.input(array).array, uncounted);
        entry.memory.willBeWritten(false);
    }
    job_.device.queue().finish();
}

const Buffer& DeviceArrays::asBuffer(const std::string& name)
{
    return entries_.at(name).memory.asBuffer(job_.report.upload);
}

void DeviceArrays::fitToMemory(BufferBinding& binding) const
{
    const auto& [name, entry] = *entries_.find(binding.array);
    const std::size_t bytes = entry.memory.layout().bytes();
    if (entry.home == name ||
        bytes == job_.workspace.layout(job_.workspace.definition(name)).bytes())
        return;
    binding.start = std::min(binding.start, bytes);
    binding.size = std::min(binding.size.value_or(bytes), bytes - binding.start);
}

Buffer DeviceArrays::partOf(const BufferBinding& binding)
{
    const Buffer& whole = asBuffer(binding.array);
    const Queue& queue = job_.device.queue();
    if (!binding.size || *binding.size == whole.size())
        return whole;
    if (binding.start % queue.context().baseAlignment() == 0)
        return whole.subBuffer(binding.start, *binding.size);
    Buffer copy = GuardedBuffer(queue.context(), *binding.size, guarded_).inner();
    queue.copy(whole, copy, {.rowBytes = *binding.size, .from = {binding.start}});
    return copy;
}

void DeviceArrays::takeBack(const BufferBinding& binding, const Buffer& part)
{
    const Queue& queue = job_.device.queue();
    if (binding.start % queue.context().baseAlignment() != 0)
        queue.copy(part, asBuffer(binding.array), {.rowBytes = part.size(), .to = {binding.start}});
}

const Image& DeviceArrays::asImage(const ImageBinding& binding)
{
    if (entries_.at(binding.array).memory.layout().shape != job_.workspace.shape(binding.array))
        throw argumentError("'{}' is an image, so it can change places only with an array of the "
                            "same shape.",
                            binding.array);
    return entries_.at(binding.array).memory.asImage(binding, job_.report.upload);
}

void DeviceArrays::willBeWritten(const Binding& binding, const TypeLayout& type)
{
    Entry& entry = entries_.at(*arrayOf(binding));
    entry.changed = entry.unchecked = true;
    entry.writtenAs = type;
    entry.memory.willBeWritten(std::holds_alternative<ImageBinding>(binding));
}

void DeviceArrays::swap(const std::string& first, const std::string& second)
{
    std::swap(entries_.at(first), entries_.at(second));
    entries_.at(first).changed = entries_.at(second).changed = true;
}

void DeviceArrays::assign(const std::string& name, const Array& values)
{
    Entry& entry = entries_.at(name);
    entry.memory.write(resized(values, entry.memory.layout().shape, entry.poison),
                       job_.report.upload);
    entry.memory.willBeWritten(false);
    entry.changed = true;
}

std::vector<std::byte> DeviceArrays::bytesAt(const std::string& name, std::size_t offset,
                                             std::size_t count)
{
    std::vector<std::byte> bytes(count);
    if (const Buffer& buffer = asBuffer(name); offset + count <= buffer.size())
        job_.device.queue().read(buffer, std::span(bytes), offset);
    return bytes;
}

Array DeviceArrays::read(Entry& entry, Reading reading)
{
    ArrayFiles& files = job_.channel.arrays();
    Transfer& transfer = job_.report.readBack;
    if (reading == Reading::ForSteps)
        return entry.memory.read(transfer);
    if (!job_.request.frame)
        return entry.memory.read(transfer, files.maker(), reading == Reading::ToShowLast);
    if (const std::optional<Array> known = entry.memory.knownValues())
        return *known;
    Array values = files.share(entry.memory.read(transfer, files.maker()));
    entry.memory.setKnownValues(values);
    return values;
}

Array DeviceArrays::contents(const ArrayDef& array, Reading reading)
{
    const auto entry = entries_.find(array.name);
    const ArrayType& layout = job_.workspace.layout(array);
    if (entry != entries_.end() && entry->second.changed)
        return resized(read(entry->second, reading), layout.shape, entry->second.poison);
    return array.isOutput() ? Poison(layout.dtype).filled(layout.shape)
                            : job_.workspace.input(array).array;
}

std::vector<ArrayResult> DeviceArrays::snapshot()
{
    // A snapshot's transfers don't count towards the run's time.
    const Transfer counted = job_.report.readBack;
    std::vector<ArrayResult> arrays = job_.report.arrays;
    for (ArrayResult& result : arrays)
        result.after = valuesOf(result, Reading::ToShow);
    job_.report.readBack = counted;
    return arrays;
}

std::optional<Poison> DeviceArrays::poisonOf(const ArrayResult& result) const
{
    const auto entry = entries_.find(result.name);
    const bool isUnused = entry == entries_.end();
    if (!isInteger(result.dtype) || (isUnused && !result.before))
        return Poison(result.dtype);
    return isUnused ? std::nullopt : entry->second.poison;
}

Array DeviceArrays::cleanContents(const ArrayResult& result, Reading reading)
{
    const Array now = contents(job_.workspace.definition(result.name), reading);
    const auto entry = entries_.find(result.name);
    return entry != entries_.end() && entry->second.poison
               ? entry->second.poison->withoutPadding(now, entry->second.writtenAs)
               : now;
}

ArrayValues DeviceArrays::shared(const Array& values, const std::optional<Array>& unwritten) const
{
    ArrayFiles& files = job_.channel.arrays();
    return {files.share(values), summarize(values, unwritten),
            unwritten ? std::optional(files.share(*unwritten)) : std::nullopt};
}

ArrayValues DeviceArrays::valuesOf(const ArrayResult& result, Reading reading)
{
    announce("Reading back", result.name);
    const Array now = cleanContents(result, reading);
    if (result.before && sameBytes(now, result.before->array))
        return *result.before;
    announce("Summarising", result.name);
    ArrayValues values = shared(now, {});
    const std::optional<Poison> poison = poisonOf(result);
    if (poison && (isInteger(result.dtype) || values.summary.nanCount > 0))
        if (const std::optional<Array> unwritten = poison->find(now))
            return shared(values.array, unwritten);
    return values;
}

void DeviceArrays::readBack()
{
    for (ArrayResult& result : job_.report.arrays) {
        result.after = valuesOf(result, Reading::ToShowLast);
        splitFields(result, job_.channel.arrays());
    }
}

void DeviceArrays::confirmUnwritten(const std::function<void()>& runSteps)
{
    // The second run is no part of the report, and swaps would move the poisons again.
    RunReport report = job_.report;
    std::map<std::string, std::optional<Poison>> poisons;
    for (const ArrayResult& result : report.arrays)
        poisons[result.name] = poisonOf(result);
    restore(true);
    for (auto& [name, entry] : entries_) {
        const ArrayDef& array = job_.workspace.definition(name);
        if (array.isOutput())
            entry.memory.fill(poisons[name]
                                  .value_or(Poison(job_.workspace.layout(array).dtype))
                                  .alternative()
                                  .pattern());
    }
    runSteps();
    for (ArrayResult& result : report.arrays) {
        const std::optional<Poison>& poison = poisons[result.name];
        const auto entry = entries_.find(result.name);
        if (poison && entry != entries_.end() && entry->second.changed &&
            (!result.before || hasChanged(result)))
            result.after = shared(
                result.after->array,
                poison->confirm(result.after->array, cleanContents(result, Reading::ForSteps)));
    }
    job_.report = std::move(report);
}

void DeviceArrays::checkGuards(std::string_view culprit, const Shape& global)
{
    for (auto& [name, entry] : entries_) {
        if (!std::exchange(entry.unchecked, false) || !guarded_)
            continue;
        if (const std::optional<Overrun> overrun = entry.memory.findOverrun())
            throw Error(ErrorKind::Overrun,
                        describeOverrun(*overrun, culprit, name,
                                        elementCount(entry.memory.layout().shape), global));
    }
}

} // namespace kernelpad
