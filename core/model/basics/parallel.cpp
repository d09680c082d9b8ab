#include <kernelpad/model/basics/parallel.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace kernelpad {

void runInParallel(std::size_t count, const std::function<void(std::size_t)>& work)
{
    std::vector<std::exception_ptr> errors(count);
    std::atomic<std::size_t> next = 0;
    // Tasks are taken in order, so all those before one that fails have been started.
    const auto takeTasks = [&] {
        for (std::size_t task = next++; task < count; task = next++) {
            try {
                work(task);
            } catch (...) {
                errors[task] = std::current_exception();
                next = count;
            }
        }
    };
    {
        const std::size_t threads =
            count > 1 ? std::min<std::size_t>(count, std::thread::hardware_concurrency()) : 1;
        std::vector<std::jthread> others;
        while (others.size() + 1 < threads)
            others.emplace_back(takeTasks);
        takeTasks();
    }
    for (const std::exception_ptr& error : errors)
        if (error)
            std::rethrow_exception(error);
}

} // namespace kernelpad
