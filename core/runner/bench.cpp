#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/bench.h>
#include <kernelpad/runner/run.h>

#include <QDateTime>
#include <fmt/core.h>

namespace kernelpad {
namespace {

using Status = BenchResult::Status;

/// Sends the tests one after another. It lives as long as the client holds its handlers.
class Driver : public std::enable_shared_from_this<Driver> {
public:
    Driver(Client& client, BenchPlan plan, BenchObserver observer, BenchHistory history)
        : client_(client), plan_(std::move(plan)), observer_(std::move(observer)),
          history_(std::move(history))
    {
        for (const std::string& name : plan_.tests)
            tests_.push_back(&benchTest(name));
        std::ranges::sort(tests_);
        tests_.erase(std::ranges::unique(tests_).begin(), tests_.end());
        outcome_.run.date = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    }

    void next()
    {
        if (done_ == tests_.size())
            return finish();
        const auto self = shared_from_this();
        client_.send(box(BenchRequest{plan_.device, std::string(test().name), plan_.options}),
                     {[self](const Notice& notice) { self->take(notice); },
                      [self](const Ending& ending) { self->take(ending); }},
                     test().name == operationsTest ? std::chrono::milliseconds() : plan_.limit);
    }

private:
    const BenchTest& test() const { return *tests_[done_]; }
    bool hasBegun() const { return outcome_.run.results.size() > done_; }

    void take(const Notice& notice)
    {
        // An observer may stop the client, which then lets go of this driver.
        const auto self = shared_from_this();
        if (const auto* update = unbox<BenchUpdate>(notice)) {
            outcome_.run.device = update->device;
            record(update->result);
        } else if (const auto* progress = std::get_if<Progress>(&notice)) {
            const double done = static_cast<double>(done_) + std::max(progress->fraction, 0.0);
            Progress overall = *progress;
            overall.fraction = done / static_cast<double>(tests_.size());
            observer_.onProgress(overall);
        }
    }

    void record(const BenchResult& result)
    {
        outcome_.run.results.resize(done_ + 1);
        outcome_.run.results.back() = result;
        if (result.status == Status::Unfinished)
            observer_.onUpdate(outcome_.run);
    }

    void take(const Ending& ending)
    {
        const bool isFatal =
            ending.kind == Ending::Kind::Died || ending.kind == Ending::Kind::TimedOut;
        if (const auto* report = unbox<BenchReport>(ending.answer)) {
            record(report->result);
            std::ranges::copy(report->warnings, std::back_inserter(outcome_.warnings));
            if (report->result.status == Status::Failed) {
                fail(report->failure, report->result.reason);
                client_.stop(); // its context may be dead
            }
        } else if (isFatal && hasBegun()) {
            failWith(ending);
        } else {
            outcome_.errors.push_back(
                *failureOf(ending, {.text = "Starting the device"}, plan_.limit));
            if (hasBegun())
                outcome_.run.results.back().reason = "Stopped before the end.";
            return finish();
        }
        ++done_;
        next();
    }

    /// The kernels are Kernelpad's own, so failureOf's advice on mending one doesn't apply.
    void failWith(const Ending& ending)
    {
        const std::string_view said = trim(ending.driverMessages);
        if (ending.kind == Ending::Kind::Died)
            fail(ErrorKind::Crash,
                 fmt::format("The driver crashed with {}. Try a newer driver.{}{}", ending.cause,
                             said.empty() ? "" : " It said: ", said));
        else
            fail(ErrorKind::Timeout,
                 fmt::format("It was still running after {}. Close other programs that use the "
                             "device, or try a newer driver.",
                             formatDuration(std::chrono::duration<double>(plan_.limit).count())));
    }

    void fail(ErrorKind kind, const std::string& reason)
    {
        outcome_.run.results.back().status = Status::Failed;
        outcome_.run.results.back().reason = reason;
        outcome_.errors.push_back(
            {kind, fmt::format("The test '{}' failed. {}", test().name, reason)});
    }

    void finish()
    {
        BenchRun& run = outcome_.run;
        run.seconds = secondsSince(began_);
        try {
            if (plan_.options.peaksOnly) {
                if (roofsOf(run))
                    history_.addRoofs(run);
            } else if (!std::ranges::all_of(run.results, [](const BenchResult& result) {
                           return result.points.empty();
                       })) {
                run.id = history_.add(run);
            }
        } catch (const Error& error) {
            outcome_.warnings.push_back(std::string("This run isn't kept. ") + error.what());
        }
        observer_.onEnd(outcome_);
    }

    Client& client_;
    BenchPlan plan_;
    BenchObserver observer_;
    BenchHistory history_;
    std::vector<const BenchTest*> tests_;
    std::size_t done_ = 0;
    BenchOutcome outcome_;
    Clock::time_point began_ = Clock::now();
};

} // namespace

void startBench(Client& client, BenchPlan plan, BenchObserver observer, BenchHistory history)
{
    std::make_shared<Driver>(client, std::move(plan), std::move(observer), std::move(history))
        ->next();
}

void startRoofs(Client& client, const std::string& device, BenchObserver observer,
                BenchHistory history)
{
    startBench(client, {device, roofTestNames(), {.peaksOnly = true}}, std::move(observer),
               std::move(history));
}

} // namespace kernelpad
