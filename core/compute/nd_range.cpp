#include <kernelpad/compute/nd_range.h>
#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/error.h>

#include <fmt/core.h>

namespace kernelpad {

WorkSize::WorkSize(const std::vector<std::size_t>& sizes)
{
    if (sizes.size() > sizes_.size())
        throw Error(ErrorKind::Launch,
                    fmt::format("A launch has at most three dimensions, and the size {} has {}.",
                                formatShape(sizes), sizes.size()));
    for (const std::size_t size : sizes)
        append(detail::signedIndex(size));
}

std::string WorkSize::describe() const
{
    std::string text;
    for (std::size_t dimension = 0; dimension < dimensions_; ++dimension)
        text += fmt::format("{}{}", dimension > 0 ? " × " : "", sizes_[dimension]);
    return text;
}

void WorkSize::refuseNegative()
{
    throw Error(ErrorKind::Launch,
                "A size or offset of the launch is negative, or has wrapped round "
                "below zero. Check the subtraction that gives it.");
}

NdRange NdRange::covering(const WorkSize& items, const WorkSize& local)
{
    if (items.dimensions() != local.dimensions() || local[0] == 0 || local[1] == 0 || local[2] == 0)
        throw Error(
            ErrorKind::Launch,
            fmt::format("Work-groups of ({}) can't cover ({}) work-items. Give a local size "
                        "of at least 1 for each dimension.",
                        local.describe(), items.describe()));
    std::vector<std::size_t> global(items.dimensions());
    for (std::size_t dimension = 0; dimension < global.size(); ++dimension)
        global[dimension] = roundUp(items[dimension], local[dimension]);
    return {.global = global, .local = local};
}

} // namespace kernelpad
