#pragma once

#include <boost/context/fiber.hpp>

#include <functional>
#include <memory>

namespace kernelpad::simulator {

/// A stack on which one task after another can run, and pause.
class Fiber {
public:
    /// Fibers are slow to make, so they are kept. Only one thread may use them at a time.
    static Fiber& take();
    /// For one whose task has ended.
    void giveBack();

    /// These two return when the task pauses or ends. It must outlive that, and must not throw.
    void start(const std::function<void()>& task)
    {
        task_ = &task;
        resume();
    }

    void resume() { inside_ = std::move(inside_).resume(); }
    /// Only the task calls it.
    void pause() { outside_ = std::move(outside_).resume(); }

private:
    explicit Fiber(std::size_t number);

    const std::function<void()>* task_ = nullptr;
    boost::context::fiber inside_;
    boost::context::fiber outside_;
};

} // namespace kernelpad::simulator
