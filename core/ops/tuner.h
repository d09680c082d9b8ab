#pragma once

#include <kernelpad/compute/context.h>

#include <cstdint>
#include <functional>
#include <map>

namespace kernelpad {

/// Values that change an operation's speed and not its result, by name: {{"GROUP", 256}}.
using Tuning = std::map<std::string, std::int64_t, std::less<>>;
/// What an operation was configured with, by name, as text.
using OperationParameters = std::map<std::string, std::string, std::less<>>;

/// What a template asks of a tuner.
struct TuningRequest {
    /// With `version` and `arguments`, the key under which a tuner may remember its answer.
    std::string operation;
    int version = 1;
    OperationParameters arguments = {};
    /// Every value that can be tuned, set so that the operation works on any device.
    Tuning defaults = {};
    /// Measures, and returns the best values. It may be slow, or left out.
    std::function<Tuning(const Context&)> search = {};
};

/// Decides a template's tuning values. A template takes one, and so takes explicit values too.
class Tuner {
public:
    /// Returns the values that differ from the request's defaults.
    using Function = std::function<Tuning(const Context&, const TuningRequest&)>;

    /// Answers at once, with the defaults.
    Tuner() = default;
    /// These values, and the defaults for the others.
    Tuner(Tuning values); // NOLINT(google-explicit-constructor)
    /// A policy of your own, such as a cache.
    explicit Tuner(Function function) : function_(std::move(function)) {}

    /// For tests: always the defaults, whatever has been measured on this machine.
    static Tuner stubbed() { return {Tuning()}; }
    /// For tests: always searches, and remembers nothing.
    static Tuner forced();

    /// Throws an Argument error if a value isn't among the request's defaults.
    Tuning choose(const Context& context, const TuningRequest& request) const;

private:
    Function function_;
};

} // namespace kernelpad
