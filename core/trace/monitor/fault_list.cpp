#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/monitor/fault_list.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

constexpr std::uint32_t noArray = MemoryAccess::nowhere;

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

} // namespace

FaultList::FaultList(std::string kernel, const LaunchRange& range,
                     const std::vector<TracedArray>& arrays, const AssembledSource& source)
    : kernel_(std::move(kernel)), range_(range), arrays_(arrays), source_(source)
{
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

FaultList::Fault* FaultList::count(const Key& key, std::uint64_t item, int rank)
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
    finding.cause = static_cast<int>(key.cause);
    finding.place = locate(key.line);
    finding.kernel = kernel_;
    finding.item = key.kind == FindingKind::Barrier ? range_.globalId(range_.itemOf(item, 0))
                                                    : range_.globalId(item);
    finding.array = key.array == noArray ? "" : arrays_[key.array].name;
    return &fault;
}

/// How a race's sentence ends, and what to try.
std::pair<std::string, std::string> FaultList::explain(const Race& race, const Race::Side& first,
                                                       const Race::Side& second) const
{
    const std::string fence = fenceFor(arrays_[first.array]);
    if (race.harmless == Harmless::SameValue)
        return {", with the same value", "That does no harm as long as the values are the same."};
    if (race.harmless == Harmless::Guess)
        return {"", "That does no harm if the value is only a guess for atomic_cmpxchg."};
    if (race.between == Race::Between::Groups)
        return {". They are in different work-groups, so no barrier can help",
                "Give each work-item an element of its own to write, in an array that the others "
                "don't read; or use an atomic function; or split the work into two kernels."};
    if (race.between == Race::Between::WrongFence)
        return {", and the barrier between lacks " + fence,
                "A barrier orders only the kinds of memory that it names. Add " + fence +
                    " to it."};
    const std::string barrier = "barrier(" + fence + ")";
    if (const Race::Side& lower = first.line > second.line ? first : second;
        std::min(first.line, second.line) < race.barrierLine && race.barrierLine < lower.line)
        return {fmt::format(". The two are in different passes of the loop, so the barrier on {} "
                            "doesn't come between them",
                            lineName(race.barrierLine, first.line)),
                fmt::format("Put another {} after the {} on {}, so that all work-items end one "
                            "pass before any starts the next.",
                            barrier, lower.kind == AccessKind::Read ? "read" : "write",
                            lineName(lower.line, first.line))};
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

void FaultList::addRace(const Race& race)
{
    const bool laterLeads =
        race.later.kind != race.earlier.kind &&
        (race.later.kind == AccessKind::Write || race.earlier.kind == AccessKind::Read);
    const Race::Side& first = laterLeads ? race.later : race.earlier;
    const Race::Side& second = laterLeads ? race.earlier : race.later;
    // Advice to add a barrier would mislead where the same lines also race between work-groups.
    const int rank = race.harmless != Harmless::No           ? 0
                     : race.between == Race::Between::Groups ? 2
                                                             : 1;
    Fault* fault = count({FindingKind::Race, first.array, std::min(first.line, second.line),
                          std::max(first.line, second.line)},
                         race.laterItem, rank);
    if (!fault)
        return;
    const auto target = [&](const Race::Side& one) {
        return nameOf(one.array, static_cast<std::int64_t>(race.offset - arrays_[one.array].start),
                      race.bytes);
    };
    const auto [ending, advice] = explain(race, first, second);
    fault->finding.item = range_.globalId(laterLeads ? race.laterItem : race.earlierItem());
    fault->finding.place = locate(first.line);
    fault->finding.other = locate(second.line);
    fault->finding.message = fmt::format(
        "Work-item {} {} on {} while work-item {} {}{} on {}{}.",
        itemName(laterLeads ? race.laterItem : race.earlierItem()), act(first.kind, target(first)),
        lineName(first.line, second.line),
        itemName(laterLeads ? race.earlierItem() : race.laterItem),
        first.kind == second.kind ? "also " : "",
        act(second.kind, first.array == second.array ? "it" : "it as " + target(second)),
        first.line == second.line ? "the same line" : lineName(second.line, first.line), ending);
    fault->finding.advice = advice;
}

void FaultList::addLostUpdate(const Race& race)
{
    const bool isLater = race.earlier.readLine == 0;
    const Race::Side& split = isLater ? race.later : race.earlier;
    Fault* fault =
        count({FindingKind::Race, split.array, split.line, split.readLine, Cause::LostUpdate},
              race.laterItem);
    if (!fault)
        return;
    fault->finding.item = range_.globalId(isLater ? race.laterItem : race.earlierItem());
    fault->finding.other = locate(split.readLine);
    fault->finding.message = fmt::format(
        "Work-item {} reads {} on {} and stores a new value with an atomic function on {}. "
        "Work-item {} can change it between the two, and then one of their updates is lost.",
        itemName(isLater ? race.laterItem : race.earlierItem()),
        nameOf(split.array, static_cast<std::int64_t>(race.offset - arrays_[split.array].start),
               race.bytes),
        lineName(split.readLine, split.line),
        split.line == split.readLine ? "the same line" : lineName(split.line, split.readLine),
        itemName(isLater ? race.earlierItem() : race.laterItem));
    fault->finding.advice =
        "Make the whole update one atomic function, such as atomic_add or atomic_max. If there is "
        "none for it, repeat atomic_cmpxchg until it returns the value that you compared with.";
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

[[gnu::noinline]] void FaultList::addBadAccess(std::uint64_t item, int line,
                                               const MemoryAccess& access)
{
    const bool hasArray = access.array != noArray;
    Fault* fault = count({FindingKind::Bounds, access.array, line, 0,
                          hasArray && access.offset < 0 ? Cause::BeforeStart : Cause::Usual},
                         item);
    if (!fault)
        return;
    Finding* finding = &fault->finding;
    fault->element = hasArray ? elementAt(arrays_[access.array], access.offset).first : 0;
    fault->writes = access.kind != AccessKind::Read;
    const auto say = [&](const std::string& deed, const std::string& rest) {
        finding->message = fmt::format("Work-item {} {} on {}{}.", itemName(item), deed,
                                       lineName(line, line), rest);
    };
    if (!hasArray && access.badIndex) {
        say(fmt::format("takes component {} of a vector", access.badIndex->index),
            ", which has " + formatCount(access.badIndex->length));
        finding->advice = "Each index must stay within its vector.";
        return;
    }
    if (!hasArray) {
        say(act(access.kind, "memory that belongs to no array"), "");
        finding->advice = "Look for a null pointer, or one that is made from a number.";
        return;
    }
    const TracedArray& array = arrays_[access.array];
    const std::string target = nameOf(access.array, access.offset, access.bytes);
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

void FaultList::addUse(const Origin& origin, int line, const std::function<std::string()>& fate)
{
    const bool divides = origin.array == noArray;
    Fault* fault = count({divides ? FindingKind::Arithmetic : FindingKind::Uninitialised,
                          origin.array, origin.line, 0, divides ? Cause::Division : Cause::Usual},
                         origin.item);
    if (!fault)
        return;
    Finding* finding = &fault->finding;
    finding->other = line == origin.line ? SourceLine() : locate(line);
    const std::string outcome =
        fate() + (line == origin.line ? "" : " on " + lineName(line, origin.line));
    if (divides) {
        finding->message =
            fmt::format("Work-item {} makes an integer division by zero on {}, and the result {}.",
                        itemName(origin.item), lineName(origin.line, line), outcome);
        finding->advice =
            "That gives any value, and another on each device. Test the divisor first.";
        return;
    }
    const TracedArray& array = arrays_[origin.array];
    // The compiler's name for a function's result.
    if (array.name == "retval") {
        finding->message =
            fmt::format("Work-item {} leaves a function on {} without a return, and the result {}.",
                        itemName(origin.item), lineName(origin.line, line), outcome);
        finding->advice = "Return a value on every path through the function.";
        return;
    }
    finding->message =
        fmt::format("Work-item {} reads {} on {} before anything has written it, and the value {}.",
                    itemName(origin.item),
                    nameOf(origin.array, static_cast<std::int64_t>(origin.offset), origin.bytes),
                    lineName(origin.line, line), outcome);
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

void FaultList::addArithmetic(std::uint64_t item, int line, const ArithmeticEvent& event)
{
    using Kind = ArithmeticEvent::Kind;
    const bool isNan = event.kind == Kind::NotANumber;
    if (isNan && nanLine_ != 0 && line != nanLine_)
        return;
    if (isNan)
        nanLine_ = line;
    const Cause cause = isNan                          ? Cause::NotANumber
                        : event.kind == Kind::Overflow ? Cause::Overflow
                                                       : Cause::IdTooLarge;
    Fault* fault = count({FindingKind::Arithmetic, noArray, line, 0, cause}, item, isNan ? 0 : 1);
    if (!fault)
        return;
    Finding& finding = fault->finding;
    const std::string place = lineName(line, line);
    if (cause == Cause::Overflow) {
        finding.message =
            fmt::format("Work-item {} computes {} on {}, which overflows the type {}.",
                        itemName(item), event.describe(), place, event.type);
        finding.advice = "Signed overflow is undefined, so the compiler may assume that it never "
                         "happens. Use a wider type, or an unsigned one if it is meant to wrap.";
    } else if (cause == Cause::IdTooLarge) {
        finding.message = fmt::format("Work-item {} keeps the id {} on {} in the type {}, which it "
                                      "doesn't fit.",
                                      itemName(item), event.describe(), place, event.type);
        finding.advice = "Keep ids and sizes in a size_t.";
    } else {
        finding.message = fmt::format("Work-item {} makes the first NaN on {}, from {}.",
                                      itemName(item), place, event.describe());
        finding.advice = "All that is computed from a NaN is NaN too.";
        for (const std::string_view option : {"-cl-fast-relaxed-math", "-cl-finite-math-only"})
            if (source_.options.find(option) != std::string::npos)
                finding.advice = fmt::format(
                    "With {} the compiler may assume that there is no NaN, and drop a "
                    "test for one, such as x != x or isnan(x). Test the operands instead.",
                    option);
    }
}

void FaultList::addNeedlessDouble(int line)
{
    Fault* fault = count({FindingKind::Arithmetic, noArray, line, 0, Cause::NeedlessDouble}, 0, 0);
    if (!fault)
        return;
    fault->finding.message = fmt::format(
        "The code on {} computes in double, though all its data is float.", lineName(line, line));
    fault->finding.advice = "A constant such as 0.5 is a double, which most GPUs are many times "
                            "slower at. Write 0.5f.";
}

void FaultList::addDivergence(std::uint64_t group, std::span<const std::optional<Arrival>> waiting,
                              std::uint32_t first, bool inSubGroup)
{
    const Arrival leader = **std::ranges::find_if(waiting, &std::optional<Arrival>::has_value);
    const auto isThere = [&](const std::optional<Arrival>& at) { return at && at->meets(leader); };
    const auto stray = std::ranges::find_if_not(waiting, isThere);
    Fault* fault = count({FindingKind::Barrier, noArray, leader.line}, group);
    if (!fault)
        return;
    fault->finding.item = range_.globalId(range_.itemOf(group, leader.item));
    const int otherLine = *stray ? (*stray)->line : leader.line;
    fault->finding.other = *stray ? locate(otherLine) : SourceLine();
    fault->finding.message = fmt::format(
        "Only {} of the {} work-items of {}work-group {} reach the {} on {}: work-item {} waits "
        "there while work-item {} {}.",
        formatCount(static_cast<std::uint64_t>(std::ranges::count_if(waiting, isThere))),
        formatCount(waiting.size()),
        inSubGroup ? fmt::format("sub-group {} of ", first / hardware::warpSize) : "",
        formatId(range_.groupId(group)), inSubGroup ? "sub-group function" : "barrier",
        lineName(leader.line, otherLine), itemName(range_.itemOf(group, leader.item)),
        itemName(range_.itemOf(group, first + static_cast<std::size_t>(stray - waiting.begin()))),
        !*stray                         ? "ends without it"
        : (*stray)->site == leader.site ? "comes to it in another pass of the loop"
        : otherLine == leader.line      ? "comes to that line by another way"
                                   : "waits at another on " + lineName(otherLine, leader.line));
    fault->finding.advice =
        fmt::format("All work-items of a {} must reach the same {}, in every pass of a loop. Move "
                    "it out of the if or the loop that depends on the work-item, and don't return "
                    "before it.",
                    inSubGroup ? "sub-group" : "group", inSubGroup ? "call" : "barrier");
}

void FaultList::addMisusedCopy(std::uint64_t group, int line)
{
    if (Fault* fault = count({FindingKind::Barrier, noArray, line}, group)) {
        fault->finding.message = fmt::format("The work-items of work-group {} don't all start and "
                                             "await the same asynchronous copy, as seen on {}.",
                                             formatId(range_.groupId(group)), lineName(line, line));
        fault->finding.advice = "All must call async_work_group_copy with the same arguments, and "
                                "then wait_group_events.";
    }
}

/// Whether mending the other fault is likely to mend this one, so that only the other is shown.
bool FaultList::follows(const Key& key, const Fault& fault, const Key& otherKey,
                        const Fault& other) const
{
    const auto hasLine = [&](int line) {
        return otherKey.line == line || otherKey.otherLine == line;
    };
    const bool sameArray = key.array == otherKey.array;
    if (other.rank == 0)
        return false;
    // A read that comes too early is unwritten only by the order in which work-items happen to run.
    if (key.kind == FindingKind::Uninitialised && otherKey.kind == FindingKind::Race)
        return sameArray && otherKey.line != otherKey.otherLine && hasLine(key.line);
    if (key.kind != otherKey.kind)
        return false;
    if (key.kind == FindingKind::Race) {
        const bool oneBarrier = fault.rank == 1 && other.rank == 1 &&
                                arrays_[key.array].space == arrays_[otherKey.array].space &&
                                fault.finding.other == other.finding.other;
        return (hasLine(key.line) || hasLine(key.otherLine)) && (sameArray || oneBarrier) &&
               std::tuple(-other.rank, otherKey.line, otherKey.otherLine, otherKey) <
                   std::tuple(-fault.rank, key.line, key.otherLine, key);
    }
    // One index that is too large for several arrays, or on several lines. A write matters most.
    if (key.kind == FindingKind::Bounds)
        return fault.item == other.item && fault.element == other.element &&
               std::tuple(!other.writes, otherKey.line, otherKey) <
                   std::tuple(!fault.writes, key.line, key);
    return key.kind == FindingKind::Uninitialised && sameArray && otherKey.line < key.line &&
           arrays_[key.array].name != "retval";
}

void FaultList::moveTo(std::vector<Finding>& findings, std::vector<Finding>& notes)
{
    for (const auto& entry : faults_) {
        const auto isCause = [&](const auto& other) {
            return follows(entry.first, entry.second, other.first, other.second);
        };
        if (std::ranges::none_of(faults_, isCause))
            addFinding(entry.second.rank > 0 ? findings : notes, entry.second.finding);
    }
    faults_.clear();
}

} // namespace kernelpad
