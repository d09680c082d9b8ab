#include <kernelpad/engine/same_results.h>
#include <kernelpad/engine/step_runner.h>
#include <kernelpad/engine/timing.h>
#include <kernelpad/engine/timing_aids.h>
#include <kernelpad/measure/statistics.h>
#include <kernelpad/model/devices/device_filter.h>

#include <numeric>
#include <random>

namespace kernelpad {
namespace {

/// Of the budget. The first pass, in which a driver may still compile, comes on top.
constexpr double warmUpShare = 0.1;
constexpr double longestWarmUp = 0.1;
constexpr double secondsBetweenReports = 0.25;

/// Holding the queue takes a pass of its own, which is worth it only for a few short launches.
constexpr double longestHeld = 250e-6;
constexpr std::size_t mostHeld = 64;

Plan inspectOrThrow(Job& job)
{
    job.request.depth = RunRequest::Depth::Run;
    job.request.sendsSnapshots = false;
    Plan plan = inspect(job);
    if (!job.report.errors.empty())
        throw ProblemError(job.report.errors.front());
    return plan;
}

/// One notebook, ready to be repeated. Subjects whose arrays have equal sizes get the very same
/// buffers from the device, so that none is favoured by where its memory lies.
class Subject {
public:
    Subject(const RunRequest& request, OpenDevice& device, Channel& channel, CacheEvictor* evictor)
        : job_(request, device, channel), plan_(inspectOrThrow(job_)),
          arrays_(job_, plan_.onDevice), steps_(job_, plan_, arrays_, hooks(evictor)),
          samples_(job_.report.steps.size())
    {
        arrays_.ignoreGuards();
    }

    std::size_t bytes() const
    {
        std::size_t total = 0;
        for (const std::string& name : plan_.onDevice)
            total += job_.workspace.layout(job_.workspace.definition(name)).bytes();
        return total;
    }

    void keepCopies() { arrays_.keepCopies(); }

    /// With a holder, the host's times would include it, so they stay those of the pass before.
    void pass(bool restoreAll, QueueHolder* holder = nullptr)
    {
        arrays_.restore(restoreAll);
        launched_.clear();
        holder_ = holder;
        if (!holder)
            hostSeconds_.clear();
        steps_.run();
        job_.quiet = true;
    }

    /// Of the last pass: how many there were, and whether a timed step's were short.
    std::pair<std::size_t, bool> launches() const
    {
        std::size_t count = 0;
        bool areShort = false;
        for (const StepResult& step : job_.report.steps) {
            count += step.launches;
            areShort |=
                step.timed && step.seconds < longestHeld * static_cast<double>(step.launches);
        }
        return {count, areShort};
    }

    void recordPass()
    {
        total_.seconds.push_back(0);
        total_.hostSeconds.push_back(0);
        for (std::size_t i = 0; i < samples_.size(); ++i) {
            const StepResult& step = job_.report.steps[i];
            samples_[i].seconds.push_back(step.seconds);
            samples_[i].hostSeconds.push_back(hostSeconds_[step.path]);
            if (step.timed) {
                total_.seconds.back() += step.seconds;
                total_.hostSeconds.back() += hostSeconds_[step.path];
            }
        }
    }

    /// The last sample, by the clock that will be reported.
    double latest() const
    {
        return (job_.device.queue().hasRightClock() ? total_.seconds : total_.hostSeconds).back();
    }

    bool isPlausible() const
    {
        return std::ranges::all_of(samples_, [](const Samples& step) {
            const bool launches = std::ranges::count(step.hostSeconds, 0.0) == 0;
            return !launches || arePlausible(step.seconds, step.hostSeconds);
        });
    }

    SubjectTiming result(bool hostClock) const
    {
        const auto byClock = [hostClock](Samples samples) {
            if (hostClock)
                samples.seconds = samples.hostSeconds;
            return samples;
        };
        SubjectTiming timing{.total = byClock(total_)};
        for (std::size_t i = 0; i < samples_.size(); ++i) {
            StepTiming step{job_.report.steps[i], byClock(samples_[i]),
                            usesDouble(job_.report.steps[i].path)};
            step.step.seconds = estimate(step.samples.seconds).median;
            timing.steps.push_back(std::move(step));
        }
        return timing;
    }

private:
    bool usesDouble(const StepPath& path) const
    {
        const KernelSignature* kernel =
            job_.report.build
                ? findNamed(job_.report.build->kernels, kernelOf(*findStep(job_.notebook(), path)))
                : nullptr;
        return kernel && std::ranges::any_of(kernel->args, [](const KernelArgument& argument) {
                   return argument.kind == KernelArgument::Kind::Pointer &&
                          argument.type.scalar == DType::Float64;
               });
    }

    StepRunner::Hooks hooks(CacheEvictor* evictor)
    {
        const auto before = [this, evictor](const StepPath& path) {
            if (launched_.insert(path).second && evictor && findStep(job_.notebook(), path)->timed)
                evictor->evict();
            if (holder_)
                holder_->hold();
            return true;
        };
        return {.beforeKernel = [before](const StepPath& path, Launch&) { return before(path); },
                .beforeOperation = before,
                .afterLaunch =
                    [this](const StepPath& path, const CommandTime& time) {
                        hostSeconds_[path] += holder_ ? 0 : time.host;
                    }};
    }

    Job job_;
    Plan plan_;
    DeviceArrays arrays_;
    StepRunner steps_;
    // Of the pass under way.
    QueueHolder* holder_ = nullptr;
    std::set<StepPath> launched_;
    std::map<StepPath, double> hostSeconds_;

    std::vector<Samples> samples_; ///< by step
    Samples total_;
};

/// Takes the samples of all subjects, in turns.
class Stopwatch {
public:
    Stopwatch(const TimingRequest& request, Channel& channel) : request_(request), channel_(channel)
    {
    }

    TimingReport run(OpenDevice& device)
    {
        TimingReport report{.coldCache = request_.coldCache,
                            .simulated = isSimulator(device.info())};
        try {
            if (request_.subjects.size() == 2 && !request_.sameResults)
                report.difference =
                    compareResults(request_.subjects[0], request_.subjects[1], device, channel_);
            prepare(device);
            round();
            holdIfWorthwhile(device);
            report.stable = sample() == Sampling::Stable;
        } catch (const Error& error) {
            report.error = problemFrom(error, {});
            report.subjectAtFault = current_;
            return report;
        }
        report.hostClock = !device.queue().hasRightClock() ||
                           !std::ranges::all_of(subjects_, &Subject::isPlausible);
        for (const auto& subject : subjects_)
            report.subjects.push_back(subject->result(report.hostClock));
        return report;
    }

private:
    void prepare(OpenDevice& device)
    {
        if (request_.coldCache)
            evictor_.emplace(device.queue());
        std::size_t bytes = 0;
        for (current_ = 0; current_ < request_.subjects.size(); ++current_) {
            subjects_.push_back(std::make_unique<Subject>(
                request_.subjects[current_], device, channel_, evictor_ ? &*evictor_ : nullptr));
            bytes += subjects_.back()->bytes();
        }
        // Where the device's memory is the host's, an upload is as quick as a copy.
        if (device.info().type != DeviceType::Cpu && bytes < device.info().globalMemSize / 4)
            for (current_ = 0; current_ < subjects_.size(); ++current_)
                subjects_[current_]->keepCopies();
        order_.resize(subjects_.size());
        std::iota(order_.begin(), order_.end(), 0);
    }

    /// A pass of each subject. The order is random, so that no rhythm of the machine, and nothing
    /// that one pass leaves to the next, can favour one of them.
    void round()
    {
        if (channel_.isOutdated())
            throw Error(ErrorKind::Cancelled, "Stopped.");
        std::ranges::shuffle(order_, random_);
        for (const std::size_t index : order_) {
            subjects_[current_ = index]->pass(subjects_.size() > 1);
            if (holder_)
                subjects_[index]->pass(subjects_.size() > 1, holder_);
        }
    }

    /// For all subjects or for none, or the comparison would be unfair.
    void holdIfWorthwhile(OpenDevice& device)
    {
        bool anyAreShort = false;
        for (const auto& subject : subjects_) {
            const auto [count, areShort] = subject->launches();
            if (count > mostHeld)
                return;
            anyAreShort |= areShort;
        }
        auto& holder = device.cache<std::optional<QueueHolder>>();
        if (anyAreShort)
            holder_ = holder ? &*holder : &holder.emplace(device.queue());
    }

    Sampling sample()
    {
        const SamplingRule& rule = request_.rule;
        const Clock::time_point start = Clock::now();
        const double warmUp = std::min(warmUpShare * rule.budget, longestWarmUp);
        std::vector<std::vector<double>> series(subjects_.size());
        for (double told = 0;;) {
            const double began = secondsSince(start);
            round();
            const double elapsed = secondsSince(start);
            // A pass that outlasts the warm-up was warm for the most part, and too dear to drop.
            if (began >= warmUp || elapsed - began >= warmUp) {
                for (std::size_t i = 0; i < subjects_.size(); ++i) {
                    subjects_[i]->recordPass();
                    series[i].push_back(subjects_[i]->latest());
                }
                if (const Sampling verdict = decide(rule, series, elapsed);
                    verdict != Sampling::GoOn)
                    return verdict;
            }
            if (elapsed - told >= secondsBetweenReports)
                channel_.send(Progress{Progress::Stage::Launching,
                                       "Timing",
                                       {},
                                       std::min((told = elapsed) / rule.budget, 1.0)});
        }
    }

    const TimingRequest& request_;
    Channel& channel_;
    std::optional<CacheEvictor> evictor_;
    QueueHolder* holder_ = nullptr;
    std::vector<std::unique_ptr<Subject>> subjects_;
    std::vector<std::size_t> order_;
    std::size_t current_ = 0;
    std::mt19937 random_{std::random_device()()};
};

} // namespace

TimingReport timeSubjects(const TimingRequest& request, OpenDevice& device, Channel& channel)
{
    return Stopwatch(request, channel).run(device);
}

} // namespace kernelpad
