#pragma once

#include <boost/context/fiber.hpp>

#include <functional>
#include <memory>

namespace kernelpad::simulator {

/// A stack on which one task after another can run, and pause.
class Fiber {
public:
    /// Takes a fiber from a pool, as new ones are slow to make. Only one thread may use the pool.
    static Fiber& take();
    /// Returns the fiber to the pool. Its task must have ended.
    void giveBack();

    /// `start` and `resume` return when the task pauses or ends. The task must not throw, and must
    /// live until it ends.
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
