#pragma once

#include <kernelpad/runner/timing.h>

// A user's kernels against the built-in operation that gives the same result.

namespace kernelpad {

struct RaceOutcome {
    std::string operation; ///< empty if none gives the same result
    std::string input;     ///< the first array that it reads
    std::string result;    ///< the user's array that it matches
    /// The user's notebook, and then the operation. It has the error if the race was cut short.
    TimingReport timing;
};

/// Tries the built-in operations, with their usual options, on the inputs of `ran`, which is the
/// report of `request`. The first whose result is one of the user's is timed in turns with the
/// notebook. With nothing to try, `onEnd` is called at once.
void startRace(Client& client, const RunRequest& request, const RunReport& ran,
               Observer<RaceOutcome> observer);

/// "Yours reaches 41 % of the built-in scan: …", or why there is no such figure.
std::string describeRace(const RaceOutcome& outcome);

} // namespace kernelpad
