#include <kernelpad/model/basics/error.h>
#include <kernelpad/simulator/runtime/images.h>
#include <kernelpad/simulator/runtime/plain_actions.h>
#include <kernelpad/simulator/runtime/print.h>

#include <cstdio>

namespace kernelpad::simulator {

void carryOutPlainAction(const Call& call, Memory& memory, SimulationListener* listener,
                         StepListener* steps)
{
    const Site& site = call.site;
    const Moment at = memory.momentAt(call.number);
    switch (site.action) {
    case Action::ReadVariable:
        return call.give(0, memory.readVariable(call.number));
    case Action::Divide:
        return call.give(0, listener->divideByZero(at));
    case Action::Use:
        return listener->use(at, call.taint(0), static_cast<SimulationListener::Use>(site.variant));
    case Action::BadIndex: {
        // An index into an array belongs to the access that follows. One into a vector has none.
        const MemoryAccess::BadIndex index{call.integer(0), call.bits(1)};
        return site.typeName.empty() ? memory.refuseIndex(index)
                                     : listener->access(at, {.badIndex = &index}, {});
    }
    case Action::Assign:
        return memory.assign(call);
    case Action::Compute: {
        const auto kind = static_cast<ArithmeticEvent::Kind>(site.variant);
        if (steps && kind == ArithmeticEvent::Kind::NotANumber)
            steps->move({Movement::Kind::NotANumber, at.item});
        return listener->compute(at,
                                 {kind, site.typeName, [&] { return describeComputation(call); }});
    }
    case Action::Copy:
        return memory.copy(call.number, call.pointer(0), call.pointer(1), call.bits(2), false);
    case Action::Fill:
        return memory.fill(call);
    case Action::Declare:
        return memory.forget(call.pointer(0));
    case Action::ReadImage:
    case Action::WriteImage:
    case Action::AskImage:
        return useImage(call, memory);
    case Action::ToHalf:
        for (std::size_t lane = 0; lane < site.value.lanes; ++lane)
            call.give(roundToHalf(call.real(0, lane), static_cast<Rounding>(site.variant)),
                      call.registers.operands[0].taints[lane], lane);
        return;
    case Action::SpaceOf:
        return call.give(static_cast<std::uint64_t>(memory.spaceOf(call.pointer(0))),
                         call.taint(0));
    case Action::Print:
        if (!listener) {
            const std::string text = formatPrint(call, memory);
            std::fwrite(text.data(), 1, text.size(), stdout);
        }
        return call.give(0);
    default:
        throw Error(ErrorKind::Crash, "A work-item reaches a trap, or code that must never run.");
    }
}

} // namespace kernelpad::simulator
