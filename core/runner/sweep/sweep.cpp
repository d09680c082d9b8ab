#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/sweep/sweep.h>
#include <kernelpad/runner/sweep/sweep_defines.h>
#include <kernelpad/runner/sweep/sweep_judge.h>
#include <kernelpad/runner/sweep/sweep_order.h>
#include <kernelpad/runner/sweep/sweep_ranking.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

using End = SweepResult::End;

/// No local size of a step that takes less of the time can make a real difference.
constexpr double smallestShare = smallestRealDifference;

/// Twelve rounds leave a verdict room for an outlier; long runs make do with fewer.
SamplingRule finalRule(double secondsPerRound)
{
    constexpr double patience = 60;
    return {.budget = 1.5,
            .fewest = static_cast<std::size_t>(std::clamp(patience / secondsPerRound, 3.0, 12.0))};
}

} // namespace

/// Takes a sweep through its stages. Each starts the next from its handler: inspect the variants,
/// plan, try the trials, try the notebook as it stands, and time the finalists.
class Sweep::Driver {
public:
    Driver(Client& client, SweepRequest request, SweepObserver observer)
        : request_(std::move(request)), observer_(std::move(observer)), memory_(request_.cache),
          judge_(client, memory_, request_.run, request_.timeout, [this](bool cancelled) {
              if (cancelled || (request_.isInterrupted && request_.isInterrupted()))
                  finish(End::Stopped);
              return result_.end == End::NotYet;
          })
    {
        judge_.inBackground([this] { chooseContenders(); }, orFail([this] { inspect(0); }));
    }

    ~Driver() { cancelled_ = true; }

    void finish(End end)
    {
        if (result_.end != End::NotYet)
            return;
        result_.end = end;
        cancelled_ = true;
        judge_.stop();
        if (judge_.usedHostClock())
            result_.warnings.emplace_back(hostClockWarning);
        // Until there is a plan, the other thread may still be using the memory.
        if (!result_.spaces.empty() && !memory_.failure().empty())
            result_.warnings.push_back(memory_.failure());
        observer_.onEnd(result_);
    }

private:
    const Notebook& notebook() const { return request_.run.notebook; }

    std::function<void(const std::optional<Problem>&)> orFail(std::function<void()> then)
    {
        return [this, then = std::move(then)](const std::optional<Problem>& problem) {
            result_.error = problem;
            if (problem)
                finish(End::Complete);
            else
                then();
        };
    }

    void announce(const std::string& activity, double fraction = -1) const
    {
        observer_.onProgress({.text = activity, .fraction = fraction});
    }

    const Contender& contenderOf(const std::string& variant) const
    {
        return *findNamed(contenders_, variant);
    }

    void chooseContenders()
    {
        withVariant(notebook(), request_.variant); // refuses an unknown one
        const std::vector<std::string> names = variantNames(notebook());
        if (std::ranges::count(names, request_.variant) == 0)
            request_.variant = names.front();
        if (const std::vector<Problem> problems = findSweepProblems(notebook()); !problems.empty())
            throw ProblemError(problems.front());
        for (const std::string& name : names)
            if (!request_.onlyVariant || name == request_.variant)
                contenders_.push_back({name, standingVariant(notebook(), name)});
    }

    void inspect(std::size_t index)
    {
        if (index == contenders_.size())
            return plan();
        announce(contenders_.size() > 1 ? "Building " + variantTitle(contenders_[index].name)
                                        : "Building");
        Contender& contender = contenders_[index];
        contender.standing = {contender.notebook, request_.run.folder, request_.run.overlays};
        judge_.inspect(contender.standing, RunRequest::Depth::Inspect,
                       [this, index](const RunReport& report) {
                           contenders_[index].learnFrom(report);
                           const bool hasNoDevice = !report.device && !report.errors.empty() &&
                                                    report.errors.front().place == Place();
                           orFail([&] { takeOver(index); })(
                               hasNoDevice ? std::optional(report.errors.front()) : std::nullopt);
                       });
    }

    void takeOver(std::size_t index)
    {
        const std::optional<Version> probe = probeOfDefines(contenders_[index]);
        if (!probe)
            return inspect(index + 1);
        judge_.inspect(*probe, RunRequest::Depth::Build, [this, index](const RunReport& report) {
            takeOverDefines(contenders_[index], notebook(), report);
            std::ranges::copy(contenders_[index].taken, std::back_inserter(result_.taken));
            inspect(index + 1);
        });
    }

    /// Puts the kept trials first or, for a fresh start, forgets them.
    void consultMemory()
    {
        std::vector<std::set<Variant>> kept;
        for (const PlannedSpace& planned : order_->plan().spaces) {
            const SweepSpace& space = planned.space;
            const std::vector<SweepValue> values = valuesAt(space, Variant(space.axes.size()));
            const std::string family =
                SweepMemory::keyOf(contenderOf(space.variant).versionWith(values), values,
                                   judge_.setting().device)
                    .family;
            if (request_.fresh)
                memory_.forget(family);
            kept.push_back(memory_.positionsOf(family, space));
        }
        order_->putFirst(kept);
    }

    void plan()
    {
        const auto work = [this] {
            for (Contender& contender : contenders_)
                dropUnusedAxes(contender, notebook());
            order_.emplace(planSweep(notebook(), contenders_, judge_.setting()), request_.budget,
                           cancelled_);
            consultMemory();
        };
        judge_.inBackground(work, orFail([this] {
                                for (const PlannedSpace& planned : order_->plan().spaces)
                                    result_.spaces.push_back(planned.space);
                                result_.device = judge_.setting().device;
                                result_.variesSize = order_->plan().variesSize;
                                result_.warnings = order_->plan().warnings;
                                result_.total = order_->total();
                                setReference();
                            }));
    }

    /// Without checks the first results count as right. They must be the notebook's own, and not
    /// those of whichever values the sweep happens to list first.
    void setReference()
    {
        if (!notebook().checks.empty() || result_.variesSize || order_->plan().ofLocalSizes)
            return tryNext();
        tryOut({.variant = contenders_.front().name}, [this](const KeptTrial&) { tryNext(); });
    }

    double budgetSpent() const { return order_->budget() > 0 ? spent_ / order_->budget() : 0; }

    void tryNext()
    {
        const auto next = std::make_shared<std::optional<SweepTrial>>();
        judge_.inBackground(
            [this, next, late = budgetSpent() >= 1] { *next = order_->propose(late); },
            orFail([this, next, began = Clock::now()] {
                result_.total = order_->total();
                if (*next)
                    tryProposed(**next, began);
                else
                    tryCombined(0);
            }));
    }

    void tryProposed(const SweepTrial& proposed, Clock::time_point began)
    {
        tryOut(proposed, [=, this, references = judge_.referenceCount()](const KeptTrial& outcome) {
            // Only new trials use up the budget. A kept one that ran again to give the reference
            // results doesn't.
            const SweepTrial& trial = outcome.trial;
            if (!trial.reused && !(order_->proposedKept() && judge_.referenceCount() > references))
                spent_ += secondsSince(began);
            order_->tell(trial);
            record(trial);
            if (order_->plan().ofLocalSizes && isStanding(trial))
                dropPointless(outcome);
            tryNext();
        });
    }

    void tryOut(SweepTrial trial, std::function<void(const KeptTrial&)> then,
                bool isFinalist = false)
    {
        trial.label = labelFor(notebook(), trial.variant, trial.values);
        std::vector<SweepValue> problem;
        for (std::size_t i = 0; i < trial.position.size(); ++i)
            if (result_.spaces[trial.space].axes[i].changesSize)
                problem.push_back(trial.values[i]);
        // Reused trials come too quickly to be shown one by one.
        const auto show = [this,
                           text = (isFinalist ? "Checking again: " : "Trying ") + trial.label] {
            observer_.onUpdate(result_);
            const double done = static_cast<double>(result_.trials.size()) /
                                static_cast<double>(std::max<std::size_t>(result_.total, 1));
            announce(text, std::min(std::max(done, budgetSpent()), 1.0));
        };
        const Contender& contender = contenderOf(trial.variant);
        judge_.judge({.trial = trial,
                      .version = contender.versionWith(trial.values),
                      .problem = problem,
                      .mayKeep = !contender.sources.empty(),
                      .mayReuse = !isFinalist && !request_.fresh,
                      .beforeRun = show,
                      .then = std::move(then)});
    }

    bool isStanding(const SweepTrial& trial) const
    {
        const std::vector<PlannedSpace>& spaces = order_->plan().spaces;
        return trial.space < spaces.size() && spaces[trial.space].standing == trial.position;
    }

    void record(const SweepTrial& trial)
    {
        const std::size_t index = result_.trials.size();
        result_.trials.push_back(trial);
        if (!result_.current && trial.variant == request_.variant && isStanding(trial))
            current_ = index;
        if (!result_.variesSize) {
            failIncomplete(result_.trials);
            result_.best = result_.hasComparableTimes() ? fastestOf(result_.trials) : std::nullopt;
        }
        if (current_)
            result_.current = result_.trials[*current_];
    }

    /// A local size can mend a launch, but a kernel that only some make right is still wrong.
    void dropPointless(const KeptTrial& outcome)
    {
        const SweepTrial& standing = outcome.trial;
        order_->drop([&](const SweepSpace& space) {
            if (space.variant != standing.variant || space.axes.empty())
                return false;
            if (!standing.isOk())
                return standing.problem.kind != ErrorKind::Launch;
            const std::optional<double> seconds =
                valueAt(outcome.stepSeconds, space.axes.front().step);
            return seconds && *seconds < smallestShare * standing.time.median;
        });
    }

    /// The steps' local sizes were tried one at a time, and now the best of each together.
    void tryCombined(std::size_t index)
    {
        if (index == contenders_.size() || !order_->plan().ofLocalSizes)
            return tryCurrent();
        SweepTrial combined{.space = result_.spaces.size(), .variant = contenders_[index].name};
        std::map<std::size_t, const SweepTrial*> bests;
        for (const std::size_t i : ranking(result_.trials))
            bests.emplace(result_.trials[i].space, &result_.trials[i]);
        std::erase_if(bests, [&](const auto& best) {
            return best.second->variant != combined.variant || isStanding(*best.second);
        });
        if (bests.size() < 2)
            return tryCombined(index + 1);
        for (const auto& best : bests)
            std::ranges::copy(best.second->values, std::back_inserter(combined.values));
        result_.spaces.push_back({combined.variant});
        ++result_.total;
        tryOut(combined, [this, index](const KeptTrial& outcome) {
            record(outcome.trial);
            tryCombined(index + 1);
        });
    }

    void tryCurrent()
    {
        if (!result_.best || result_.current)
            return settle(1);
        tryOut({.variant = request_.variant}, [this](const KeptTrial& outcome) {
            result_.current = outcome.trial;
            settle(1);
        });
    }

    void settle(int round)
    {
        std::vector<SweepTrial*> finalists;
        for (const std::size_t i : chooseFinalists(result_, round))
            finalists.push_back(&result_.trials[i]);
        if (finalists.empty())
            return conclude();
        if (current().isOk() && std::ranges::count(finalists, &current()) == 0)
            finalists.push_back(&current());
        confirm(finalists, round);
    }

    /// Runs and checks each reused finalist again, and then times them all.
    void confirm(const std::vector<SweepTrial*>& finalists, int round)
    {
        const auto kept = std::ranges::find_if(finalists, &SweepTrial::isFromEarlier);
        if (kept == finalists.end())
            return finalists.size() < 2 ? conclude() : timeInTurns(finalists, round);
        SweepTrial* trial = *kept;
        const auto then = [=, this](const KeptTrial& outcome) {
            *trial = outcome.trial;
            trial->reused = trial->rerun = true;
            failIncomplete(result_.trials);
            result_.current = current();
            if (!best().isOk())
                result_.best = fastestOf(result_.trials);
            if (std::ranges::all_of(finalists, &SweepTrial::isOk))
                confirm(finalists, round);
            else
                settle(round);
        };
        tryOut({trial->space, trial->position, trial->variant, trial->values}, then, true);
    }

    void timeInTurns(const std::vector<SweepTrial*>& finalists, int round)
    {
        std::vector<Version> versions;
        double seconds = 0;
        for (const SweepTrial* trial : finalists) {
            versions.push_back(contenderOf(trial->variant).versionWith(trial->values));
            seconds += trial->time.median;
        }
        observer_.onUpdate(result_);
        announce(fmt::format("Timing {} finalists in turns", finalists.size()));
        judge_.time(versions, finalRule(seconds), [=, this](const TimingReport& report) {
            if (report.error) {
                result_.warnings.push_back("The finalists couldn't be timed in turns, so the best "
                                           "is only that of the first timings. " +
                                           report.error->message);
                return conclude();
            }
            takeFinalTimes(result_, finalists, current(), report.subjects);
            settle(round + 1);
        });
    }

    SweepTrial& best() { return result_.trials[*result_.best]; }
    SweepTrial& current() { return current_ ? result_.trials[*current_] : *result_.current; }

    void conclude()
    {
        finish(result_.trials.size() < result_.total ? End::OutOfTime : End::Complete);
    }

    SweepRequest request_;
    SweepObserver observer_;
    std::vector<Contender> contenders_;
    std::atomic<bool> cancelled_ = false;
    std::optional<SweepOrder> order_;
    SweepResult result_;
    std::optional<std::size_t> current_; ///< among the trials, if it is one of them
    double spent_ = 0;                   ///< of the budget, in seconds
    SweepMemory memory_;
    SweepJudge judge_; ///< last, as its thread uses the rest
};

Sweep::Sweep(Client& client, SweepRequest request, SweepObserver observer)
    : driver_(std::make_unique<Driver>(client, std::move(request), std::move(observer)))
{
}

Sweep::~Sweep() = default;

void Sweep::stop()
{
    driver_->finish(End::Stopped);
}

} // namespace kernelpad
