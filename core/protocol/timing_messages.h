#pragma once

#include <kernelpad/measure/sampling.h>
#include <kernelpad/protocol/messages.h>

namespace kernelpad {

/// Repeats the steps of one notebook, or of several in turns, so that all meet the same noise. It
/// doesn't say whether a notebook is right: run it first.
struct TimingRequest {
    std::vector<RunRequest> subjects; ///< all on the first one's device
    SamplingRule rule;
    bool coldCache = false; ///< empty the device's caches before each step's first launch
    /// Whether the two subjects are already known to give the same results.
    bool sameResults = false;
};

/// One value for each pass through the notebook, in the order of the passes.
struct Samples {
    std::vector<double> seconds;     ///< by the device's clock, unless the report says `hostClock`
    std::vector<double> hostSeconds; ///< from the call that launches to the end of the wait
};

struct StepTiming {
    StepResult step; ///< its figures are those of one pass, and `seconds` is the median
    Samples samples;
    bool usesDouble = false; ///< going by its kernel's arrays
};

struct SubjectTiming {
    std::vector<StepTiming> steps;
    Samples total; ///< of the timed steps
    double bytes = 0;
    double flops = 0;
};

struct TimingReport {
    std::vector<SubjectTiming> subjects; ///< in the request's order; none after an error
    bool coldCache = false;
    bool hostClock = false; ///< the driver's own times were implausible
    bool stable = false;    ///< sampling ended with a steady estimate, not with the budget
    std::optional<Problem> error;
    std::size_t subjectAtFault = 0;
    /// How the first subject's results differ from the second's. If they do, the two have done
    /// different jobs, and neither is faster than the other.
    std::string difference;
};

} // namespace kernelpad
