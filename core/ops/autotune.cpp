#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ops/autotune.h>

#include <fmt/core.h>

#include <future>
#include <thread>

namespace kernelpad {
namespace {

constexpr std::size_t fewestRuns = 3;
constexpr std::size_t mostRuns = 15;
constexpr double secondsForEach = 0.05;
constexpr std::size_t finalistCount = 3;
constexpr std::size_t finalRounds = 7;
/// A variant must take less than this share of the defaults' time to replace them.
constexpr double clearlyFaster = 0.99;

/// A request's space, with its defaults added, as the positions that the search works in.
class Axes {
public:
    explicit Axes(const TuningRequest& request) : request_(request), values_(request.space)
    {
        for (auto& [name, values] : values_) {
            if (!request.defaults.contains(name))
                throw usageError("The tuning space of '{}' varies '{}', which has no default. Add "
                                 "it to the request's defaults.",
                                 request.operation, name);
            values.push_back(request.defaults.at(name));
            std::ranges::sort(values);
            values.erase(std::unique(values.begin(), values.end()), values.end());
        }
    }

    Tuning tuningOf(const Variant& variant) const
    {
        Tuning tuning = request_.defaults;
        auto position = variant.begin();
        for (const auto& [name, values] : values_)
            tuning[name] = values[*position++];
        return tuning;
    }

    /// It refers to this object.
    SearchSpace space() const
    {
        SearchSpace result{.start = Variant()};
        for (const auto& [name, values] : values_) {
            result.sizes.push_back(values.size());
            result.start->push_back(static_cast<std::size_t>(
                std::ranges::find(values, request_.defaults.at(name)) - values.begin()));
        }
        result.allows = [this](const Variant& variant) {
            const Tuning tuning = tuningOf(variant);
            return !request_.allows || tuning == request_.defaults || request_.allows(tuning);
        };
        return result;
    }

private:
    const TuningRequest& request_;
    decltype(TuningRequest::space) values_;
};

std::size_t countVariants(const SearchSpace& space, std::size_t limit)
{
    ParameterSearch search(space);
    std::size_t count = 0;
    while (count < limit && search.propose())
        ++count;
    return count;
}

/// The least time, as whatever else the machine does can only add to it.
double fastestRun(const Trial& trial)
{
    double least = trial.seconds();
    double spent = least;
    for (std::size_t run = 1; run < fewestRuns || (run < mostRuns && spent < secondsForEach);
         ++run) {
        const double seconds = trial.seconds();
        least = std::min(least, seconds);
        spent += seconds;
    }
    return least;
}

class TuningRun {
public:
    TuningRun(const TuningRequest& request, const TuningOptions& options)
        : request_(request), options_(options), axes_(request), search_(axes_.space()),
          total_(countVariants(axes_.space(), std::max<std::size_t>(options.maxVariants, 1)))
    {
    }

    Tuning run(const Queue& queue)
    {
        checkStop();
        const TrialMaker makeTrial = request_.prepare(queue);
        const std::size_t threads = options_.threads != 0
                                        ? options_.threads
                                        : std::max(std::thread::hardware_concurrency(), 1U);
        while (search_.tried().size() < total_)
            tryBatch(makeTrial, std::min(threads, total_ - search_.tried().size()));
        return playOff();
    }

private:
    struct Finalist {
        Tuning values;
        Trial trial;
        double seconds;
    };

    void checkStop() const
    {
        if (options_.stop.stop_requested())
            throw Error(ErrorKind::Cancelled,
                        fmt::format("The tuning of '{}' was stopped after {} of {}.",
                                    request_.operation, search_.tried().size(),
                                    formatCount(total_, "variant")));
    }

    void tryBatch(const TrialMaker& makeTrial, std::size_t count)
    {
        checkStop();
        std::vector<std::pair<Variant, std::future<Trial>>> batch;
        while (batch.size() < count) {
            const Variant variant = search_.propose().value();
            batch.emplace_back(variant, std::async(std::launch::async, std::cref(makeTrial),
                                                   axes_.tuningOf(variant)));
        }
        // On a CPU device, a compiler that is still running would slow the kernel being timed.
        for (const auto& entry : batch)
            entry.second.wait();

        for (auto& [variant, built] : batch) {
            checkStop();
            const Tuning values = axes_.tuningOf(variant);
            const VariantOutcome outcome = judge(values, built);
            search_.tell(variant, outcome);
            if (options_.progress)
                options_.progress(
                    {request_.operation, values, outcome, search_.tried().size(), total_});
        }
    }

    VariantOutcome judge(const Tuning& values, std::future<Trial>& built)
    {
        try {
            const Trial trial = built.get();
            if (!trial.passes())
                return {.status = VariantStatus::Wrong, .message = "Its output is wrong."};
            const double seconds = fastestRun(trial);
            shortlist({values, trial, seconds});
            return {.seconds = seconds};
        } catch (const std::exception& error) {
            return {.status = VariantStatus::Failed, .message = error.what()};
        }
    }

    /// Keeps the few fastest, and the defaults.
    void shortlist(Finalist finalist)
    {
        finalists_.push_back(std::move(finalist));
        std::ranges::stable_sort(finalists_, {}, &Finalist::seconds);
        std::size_t place = 0;
        std::erase_if(finalists_, [&](const Finalist& one) {
            return place++ >= finalistCount && one.values != request_.defaults;
        });
    }

    /// The finalists take turns, so that a busy spell of the machine falls on all alike.
    Tuning playOff()
    {
        if (finalists_.empty())
            throw Error(ErrorKind::Check,
                        fmt::format("Tuning '{}' found nothing that works among {}. With the "
                                    "defaults, {}: {}",
                                    request_.operation, formatCount(total_, "variant"),
                                    formatTuning(request_.defaults),
                                    search_.tried().front().outcome.message));
        for (std::size_t round = 0; round < finalRounds; ++round) {
            checkStop();
            for (Finalist& finalist : finalists_) {
                const double seconds = finalist.trial.seconds();
                finalist.seconds = round == 0 ? seconds : std::min(finalist.seconds, seconds);
            }
        }
        const auto score = [&](const Finalist& finalist) {
            const bool isDefault = finalist.values == request_.defaults;
            return std::pair(finalist.seconds * (isDefault ? clearlyFaster : 1), !isDefault);
        };
        return std::ranges::min_element(finalists_, {}, score)->values;
    }

    const TuningRequest& request_;
    const TuningOptions& options_;
    Axes axes_;
    ParameterSearch search_;
    std::size_t total_;
    std::vector<Finalist> finalists_;
};

} // namespace

Tuning autotune(const Context& context, const TuningRequest& request, const TuningOptions& options)
{
    if (!request.prepare)
        throw usageError("Operation '{}' can't be tuned without test data. Give its TuningRequest "
                         "a prepare function.",
                         request.operation);
    return TuningRun(request, options).run(Queue(context, {.profiling = true}));
}

} // namespace kernelpad
