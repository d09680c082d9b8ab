#pragma once

#include <kernelpad/measure/search.h>
#include <kernelpad/measure/tuning_cache.h>
#include <kernelpad/ops/trial.h>

#include <stop_token>

namespace kernelpad {

/// Builds the operation with these values, by giving them to its template as the tuner, and binds
/// the test data. It is called on several threads at once; trials then run one at a time, and so
/// can share their arrays.
using TrialMaker = std::function<Trial(const Tuning&)>;

/// What a template asks of a tuner.
struct TuningRequest {
    /// With `version`, `arguments` and `shapeClass`, the key under which a tuner may remember its
    /// answer. Raise the version when the kernels change.
    std::string operation;
    int version = 1;
    OperationParameters arguments = {};
    std::string shapeClass = {}; ///< if the best values depend on the shape: see shapeClassOf
    /// Every value that can be tuned, set so that the operation works on any device.
    Tuning defaults = {};
    /// The values to try for some of those names. The default is always among them.
    std::map<std::string, std::vector<std::int64_t>, std::less<>> space = {};
    /// Whether a full set of values can work. The search skips others, and a tuner refuses them.
    std::function<bool(const Tuning&)> allows = {};
    /// Makes the test data. It is called once for a search, and otherwise never.
    std::function<TrialMaker(const Queue&)> prepare = {};
    /// A search of your own, in place of `space` and `prepare`: returns the best values.
    std::function<Tuning(const Context&)> search = {};
};

/// For `allows`: whether the value of this name is from `least` to `most`.
inline bool isWithin(const Tuning& tuning, const std::string& name, std::int64_t least,
                     std::int64_t most)
{
    return tuning.at(name) >= least && tuning.at(name) <= most;
}

/// One more variant has been tried.
struct TuningProgress {
    std::string operation;
    Tuning values;
    VariantOutcome outcome;
    std::size_t done = 0;
    std::size_t total = 0;
};

/// How a tuner's search runs and reports.
struct TuningOptions {
    /// Called on the thread that makes the template.
    std::function<void(const TuningProgress&)> progress = {};
    /// Told, likewise, if the result can't be saved. The template gets it all the same.
    std::function<void(const Error&)> saveFailed = {};
    /// Ends the search between two variants with a Cancelled error. Nothing is saved.
    std::stop_token stop = {};
    /// A larger space is explored from the defaults outwards.
    std::size_t maxVariants = 32;
    /// Variants that are built at once; 0 for one on each core.
    std::size_t threads = 0;
};

/// Decides a template's tuning values. A template takes one, and so takes explicit values too.
class Tuner {
public:
    /// Returns the values that differ from the request's defaults.
    using Function = std::function<Tuning(const Context&, const TuningRequest&)>;

    /// Answers at once: with what an earlier search left in the user's cache, or else the defaults.
    Tuner();
    /// These values, and the defaults for the others.
    Tuner(Tuning values); // NOLINT(google-explicit-constructor)
    /// A policy of your own.
    explicit Tuner(Function function) : function_(std::move(function)) {}

    /// As the default tuner, with another cache.
    static Tuner cached(const TuningCache& cache);
    /// Searches and saves the result, unless the cache has one already.
    static Tuner searching(const TuningOptions& options = {}, const TuningCache& cache = {});
    /// Searches and saves the result, in place of any that the cache has.
    static Tuner refreshing(const TuningOptions& options = {}, const TuningCache& cache = {});
    /// For tests: always the defaults, whatever has been measured on this machine.
    static Tuner stubbed() { return {Tuning()}; }
    /// For tests: always searches, and remembers nothing.
    static Tuner forced(const TuningOptions& options = {});

    /// A copy with which a built-in template skips its test run on a new driver.
    /// It is for code that checks the results by itself, as a search's trials do.
    Tuner withoutProof() const;
    bool wantsProof() const { return wantsProof_; }

    /// Throws an Argument error if a value isn't among the request's defaults, or isn't allowed.
    Tuning choose(const Context& context, const TuningRequest& request) const;

private:
    Function function_;
    bool wantsProof_ = true;
};

} // namespace kernelpad
