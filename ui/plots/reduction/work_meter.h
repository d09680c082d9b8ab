#pragma once

#include <kernelpad/model/basics/error.h>

#include <atomic>
#include <cstddef>

namespace kernelpad::ui {

/// Shared by a thread that reads elements and one that watches it and may stop it.
class WorkMeter {
public:
    /// Throws a Cancelled error once cancel() has been called.
    void advance(std::size_t elements)
    {
        if (cancelled_)
            throw Error(ErrorKind::Cancelled, "The plot was stopped.");
        done_ += elements;
    }

    void cancel() { cancelled_ = true; }
    bool cancelled() const { return cancelled_; }
    std::size_t done() const { return done_; }

private:
    std::atomic<std::size_t> done_ = 0;
    std::atomic<bool> cancelled_ = false;
};

} // namespace kernelpad::ui
