// The values of a recording's variables at any moment, and where they came from.

#include <kernelpad/trace/replay/replay.h>

#include <algorithm>
#include <cstring>
#include <ranges>
#include <set>

namespace kernelpad {
namespace {

bool covers(const RecordedEvent& write, std::int64_t offset)
{
    return write.kind == Movement::Kind::Forget ||
           (write.offset <= offset && offset < write.offset + write.bytes);
}

} // namespace

std::vector<std::uint32_t> Replay::variablesAt(Cursor at) const
{
    std::set<std::uint32_t> all;
    for (const CodeStep* step : stepsAt(at))
        all.insert(step->visible.begin(), step->visible.end());
    return {all.begin(), all.end()};
}

std::vector<std::uint32_t> Replay::localArrays() const
{
    std::vector<std::uint32_t> arrays;
    for (std::uint32_t number = 0; number < code().variables.size(); ++number)
        if (const CodeVariable& variable = code().variables[number];
            variable.array.isLocal() && variable.isUsed)
            arrays.push_back(number);
    return arrays;
}

Datum Replay::formOf(std::uint32_t variable) const
{
    const TracedArray& array = code().variables[variable].array;
    Datum form{array.name, array.type};
    for (const std::size_t length : std::views::reverse(array.shape))
        form.type = repeatedType(form.type, length);
    return form;
}

const std::vector<Replay::Write>& Replay::writesTo(std::uint32_t variable,
                                                   std::optional<std::uint32_t> item) const
{
    const auto [entry, isNew] = writes_.try_emplace({variable, item});
    std::vector<Write>& writes = entry->second;
    if (!isNew)
        return writes;
    const auto end = item ? *item + 1 : static_cast<std::uint32_t>(recording_.items.size());
    // One array may be passed as several arguments.
    const TracedArray& own = code().variables[variable].array;
    const auto isSame = [&](std::uint32_t other) {
        const TracedArray& array = code().variables[other].array;
        return other == variable ||
               (!own.notebookArray.empty() && array.notebookArray == own.notebookArray &&
                array.start == own.start);
    };
    for (std::uint32_t writer = item.value_or(0); writer < end; ++writer)
        for (const RecordedEvent& event : eventsOf(writer))
            if (isSame(event.variable) && (event.writes() || event.kind == Movement::Kind::Forget))
                writes.push_back({&event, writer});
    if (!item)
        std::ranges::sort(writes, {}, [](const Write& write) { return write.event->order; });
    return writes;
}

std::span<const Replay::Write> Replay::writesBefore(std::uint32_t item, std::uint32_t variable,
                                                    const RecordedEvent* end) const
{
    const std::vector<Write>& writes = writesTo(variable, item);
    return {writes.begin(), std::ranges::lower_bound(writes, end, {}, &Write::event)};
}

std::size_t Replay::fill(Datum& form, std::vector<bool>& isFilled, const RecordedEvent& write) const
{
    const std::byte* value = recording_.values.bytes().data() + write.value;
    const auto start = static_cast<std::size_t>(write.offset);
    std::size_t count = 0;
    for (std::size_t at = std::max(start, form.offset);
         at < std::min(start + write.bytes, form.offset + form.bytes.size()); ++at) {
        if (isFilled[at - form.offset])
            continue;
        isFilled[at - form.offset] = true;
        form.bytes[at - form.offset] = value[at - start];
        form.isDefined[at - form.offset] = write.state == RecordedEvent::State::Defined ||
                                           value[write.bytes + at - start] != std::byte{0};
        ++count;
    }
    return count;
}

Datum Replay::valueFrom(std::span<const Write> writes, std::uint32_t variable, Datum form) const
{
    std::size_t open = form.type.size;
    form.label.clear();
    form.bytes.assign(open, {});
    form.isDefined.assign(open, false);
    std::vector<bool> isFilled(open);
    for (const Write& write : std::views::reverse(writes)) {
        if (open == 0 || write.event->kind == Movement::Kind::Forget)
            break;
        open -= fill(form, isFilled, *write.event);
    }
    return labelled(variable, std::move(form));
}

Datum Replay::valueAt(Cursor at, std::uint32_t variable, Datum form) const
{
    return valueFrom(writesBefore(at.item, variable, endOf(at)), variable, std::move(form));
}

std::vector<Replay::Write> Replay::writesSoFar(std::span<const Peer> peers,
                                               std::uint32_t variable) const
{
    std::vector<const RecordedEvent*> ends;
    for (std::uint32_t item = 0; item < peers.size(); ++item)
        ends.push_back(peers[item].at ? endOf(*peers[item].at) : eventsOf(item).data());
    std::vector<Write> done;
    std::ranges::copy_if(writesTo(variable, std::nullopt), std::back_inserter(done),
                         [&](const Write& write) { return write.event < ends[write.item]; });
    return done;
}

Datum Replay::localValue(std::span<const Peer> peers, std::uint32_t variable, Datum form) const
{
    return valueFrom(writesSoFar(peers, variable), variable, std::move(form));
}

std::optional<Cursor> Replay::writerAt(std::span<const Peer> peers, std::uint32_t variable,
                                       std::int64_t offset) const
{
    const std::vector<Write> done = writesSoFar(peers, variable);
    for (const Write& write : std::views::reverse(done))
        if (covers(*write.event, offset))
            return cursorOf(write);
    return std::nullopt;
}

Datum Replay::labelled(std::uint32_t variable, Datum value) const
{
    std::uint64_t address = 0;
    if (!code().variables[variable].isPointer || value.bytes.size() != sizeof(address) ||
        std::ranges::count(value.isDefined, false) > 0)
        return value;
    std::memcpy(&address, value.bytes.data(), sizeof(address));
    const std::uint64_t number = variableOfAddress(address);
    if (number == 0 || number >= code().variables.size()) {
        value.label = address == 0 ? "null" : std::to_string(address);
        return value;
    }
    const TracedArray& target = code().variables[number].array;
    const auto [element, within] =
        elementAt(target, static_cast<std::int64_t>(address - (number << variableShift)));
    value.label = (target.shape.empty() ? "&" : "") + target.elementName(element) +
                  (within == 0 ? "" : " + " + std::to_string(within) + " bytes");
    return value;
}

Datum Replay::valueOf(const RecordedEvent& event) const
{
    const TracedArray& array = code().variables[event.variable].array;
    const auto [element, within] = elementAt(array, event.offset);
    Datum value{array.partName(element, within, event.bytes), array.partType(within, event.bytes)};
    value.offset = static_cast<std::size_t>(event.offset);
    if (event.state == RecordedEvent::State::Invalid) {
        value.label = "out of bounds";
        return value;
    }
    const Write write{&event, 0};
    return valueFrom({&write, 1}, event.variable, std::move(value));
}

bool Replay::hasNan(const RecordedEvent& event) const
{
    if (!event.isAccess() || event.state == RecordedEvent::State::Invalid)
        return event.kind == Movement::Kind::NotANumber;
    // Every NaN has a byte that starts with 11111 after its sign, and few other values have.
    const std::span bytes = recording_.values.bytes().subspan(event.value, event.bytes);
    return std::ranges::any_of(
               bytes, [](std::byte byte) { return (byte & std::byte{0x7c}) == std::byte{0x7c}; }) &&
           valueOf(event).hasNan();
}

std::optional<Cursor> Replay::lastWriter(std::uint32_t variable, std::int64_t offset,
                                         std::uint32_t beforeOrder) const
{
    for (const Write& write : std::views::reverse(writesTo(variable, std::nullopt)))
        if (write.event->order < beforeOrder && covers(*write.event, offset))
            return cursorOf(write);
    return std::nullopt;
}

/// For a plain variable, `read` is just the first event after it.
void Replay::findOrigin(ValueUse& use, Cursor at, const RecordedEvent* read) const
{
    using enum ValueUse::Origin;
    const auto offset = static_cast<std::int64_t>(use.value.offset);
    const AddressSpace space = code().variables[use.variable].array.space;
    std::optional<Cursor> from;
    if (space != AddressSpace::Private) {
        from = lastWriter(use.variable, offset, read->order);
    } else {
        const auto writes = std::views::reverse(writesBefore(at.item, use.variable, read));
        const auto last = std::ranges::find_if(
            writes, [&](const Write& write) { return covers(*write.event, offset); });
        if (last != writes.end() && last->event->writes())
            from = cursorOf(*last);
    }
    use.from = from.value_or(at);
    if (from)
        use.origin = stepAt(*from).kind == CodeStep::Kind::Entry && placeAt(*from).depth == 0
                         ? Argument
                         : Stop;
    else if (code().hasGlobalAtomics && recording_.group > 0 && space == AddressSpace::Global &&
             code().variables[use.variable].mayBeWritten)
        use.origin = Shared;
    else
        use.origin =
            space == AddressSpace::Global || space == AddressSpace::Constant ? Outside : Unwritten;
}

std::vector<ValueUse> Replay::usesAt(Cursor at) const
{
    using enum ValueUse::Origin;
    std::vector<ValueUse> uses;
    const std::span events = eventsAt(at);
    for (const bool reads : {false, true})
        for (std::size_t number = 0; number < events.size(); ++number) {
            const RecordedEvent& event = events[number];
            if (!event.isAccess() || (event.kind == Movement::Kind::Read) != reads)
                continue;
            ValueUse& use = uses.emplace_back(ValueUse{valueOf(event), event.variable, number});
            if (event.state == RecordedEvent::State::Invalid)
                use.origin = Invalid;
            else if (event.kind != Movement::Kind::Write)
                findOrigin(use, at, &event);
        }
    std::set<std::uint32_t> listed;
    const auto addReads = [&](std::size_t place, const RecordedEvent* start) {
        for (const std::uint32_t variable : code().steps[code().places[place].step].reads) {
            if (!listed.insert(variable).second)
                continue;
            ValueUse use{
                valueFrom(writesBefore(at.item, variable, start), variable, formOf(variable)),
                variable};
            findOrigin(use, at, start);
            const bool isSetHere = use.origin == Stop && use.from == at;
            if (!isSetHere && (use.origin != Argument || !code().variables[variable].isPointer))
                uses.push_back(std::move(use));
        }
    };
    addReads(stopAt(at).place, events.data());
    for (const RecordedEvent& event : events)
        if (event.kind == Movement::Kind::Step)
            addReads(static_cast<std::size_t>(event.offset), &event);
    return uses;
}

std::map<SourceLine, std::string> Replay::assignmentsUpTo(Cursor at) const
{
    constexpr std::size_t longest = 200;
    std::map<SourceLine, std::string> texts;
    std::vector<bool> isDone(code().places.size());
    const std::span stops = stopsOf(at.item);
    for (std::uint32_t stop = at.stop + 1; stop-- > 0;) {
        if (isDone[stops[stop].place])
            continue;
        isDone[stops[stop].place] = true;
        std::string text;
        for (const RecordedEvent& event : eventsAt({at.item, stop}))
            if (event.writes() && text.size() < longest &&
                (stepAt({at.item, stop}).isCode() || !code().variables[event.variable].isPointer)) {
                const Datum value = valueOf(event);
                text += (text.empty() ? "" : ", ") + value.name + " = " + value.text();
            }
        texts.try_emplace(stepAt({at.item, stop}).place, std::move(text));
    }
    std::erase_if(texts, [](const auto& entry) { return entry.second.empty(); });
    return texts;
}

} // namespace kernelpad
