#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/monitor/fault_list.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

constexpr std::size_t noArray = SIZE_MAX;

std::string act(AccessKind kind, const std::string& target)
{
    return std::array{"reads ", "writes ", "atomically updates "}.at(
               static_cast<std::size_t>(kind)) +
           target;
}

std::string fenceFor(const TracedArray& array)
{
    return array.isLocal() ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
}

/// How a race's sentence ends, and what to try.
std::pair<std::string, std::string> explain(const Touch& first, const Touch& second,
                                            Conflict::Harmless harmless, const TracedArray& array)
{
    if (harmless == Conflict::Harmless::SameValue)
        return {", with the same value", "That does no harm as long as the values are the same."};
    if (harmless == Conflict::Harmless::Guess)
        return {"", "That does no harm if the value is only a guess for atomic_cmpxchg."};
    if (first.group != second.group)
        return {". They are in different work-groups, so no barrier can help",
                "Give each work-item an element of its own to write, in an array that the others "
                "don't read; or use an atomic function; or split the work into two kernels."};
    if (first.phase != second.phase)
        return {", and the barrier between lacks " + fenceFor(array),
                "A barrier orders only the kinds of memory that it names. Add " + fenceFor(array) +
                    " to it."};
    const std::string barrier = "barrier(" + fenceFor(array) + ")";
    const std::string ending = ", with no barrier between";
    if (first.line != second.line)
        return {ending, "Put " + barrier + " between the two, where every work-item reaches it."};
    if (first.kind == second.kind)
        return {ending, "Give each work-item an element of its own, or use an atomic function."};
    return {ending,
            "In a loop, end each pass with " + barrier +
                ". If the line reads what it overwrites for others, read into a private variable, "
                "wait at a barrier, and then write. To add to one element, use an atomic."};
}

} // namespace

std::pair<std::int64_t, std::uint32_t> elementAt(const TracedArray& array, std::int64_t offset)
{
    const auto size = static_cast<std::int64_t>(array.type.size);
    const std::int64_t element = offset / size - (offset % size < 0 ? 1 : 0);
    return {element, static_cast<std::uint32_t>(offset - element * size)};
}

FaultList::FaultList(std::string kernel, const LaunchRange& range,
                     const std::vector<TracedArray>& arrays, const AssembledSource& source)
    : kernel_(std::move(kernel)), range_(range), arrays_(arrays), source_(source)
{
}

SourceLine FaultList::locate(int line) const
{
    const SourcePlace place = line > 0 ? source_.locate(line) : SourcePlace();
    return {place.file, place.line};
}

std::string FaultList::lineName(int line, int beside) const
{
    const SourceLine place = locate(line);
    return fmt::format("line {}{}", place.line,
                       place.file == locate(beside).file ? "" : " of " + place.file);
}

std::string FaultList::itemName(std::uint64_t item) const
{
    return formatId(range_.globalId(item));
}

std::string FaultList::nameOf(std::size_t array, std::int64_t offset, std::size_t bytes) const
{
    const auto [element, within] = elementAt(arrays_[array], offset);
    return arrays_[array].partName(element, within, bytes);
}

Finding* FaultList::count(const Key& key, std::uint64_t item, int rank)
{
    Fault& fault = faults_.try_emplace(key, Fault{{.count = 0}}).first->second;
    Finding& finding = fault.finding;
    if (rank > 0 && fault.rank == 0)
        finding.count = 0;
    if (rank > 0 || fault.rank <= 0)
        ++finding.count;
    if (rank < fault.rank || (rank == fault.rank && item >= fault.item))
        return nullptr;
    fault.item = item;
    fault.rank = rank;
    finding.kind = key.kind;
    finding.beforeStart = key.beforeStart;
    finding.place = locate(key.line);
    finding.kernel = kernel_;
    finding.array = key.array == noArray ? "" : arrays_[key.array].name;
    return &finding;
}

void FaultList::addRace(const Touch& touch, const Conflict& conflict)
{
    const bool leads =
        touch.kind != conflict.earlier.kind &&
        (touch.kind == AccessKind::Write || conflict.earlier.kind == AccessKind::Read);
    const Touch& first = leads ? touch : conflict.earlier;
    const Touch& second = leads ? conflict.earlier : touch;
    // Advice to add a barrier would mislead where the same lines also race between work-groups.
    const int rank = conflict.harmless != Conflict::Harmless::No ? 0
                     : first.group == second.group               ? 1
                                                                 : 2;
    Finding* finding = count({FindingKind::Race, first.array, std::min(first.line, second.line),
                              std::max(first.line, second.line)},
                             touch.item, rank);
    if (!finding)
        return;
    const auto target = [&](const Touch& one) {
        return nameOf(one.array, static_cast<std::int64_t>(conflict.offset), conflict.bytes);
    };
    const auto [ending, advice] = explain(first, second, conflict.harmless, arrays_[first.array]);
    finding->place = locate(first.line);
    finding->other = locate(second.line);
    finding->message = fmt::format(
        "Work-item {} {} on {} while work-item {} {}{} on {}{}.", itemName(first.item),
        act(first.kind, target(first)), lineName(first.line, second.line), itemName(second.item),
        first.kind == second.kind ? "also " : "",
        act(second.kind, first.array == second.array ? "it" : "it as " + target(second)),
        first.line == second.line ? "the same line" : lineName(second.line, first.line), ending);
    finding->advice = advice;
}

std::string FaultList::adviseOnBounds(const TracedArray& array, std::int64_t offset) const
{
    if (offset < 0)
        return "Look for an index that can be negative, such as i - 1 in the first work-item.";
    if (array.isLocal())
        return fmt::format("A local array serves one work-group, here of {}. Index it with "
                           "get_local_id, and make it large enough.",
                           formatCount(range_.groupSize(), "work-item"));
    if (!array.declared && elementCount(range_.global) > array.size())
        return fmt::format("The launch has {}, so some have no element. Add a bounds test, such as "
                           "if (i < n).",
                           formatCount(elementCount(range_.global), "work-item"));
    return "Compare the index with the array's size before the access, or make the array larger.";
}

void FaultList::addBadAccess(std::uint64_t item, int line, const MemoryAccess& access)
{
    Finding* finding = count({FindingKind::Bounds, access.array.value_or(noArray), line, 0,
                              access.array && access.offset < 0},
                             item);
    if (!finding)
        return;
    const auto say = [&](const std::string& deed, const std::string& rest) {
        finding->message = fmt::format("Work-item {} {} on {}{}.", itemName(item), deed,
                                       lineName(line, line), rest);
    };
    if (!access.array) {
        say(act(access.kind, "memory that belongs to no array"), "");
        finding->advice = "Look for a null pointer, or one that is made from a number.";
        return;
    }
    const TracedArray& array = arrays_[*access.array];
    const std::string target = nameOf(*access.array, access.offset, access.bytes);
    if (access.badIndex && (access.value || array.shape.size() > 1)) {
        say(act(access.kind, fmt::format("{} at the index {}", array.name, access.badIndex->index)),
            ", in a dimension of length " + formatCount(access.badIndex->length));
        finding->advice = "Each index must stay within its own dimension.";
    } else if (access.value) {
        say(act(access.kind, target), ", at an address that is not aligned for the pointer's type");
        finding->advice = "A GPU may stop at this. Use vloadn and vstoren in place of the cast.";
    } else {
        say(act(access.kind, target),
            access.offset < 0
                ? ", before the start of " + array.name
                : fmt::format(", but {} has {}", array.name, formatCount(array.size(), "element")));
        finding->advice = adviseOnBounds(array, access.offset);
    }
}

void FaultList::addUninitialised(const UnwrittenRead& read, int line,
                                 const std::function<std::string()>& fate)
{
    Finding* finding = count({FindingKind::Uninitialised, read.array, read.line}, read.item);
    if (!finding)
        return;
    const TracedArray& array = arrays_[read.array];
    finding->other = line == read.line ? SourceLine() : locate(line);
    const std::string outcome =
        fate() + (line == read.line ? "" : " on " + lineName(line, read.line));
    // The compiler's name for a function's result.
    if (array.name == "retval") {
        finding->message =
            fmt::format("Work-item {} leaves a function on {} without a return, and the result {}.",
                        itemName(read.item), lineName(read.line, line), outcome);
        finding->advice = "Return a value on every path through the function.";
        return;
    }
    finding->message = fmt::format(
        "Work-item {} reads {} on {} before anything has written it, and the value {}.",
        itemName(read.item), nameOf(read.array, static_cast<std::int64_t>(read.offset), read.bytes),
        lineName(read.line, line), outcome);
    finding->advice =
        array.space == AddressSpace::Private
            ? "Give " + array.name + " a value where it is declared."
        : array.isLocal()
            ? "Local memory starts with any values. Write each element that is read, also in "
              "work-items beyond the end of the data, and then wait at a barrier."
            : fmt::format("The output '{}' starts with any values. Write it first, or start it as "
                          "zeros.",
                          array.notebookArray);
}

void FaultList::addDivergence(std::uint64_t group,
                              const std::vector<std::optional<Arrival>>& waiting)
{
    const Arrival first = **std::ranges::find_if(waiting, &std::optional<Arrival>::has_value);
    const auto isThere = [&](const std::optional<Arrival>& at) {
        return at && at->site == first.site && at->passes == first.passes;
    };
    const auto stray = std::ranges::find_if_not(waiting, isThere);
    Finding* finding = stray == waiting.end()
                           ? nullptr
                           : count({FindingKind::Barrier, noArray, first.line}, group);
    if (!finding)
        return;
    const int otherLine = *stray ? (*stray)->line : first.line;
    finding->other = *stray ? locate(otherLine) : SourceLine();
    finding->message = fmt::format(
        "Only {} of the {} work-items of work-group {} reach the barrier on {}: work-item {} waits "
        "there while work-item {} {}.",
        formatCount(static_cast<std::uint64_t>(std::ranges::count_if(waiting, isThere))),
        formatCount(waiting.size()), formatId(range_.groupId(group)),
        lineName(first.line, otherLine), itemName(range_.itemOf(group, first.item)),
        itemName(range_.itemOf(group, static_cast<std::size_t>(stray - waiting.begin()))),
        !*stray                        ? "ends without it"
        : (*stray)->site == first.site ? "comes to it in another pass of the loop"
        : otherLine == first.line      ? "comes to that line by another way"
                                       : "waits at another on " + lineName(otherLine, first.line));
    finding->advice =
        "All work-items of a group must reach the same barrier, in every pass of a loop. Move it "
        "out of the if or the loop that depends on the work-item, and don't return "
        "before it.";
}

void FaultList::addMisusedCopy(std::uint64_t group, int line)
{
    if (Finding* finding = count({FindingKind::Barrier, noArray, line}, group)) {
        finding->message = fmt::format("The work-items of work-group {} don't all start and await "
                                       "the same asynchronous copy, as seen on {}.",
                                       formatId(range_.groupId(group)), lineName(line, line));
        finding->advice = "All must call async_work_group_copy with the same arguments, and then "
                          "wait_group_events.";
    }
}

void FaultList::moveTo(std::vector<Finding>& findings, std::vector<Finding>& notes)
{
    // A read that comes too early is unwritten only by the order in which Oclgrind happens to run.
    const auto isEcho = [this](const Key& read) {
        return read.kind == FindingKind::Uninitialised &&
               std::ranges::any_of(faults_, [&](const auto& entry) {
                   const Key& race = entry.first;
                   return race.kind == FindingKind::Race && entry.second.rank > 0 &&
                          race.array == read.array && race.line != race.otherLine &&
                          (race.line == read.line || race.otherLine == read.line);
               });
    };
    for (auto& [key, fault] : faults_)
        if (!isEcho(key))
            addFinding(fault.rank > 0 ? findings : notes, std::move(fault.finding));
    faults_.clear();
}

} // namespace kernelpad
