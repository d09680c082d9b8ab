#include <kernelpad/notebook/guessing/revisions.h>
#include <kernelpad/runner/guess_trials.h>

#include <deque>

namespace kernelpad {
namespace {

constexpr std::uint64_t trialBudget = 5'000'000;
constexpr std::chrono::seconds trialLimit(30);
constexpr std::size_t mostTrials = 40;

/// Whether a wrong guess could cause it. A race or a divergent barrier is the kernel's fault.
bool mayBeTheGuess(const Finding& finding)
{
    return finding.kind == FindingKind::Bounds || finding.kind == FindingKind::Arithmetic;
}

/// What a trial shows of a guess.
struct Evidence {
    bool ran = false;
    bool faults = false;
    bool writes = false;
    double bytes = 0; ///< that it reaches within its arrays
    std::set<std::string> overrun;

    explicit Evidence(const SimulationReport& report)
        : ran(report.errors.empty() && !report.steps.empty())
    {
        for (const Finding& finding : report.findings) {
            faults |= mayBeTheGuess(finding);
            if (finding.kind == FindingKind::Bounds && !finding.array.empty())
                overrun.insert(finding.array);
        }
        for (const SimulatedStep& step : report.steps) {
            const auto count = [&](AccessKind kind) {
                return step.counts.total({.space = AddressSpace::Global, .kind = kind}).accesses;
            };
            writes |= count(AccessKind::Write) + count(AccessKind::Atomic) > 0;
            bytes += step.work.bytes;
        }
    }

    bool isRight() const { return ran && !faults && writes; }
};

/// Tries the guess, and then its revisions in turn. It lives while the client holds its handler.
class GuessTrials : public std::enable_shared_from_this<GuessTrials> {
public:
    GuessTrials(SimulatorClient& simulator, SimulationRequest request,
                std::function<void(const Notebook&)> onEnd)
        : simulator_(simulator), request_(std::move(request)), guess_(request_.run.notebook),
          onEnd_(std::move(onEnd))
    {
        request_.budget = trialBudget;
        request_.followsRun = true;
    }

    void tryOut(const Revision& revision)
    {
        request_.run.notebook = revision.notebook;
        const auto onEnd = [self = shared_from_this(), revision](const SimulationReport& report) {
            self->judge(revision, report);
        };
        simulator_.start(request_, {.onEnd = onEnd}, trialLimit);
    }

private:
    void judge(const Revision& revision, const SimulationReport& report)
    {
        const Evidence evidence(report);
        const bool isFirst = trials_++ == 0;
        if (isFirst)
            firstBytes_ = evidence.bytes;
        // Larger arrays would also hide an index that is off by one. Such a kernel reaches hardly
        // more memory than before, so a revision that enlarges them must reach clearly more.
        if (evidence.isRight() && evidence.bytes >= firstBytes_ * (revision.enlarges ? 1.25 : 0.9))
            return onEnd_(revision.notebook);
        if (isFirst && evidence.ran)
            std::ranges::move(revisionsOf(guess_, evidence.overrun), std::back_inserter(waiting_));
        const bool isCut = std::ranges::any_of(report.errors, [](const Problem& error) {
            return error.kind == ErrorKind::Cancelled || error.kind == ErrorKind::Timeout;
        });
        if (waiting_.empty() || isCut || trials_ == mostTrials)
            return onEnd_(guess_);
        const Revision next = std::move(waiting_.front());
        waiting_.pop_front();
        tryOut(next);
    }

    SimulatorClient& simulator_;
    SimulationRequest request_;
    Notebook guess_;
    std::function<void(const Notebook&)> onEnd_;
    std::deque<Revision> waiting_;
    std::size_t trials_ = 0;
    double firstBytes_ = 0;
};

} // namespace

void startGuessTrials(SimulatorClient& simulator, SimulationRequest request,
                      std::function<void(const Notebook&)> onEnd)
{
    const Revision first{request.run.notebook};
    std::make_shared<GuessTrials>(simulator, std::move(request), std::move(onEnd))->tryOut(first);
}

} // namespace kernelpad
