#include <kernelpad/expr/internal/tasks.h>
#include <kernelpad/model/shape.h>

#include <algorithm>
#include <atomic>
#include <thread>

namespace kernelpad::expr {
namespace {

/// Light items that outweigh starting a thread.
constexpr std::size_t longestTask = 1 << 16;
/// Enough to balance uneven loops.
constexpr std::size_t heavyTaskCount = 64;

} // namespace

Tasks::Tasks(std::size_t items, bool heavy)
    : items_(items),
      length_(heavy ? std::clamp<std::size_t>(items / heavyTaskCount, 1, longestTask) : longestTask)
{
}

std::size_t Tasks::count() const
{
    return divUp(items_, length_);
}

void Tasks::run(const std::function<void(std::size_t, std::size_t, std::size_t)>& work) const
{
    std::vector<std::exception_ptr> errors(count());
    std::atomic<std::size_t> next = 0;
    // Tasks are taken in order, so all those before one that fails have been started.
    const auto takeTasks = [&] {
        for (std::size_t task = next++; task < errors.size(); task = next++) {
            try {
                work(task, task * length_, std::min(length_, items_ - task * length_));
            } catch (...) {
                errors[task] = std::current_exception();
                next = errors.size();
            }
        }
    };
    {
        const std::size_t threads =
            count() > 1 ? std::min<std::size_t>(count(), std::thread::hardware_concurrency()) : 1;
        std::vector<std::jthread> helpers;
        while (helpers.size() + 1 < threads)
            helpers.emplace_back(takeTasks);
        takeTasks();
    }
    for (const std::exception_ptr& error : errors)
        if (error)
            std::rethrow_exception(error);
}

} // namespace kernelpad::expr
