#include <kernelpad/model/basics/bytes.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/protocol/results.h>
#include <kernelpad/runner/sweep/sweep_names.h>
#include <kernelpad/runner/sweep/sweep_references.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

std::string digestOfResults(const std::vector<ArrayResult>& arrays)
{
    std::string digest;
    for (const ArrayResult& array : arrays) {
        const auto bytes = array.after ? array.after->array.bytes() : std::span<const std::byte>();
        digest += fmt::format("{} {:x} ", array.name, quickHash(bytes));
    }
    return digest;
}

} // namespace

bool SweepReferences::has(const Task& task, const ReferenceId& id) const
{
    const Reference* reference = findBy(references_, task, &Reference::task);
    return reference && reference->id.matches(id);
}

void SweepReferences::compare(const Task& task, const Notebook& notebook, const std::string& key,
                              const RunReport& report, KeptTrial& outcome)
{
    // An array that only other variants use is their scratch space.
    const NameSet used = namesInSteps(notebook, report.build ? report.build->kernels
                                                             : std::vector<KernelSignature>());
    Reference own{task, outcome.trial.label, report.arrays};
    std::erase_if(own.arrays, [&](const ArrayResult& array) { return !used.contains(array.name); });
    const auto isEmptyOrUnchanged = [](const ArrayResult& array) {
        return holdsNoValue(array) || (array.before && !hasChanged(array));
    };
    if (const auto empty = std::ranges::find_if(own.arrays, holdsNoValue);
        empty != own.arrays.end() && std::ranges::all_of(own.arrays, isEmptyOrUnchanged))
        throw Error(ErrorKind::Check,
                    fmt::format("It puts no value in '{}', so it has no results.", empty->name));

    Reference* first = findBy(references_, task, &Reference::task);
    if (!first) {
        own.id = {key, digestOfResults(own.arrays)};
        first = &references_.emplace_back(own);
    }
    outcome.reference = first->id;
    for (ArrayResult& array : first->arrays) {
        const ArrayResult* other = findNamed(report.arrays, array.name);
        if (const std::string text = differenceFrom(array, other); !text.empty())
            throw Error(
                ErrorKind::Check,
                fmt::format("Its results aren't those of the reference ({}). {} If that may "
                            "differ, add a check that says what is right.",
                            first->label, text));
        outcome.trial.unwritten += other->after->summary.unwrittenCount;
        if (other->after->summary.unwrittenCount < array.after->summary.unwrittenCount) {
            array = *other;
            // With the new name, a later sweep runs this trial again to complete its reference.
            first->id = {first->id.trial + key, digestOfResults(first->arrays)};
            outcome.reference = first->id;
        }
    }
}

} // namespace kernelpad
