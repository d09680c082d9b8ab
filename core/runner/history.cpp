#include <kernelpad/model/basics/lists.h>
#include <kernelpad/runner/history.h>
#include <kernelpad/runner/timing.h>
#include <kernelpad/runner/wording.h>

#include <utility>

namespace kernelpad {

const PastRun* RunHistory::find(std::size_t number) const
{
    return findBy(runs_, number, &PastRun::number);
}

PastRun* RunHistory::find(std::size_t number)
{
    return const_cast<PastRun*>(std::as_const(*this).find(number));
}

void RunHistory::add(PastRun run)
{
    run.number = runs_.empty() ? 1 : runs_.front().number + 1;
    if (!runs_.empty()) {
        const PastRun& last = runs_.front();
        run.change = describeChange(last.version, run.version);
        if (!last.device.empty() && last.device != run.device)
            run.change += (run.change.empty() ? "" : ", ") + run.device;
    }
    runs_.push_front(std::move(run));
    if (runs_.size() > capacity)
        runs_.erase(runs_.end() - (runs_.back().number == pinned_ ? 2 : 1));
}

void RunHistory::restore(Version version, std::string date)
{
    runs_ = {{.date = std::move(date), .version = std::move(version)}};
    pinned_ = 0;
}

const PastRun* RunHistory::reference() const
{
    if (const PastRun* pinned = baseline())
        return pinned == &runs_.front() ? nullptr : pinned;
    const auto different = std::ranges::find_if(runs_, [&](const PastRun& run) {
        return run.isRight && !describeChange(run.version, runs_.front().version).empty();
    });
    return different == runs_.end() ? nullptr : &*different;
}

std::string describeVerdict(const PastRun& run)
{
    if (!run.timing || !run.against)
        return {};
    return describeVerdict(
        *run.timing, run.againstBaseline ? "the baseline" : "run " + std::to_string(*run.against));
}

} // namespace kernelpad
