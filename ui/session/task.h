#pragma once

#include <kernelpad/protocol/messages.h>

#include <functional>
#include <memory>

namespace kernelpad::ui {

/// A handle on long work, from Session::beginTask. It converts to true until the work ends or the
/// session stops it. After that its functions do nothing, so an owner needs no flag of its own.
class Task {
public:
    Task() = default;

    explicit operator bool() const { return state_ && state_->isUnderWay; }

    /// Shows the progress in the window's progress bar.
    void report(const Progress& progress) const
    {
        if (*this) {
            state_->progress = progress;
            state_->onChange();
        }
    }

    void end()
    {
        if (*this) {
            state_->isUnderWay = false;
            state_->onChange();
        }
    }

    /// `report` as a callback for an Observer. Don't move this handle until the work has ended.
    auto reporter() const { return std::bind_front(&Task::report, this); }

    // One owner: the session forgets the task when its handle goes.
    Task(Task&&) = default;
    Task& operator=(Task&&) = default;

private:
    friend class Session;

    struct State {
        Progress progress;
        std::function<void()> stop;
        std::function<void()> onChange;
        bool isUnderWay = true;
    };

    explicit Task(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

} // namespace kernelpad::ui
