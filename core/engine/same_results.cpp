#include <kernelpad/engine/checks.h>
#include <kernelpad/engine/execution.h>
#include <kernelpad/engine/same_results.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/protocol/results.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

using Names = std::set<std::string>;

/// Leaves out the checks, which can take far longer than the steps.
bool runSteps(Job& job)
{
    const std::vector<Check> checks = std::exchange(job.request.notebook.checks, {});
    job.request.depth = RunRequest::Depth::Run;
    job.request.sendsSnapshots = false;
    if (const Plan plan = inspect(job); job.report.errors.empty())
        execute(job, plan);
    job.request.notebook.checks = checks;
    return job.report.ran && job.report.errors.empty();
}

/// The arrays that both use, and what the last step of either writes. Any other array is the
/// scratch space of one of them.
Names resultsOf(const Job& first, const Job& second)
{
    Names results;
    std::array<Names, 2> used;
    for (const std::size_t i : {0, 1}) {
        const Job& job = i == 0 ? first : second;
        const std::vector<ArrayUse> uses = arrayUses(job.notebook(), job.report);
        for (const ArrayUse& use : uses)
            used.at(i).insert(use.takes.begin(), use.takes.end());
        if (!uses.empty())
            results.insert(uses.back().mayWrite.begin(), uses.back().mayWrite.end());
    }
    std::ranges::set_intersection(used[0], used[1], std::inserter(results, results.end()));
    return results;
}

std::string differenceIn(const std::string& name, const Job& first, const Job& second)
{
    const ArrayResult* own = findNamed(first.report.arrays, name);
    const ArrayResult* other = findNamed(second.report.arrays, name);
    if (!own || !other)
        return fmt::format("Only one of them has the array '{}'.", name);
    if (std::string text = differenceFrom(*other, own); !text.empty())
        return text;
    const auto unwritten =
        std::minmax(own->after->summary.unwrittenCount, other->after->summary.unwrittenCount);
    if (unwritten.first != unwritten.second)
        return fmt::format("One of them leaves {} more of '{}' unwritten.",
                           formatCount(unwritten.second - unwritten.first, "element"), name);
    return holdsNoValue(*own) && holdsNoValue(*other)
               ? fmt::format("Neither puts any value in '{}'.", name)
               : "";
}

/// Whether the check expects the same of both: its text is the same, and so are the parameters and
/// inputs that it reads.
bool asksTheSame(std::size_t index, const Job& first, const Job& second)
{
    const Check& check = first.notebook().checks[index];
    const Check& other = second.notebook().checks[index];
    if (std::tie(check.array, check.value, check.equals, check.where, check.python) !=
            std::tie(other.array, other.value, other.equals, other.where, other.python) ||
        (!check.python.empty() && first.report.python.parts != second.report.python.parts))
        return false;
    const expr::Names used = CheckedArrays(first.notebook(), first.report).namesIn(check);
    const auto isSame = [&](const std::string& name) {
        const ArrayResult* own = findNamed(first.report.arrays, name);
        const ArrayResult* theirs = findNamed(second.report.arrays, name);
        if (!own || !theirs)
            return first.workspace.number(name) == second.workspace.number(name);
        return own->shape == theirs->shape &&
               (!own->before || !theirs->before ||
                std::ranges::equal(own->before->array.bytes(), theirs->before->array.bytes()));
    };
    return std::ranges::all_of(used.plain, isSame) && std::ranges::all_of(used.before, isSame);
}

/// Checks say what is right, and may allow an approximation. They vouch for all arrays but those of
/// which they expect something else in each notebook.
Names withoutVouchedFor(Names results, Job& first, Job& second)
{
    const std::vector<Check>& checks = first.notebook().checks;
    if (checks.empty() || checks.size() != second.notebook().checks.size())
        return results;
    Names open;
    bool anyAsksTheSame = false;
    for (std::size_t i = 0; i < checks.size(); ++i) {
        const ArrayResult* own = findNamed(first.report.arrays, checks[i].array);
        const ArrayResult* other = findNamed(second.report.arrays, checks[i].array);
        const bool sameShape = !own || !other || own->shape == other->shape;
        // An array whose shape follows a tuning parameter holds partial results.
        if (sameShape && asksTheSame(i, first, second))
            anyAsksTheSame = true;
        else if (sameShape && own)
            open.insert(own->name);
    }
    const auto passes = [](Job& job) {
        runChecks(job);
        return job.report.errors.empty();
    };
    return anyAsksTheSame && passes(first) && passes(second) ? open : results;
}

std::string firstDifference(const Names& results, const Job& first, const Job& second)
{
    for (const std::string& name : results)
        if (std::string text = differenceIn(name, first, second); !text.empty())
            return text;
    return {};
}

} // namespace

std::string compareResults(const RunRequest& first, const RunRequest& second, OpenDevice& device,
                           Channel& channel)
{
    Job own(first, device, channel);
    Job other(second, device, channel);
    if (!runSteps(own) || !runSteps(other))
        return {};
    const Names results = resultsOf(own, other);
    if (firstDifference(results, own, other).empty())
        return {};
    return firstDifference(withoutVouchedFor(results, own, other), own, other);
}

} // namespace kernelpad
