#include <kernelpad/expr/internal/tasks.h>
#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/parallel.h>

#include <algorithm>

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

void Tasks::run(const Work& work) const
{
    runInParallel(count(), [&](std::size_t task) {
        work(task, task * length_, std::min(length_, items_ - task * length_));
    });
}

} // namespace kernelpad::expr
