#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/moment.h>

namespace kernelpad::ui {

DrawnMoment drawnMomentOf(const Replay& replay, Cursor at, const kernelpad::Trace& trace)
{
    DrawnMoment moment{replay.numberOf(at.item), replay.stopAt(at).id.phase};
    for (const RecordedEvent& event : replay.eventsAt(at)) {
        const auto array =
            std::ranges::find(trace.arrays, replay.code().variables[event.variable].array);
        if (!event.isAccess() || array == trace.arrays.end())
            continue;
        const auto [element, within] = elementAt(*array, event.offset);
        moment.accesses.push_back(
            {.item = moment.item,
             .element = element,
             .within = within,
             .bytes = event.bytes,
             .value = static_cast<std::uint32_t>(moment.values.size()),
             .phase = moment.phase,
             .array = static_cast<std::uint16_t>(array - trace.arrays.begin()),
             .kind = static_cast<AccessKind>(event.kind),
             .state = event.state == RecordedEvent::State::Invalid ? Access::State::Outside
                                                                   : Access::State::Known});
        moment.values << qt(replay.valueOf(event).text());
    }
    return moment;
}

std::optional<Cursor> writerOf(const Replay& replay, const TracedArray& array, std::int64_t element)
{
    const std::vector<CodeVariable>& variables = replay.code().variables;
    const auto variable = std::ranges::find(variables, array, &CodeVariable::array);
    if (variable == variables.end())
        return std::nullopt;
    return replay.lastWriter(static_cast<std::uint32_t>(variable - variables.begin()),
                             element * static_cast<std::int64_t>(array.type.size));
}

} // namespace kernelpad::ui
