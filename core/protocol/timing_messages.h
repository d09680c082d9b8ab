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

    /// The timed steps as one, without a time. It has only the bytes or flops that all of them
    /// know.
    StepResult sum() const
    {
        StepResult all{.knowsBytes = true, .knowsFlops = true};
        for (const StepTiming& timing : steps) {
            const StepResult& step = timing.step;
            if (!step.hasTimedLaunch())
                continue;
            all.knowsBytes = all.knowsBytes && step.knowsBytes;
            all.knowsFlops = all.knowsFlops && step.knowsFlops;
            all.bytes = all.knowsBytes ? all.bytes + step.bytes : 0;
            all.flops = all.knowsFlops ? all.flops + step.flops : 0;
            all.scaled = all.scaled || step.scaled;
            all.simulated = step.simulated;
        }
        return all;
    }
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
    /// What Check has found in one of the subjects. A faulty kernel is no faster than another.
    std::string finding;
    bool simulated = false; ///< the times are the simulator's, and are never compared
};

} // namespace kernelpad
