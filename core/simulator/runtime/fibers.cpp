#include <kernelpad/simulator/runtime/fibers.h>

#include <boost/context/protected_fixedsize_stack.hpp>

#include <vector>

namespace kernelpad::simulator {
namespace {

/// Private arrays are kept elsewhere, so a stack holds only spilled registers and runtime calls.
constexpr std::size_t stackBytes = 1 << 20;

/// Fibers are never destroyed, as that would unwind their stacks while the process ends.
struct FiberPool {
    std::vector<Fiber*> idle;
    std::size_t made = 0;
};

FiberPool& fiberPool()
{
    static FiberPool& pool = *new FiberPool;
    return pool;
}

} // namespace

Fiber::Fiber(std::size_t number)
{
    boost::context::protected_fixedsize_stack stacks(stackBytes);
    const boost::context::stack_context stack = stacks.allocate();
    // Stacks that all start at one place in a page would push each other out of the cache.
    const std::size_t shift = number % 16 * 256;
    const boost::context::preallocated room(static_cast<std::byte*>(stack.sp) - shift,
                                            stack.size - shift, stack);
    inside_ = {std::allocator_arg, room, stacks,
               [this](boost::context::fiber&& outside) -> boost::context::fiber {
                   for (outside_ = std::move(outside);; pause())
                       (*task_)();
               }};
}

Fiber& Fiber::take()
{
    FiberPool& pool = fiberPool();
    if (pool.idle.empty()) {
        pool.idle.reserve(pool.made + 1);
        return *new Fiber(pool.made++);
    }
    Fiber& fiber = *pool.idle.back();
    pool.idle.pop_back();
    return fiber;
}

void Fiber::giveBack()
{
    fiberPool().idle.push_back(this);
}

} // namespace kernelpad::simulator
