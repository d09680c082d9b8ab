#include <kernelpad/model/basics/parallel.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

namespace kernelpad {

namespace {

thread_local const ProgressWatch* latestWatch = nullptr;

} // namespace

ProgressWatch::ProgressWatch(std::function<void(double)> tell)
    : tell_(std::move(tell)), outer_(std::exchange(latestWatch, this))
{
}

ProgressWatch::~ProgressWatch()
{
    latestWatch = outer_;
}

void ProgressWatch::report(std::size_t done, std::size_t all)
{
    if (latestWatch && latestWatch->tell_ && all > 1)
        latestWatch->tell_(static_cast<double>(done) / static_cast<double>(all));
}

void runInParallel(std::size_t count, const std::function<void(std::size_t)>& work)
{
    std::vector<std::exception_ptr> errors(count);
    std::atomic<std::size_t> next = 0;
    // Tasks are taken in order, so all those before one that fails have been started.
    const auto takeTasks = [&] {
        for (std::size_t task = next++; task < count; task = next++) {
            try {
                ProgressWatch::report(task, count);
                const ProgressWatch ofInnerLoops({});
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
