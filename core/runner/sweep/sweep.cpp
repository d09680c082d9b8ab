#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/sweep/sweep.h>
#include <kernelpad/runner/sweep/sweep_judge.h>
#include <kernelpad/runner/sweep/sweep_order.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

using End = SweepResult::End;

constexpr std::size_t mostFinalists = 4;
/// A short timing on a busy machine can be wrong by about this factor.
constexpr double finalistMargin = 2;
constexpr int mostFinals = 3;
/// No local size of a step that takes less of the time can make a real difference.
constexpr double smallestShare = smallestRealDifference;

/// The trials that are right, fastest first.
std::vector<std::size_t> ranking(const std::vector<SweepTrial>& trials)
{
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < trials.size(); ++i)
        if (trials[i].isOk())
            order.push_back(i);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return trials[i].time.median; });
    return order;
}

/// Twelve rounds leave a verdict room for an outlier; long runs make do with fewer.
SamplingRule finalRule(double secondsPerRound)
{
    constexpr double patience = 60;
    return {.budget = 1.5,
            .fewest = static_cast<std::size_t>(std::clamp(patience / secondsPerRound, 3.0, 12.0))};
}

} // namespace

class Sweep::Driver {
public:
    Driver(Client& client, SweepRequest request, SweepObserver observer)
        : request_(std::move(request)), observer_(std::move(observer)),
          judge_(client, request_.run, request_.timeout, [this](bool cancelled) {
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
        observer_.onEnd(result_);
    }

private:
    const Notebook& notebook() const { return request_.run.notebook; }

    std::function<void(const std::optional<Problem>&)> orFail(std::function<void()> then)
    {
        return [this, then = std::move(then)](const std::optional<Problem>& problem) {
            result_.error = problem;
            problem ? finish(End::Complete) : then();
        };
    }

    void announce(const std::string& activity, double fraction = -1) const
    {
        observer_.onProgress({.text = activity, .fraction = fraction});
    }

    Notebook notebookOf(const SweepTrial& trial) const
    {
        Notebook made = findNamed(contenders_, trial.variant)->notebook;
        applyValues(made, trial.values);
        return made;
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
        judge_.inspect(contenders_[index].notebook, [this, index](const RunReport& report) {
            if (report.build) {
                contenders_[index].kernels = report.build->kernels;
                contenders_[index].overridden = report.build->overridden;
            }
            const bool hasNoDevice =
                !report.device && !report.errors.empty() && report.errors.front().place == Place();
            orFail([&] { inspect(index + 1); })(hasNoDevice ? std::optional(report.errors.front())
                                                            : std::nullopt);
        });
    }

    void plan()
    {
        const auto work = [this] {
            order_.emplace(planSweep(notebook(), contenders_, judge_.setting()), request_.budget,
                           cancelled_);
        };
        judge_.inBackground(work, orFail([this] {
                                for (const PlannedSpace& planned : order_->plan().spaces)
                                    result_.spaces.push_back(planned.space);
                                result_.device = judge_.setting().device;
                                result_.variesSize = order_->plan().variesSize;
                                result_.warnings = order_->plan().warnings;
                                began_ = Clock::now();
                                setReference();
                            }));
    }

    /// Without checks the first results count as right. They must be the notebook's own, and not
    /// those of whichever values the sweep happens to list first.
    void setReference()
    {
        if (!notebook().checks.empty() || result_.variesSize || order_->plan().ofLocalSizes)
            return tryNext();
        tryOut({.variant = contenders_.front().name},
               [this](const SweepTrial&, const auto&) { tryNext(); });
    }

    double budgetSpent() const
    {
        return order_->budget() > 0 ? secondsSince(began_) / order_->budget() : 0;
    }

    void tryNext()
    {
        result_.total = order_->total();
        observer_.onUpdate(result_);
        const auto next = std::make_shared<std::optional<SweepTrial>>();
        judge_.inBackground(
            [this, next, late = budgetSpent() >= 1] { *next = order_->propose(late); },
            orFail([this, next] {
                result_.total = order_->total();
                if (!*next)
                    return tryCombined(0);
                tryOut(**next, [this](const SweepTrial& trial, const auto& steps) {
                    order_->tell(trial);
                    record(trial);
                    if (order_->plan().ofLocalSizes && isStanding(trial))
                        dropPointless(trial, steps);
                    tryNext();
                });
            }));
    }

    void tryOut(SweepTrial trial,
                std::function<void(const SweepTrial&, const std::vector<StepTiming>&)> then)
    {
        trial.label = labelFor(notebook(), trial.variant, trial.values);
        const double done = static_cast<double>(result_.trials.size()) /
                            static_cast<double>(std::max<std::size_t>(result_.total, 1));
        announce("Trying " + trial.label, std::min(std::max(done, budgetSpent()), 1.0));
        std::vector<SweepValue> problem;
        for (std::size_t i = 0; i < trial.position.size(); ++i)
            if (result_.spaces[trial.space].axes[i].changesSize)
                problem.push_back(trial.values[i]);
        judge_.judge(trial, notebookOf(trial), problem, std::move(then));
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
            failIncomplete();
            const std::vector<std::size_t> ranked = ranking(result_.trials);
            result_.best = ranked.empty() || !result_.isContest() ? std::nullopt
                                                                  : std::optional(ranked.front());
        }
        if (current_)
            result_.current = result_.trials[*current_];
    }

    /// A trial that writes less than another is wrong, whichever of them came first.
    void failIncomplete()
    {
        const SweepTrial* fullest = nullptr;
        for (const SweepTrial& trial : result_.trials)
            if (trial.isOk() && (!fullest || trial.unwritten < fullest->unwritten))
                fullest = &trial;
        for (SweepTrial& trial : result_.trials) {
            if (!trial.isOk() || trial.unwritten == fullest->unwritten)
                continue;
            trial.status = VariantStatus::Wrong;
            trial.problem = {
                ErrorKind::Check,
                fmt::format("It leaves {} unwritten that another trial ({}) writes.",
                            formatCount(trial.unwritten - fullest->unwritten, "element"),
                            fullest->label)};
        }
    }

    /// A local size can mend a launch, but a kernel that only some make right is still wrong.
    void dropPointless(const SweepTrial& standing, const std::vector<StepTiming>& steps)
    {
        order_->drop([&](const SweepSpace& space) {
            if (space.variant != standing.variant || space.axes.empty())
                return false;
            if (!standing.isOk())
                return standing.problem.kind != ErrorKind::Launch;
            return std::ranges::any_of(steps, [&](const StepTiming& each) {
                return each.step.path == space.axes.front().step &&
                       each.step.seconds < smallestShare * standing.time.median;
            });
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
        tryOut(combined, [this, index](const SweepTrial& trial, const auto&) {
            record(trial);
            tryCombined(index + 1);
        });
    }

    void tryCurrent()
    {
        if (!result_.best || result_.current)
            return settle(1);
        tryOut({.variant = request_.variant}, [this](const SweepTrial& trial, const auto&) {
            result_.current = trial;
            settle(1);
        });
    }

    /// A later round is for those whose first timing, right or not, beats the winner's.
    void settle(int round)
    {
        std::vector<SweepTrial*> finalists;
        const double margin = round == 1 ? finalistMargin : 1;
        for (const std::size_t i : result_.best ? ranking(result_.trials) : Shape())
            if (finalists.size() < mostFinalists &&
                result_.trials[i].time.median <= margin * best().time.median)
                finalists.push_back(&result_.trials[i]);
        if (finalists.empty() || (round > 1 && finalists.front() == &best()) || round > mostFinals)
            return conclude();
        if (std::ranges::count(finalists, &best()) == 0)
            finalists.push_back(&best());
        if (current().isOk() && std::ranges::count(finalists, &current()) == 0)
            finalists.push_back(&current());
        if (finalists.size() < 2)
            return conclude();

        std::vector<Notebook> notebooks;
        double seconds = 0;
        for (const SweepTrial* trial : finalists) {
            notebooks.push_back(notebookOf(*trial));
            seconds += trial->time.median;
        }
        observer_.onUpdate(result_);
        announce(fmt::format("Timing {} finalists in turns", finalists.size()));
        judge_.time(notebooks, finalRule(seconds), [=, this](const TimingReport& report) {
            if (report.error) {
                result_.warnings.push_back("The finalists couldn't be timed in turns, so the best "
                                           "is only that of the first timings. " +
                                           report.error->message);
                return conclude();
            }
            takeFinal(finalists, report.subjects);
            settle(round + 1);
        });
    }

    SweepTrial& best() { return result_.trials[*result_.best]; }
    SweepTrial& current() { return current_ ? result_.trials[*current_] : *result_.current; }

    void takeFinal(const std::vector<SweepTrial*>& finalists,
                   const std::vector<SubjectTiming>& timings)
    {
        std::size_t winner = 0;
        for (std::size_t i = 0; i < finalists.size(); ++i) {
            finalists[i]->time = estimate(timings[i].total.seconds);
            finalists[i]->settled = true;
            const bool isListed = current_ || finalists[i] != &current();
            if (isListed && finalists[i]->time.median < finalists[winner]->time.median)
                winner = i;
        }
        result_.best = finalists[winner] - result_.trials.data();
        result_.gain.reset();
        for (SweepTrial& trial : result_.trials)
            trial.tied = false;
        for (std::size_t i = 0; i < finalists.size(); ++i) {
            const Comparison gain =
                compareInTurns(timings[i].total.seconds, timings[winner].total.seconds);
            finalists[i]->tied = i != winner && gain.verdict == Comparison::Verdict::Same;
            if (finalists[i] == &current() && i != winner)
                result_.gain = gain;
        }
        result_.current = current();
    }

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
    Clock::time_point began_;            ///< of the trials
    SweepJudge judge_;                   ///< last, as its thread uses the rest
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
