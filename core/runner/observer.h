#pragma once

#include <kernelpad/protocol/messages.h>

#include <functional>

namespace kernelpad {

/// How long work reports to whoever started it.
template <typename Outcome, typename Update = Outcome>
struct Observer {
    std::function<void(const Progress&)> onProgress = [](const Progress&) {};
    /// Called once, however the work ends. A crash, a time-out or a stop is an error in the
    /// outcome.
    std::function<void(const Outcome&)> onEnd;
    /// Given the results so far, by work that has any.
    std::function<void(const Update&)> onUpdate = [](const Update&) {};
};

} // namespace kernelpad
