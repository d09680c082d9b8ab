#include <kernelpad/trace/monitor/shadow.h>

#include <utility>

namespace kernelpad {

void Shadow::write(std::size_t offset, std::span<const Taint> taints, bool settled)
{
    for (const Taint one : taints)
        incomplete_ |= one == taint::unknown;
    forEachPart<pageBytes>(offset, taints.size(), [&](std::size_t at, std::size_t size) {
        Page& page = pages_.at(at);
        if (page.launch == 0)
            page.taints.fill(rest_);
        if (std::exchange(page.launch, launch_) != launch_)
            page.settled = {};
        copyBytes(&page.taints[at % pageBytes], &taints[at - offset], size);
        page.settled.set(at % pageBytes, size, settled);
    });
}

void Shadow::forget(Taint taint)
{
    rest_ = taint;
    incomplete_ = incomplete_ || taint == taint::unknown;
    pages_.filter([&](Page& page) {
        for (std::size_t at = 0; at < pageBytes && page.launch == launch_; ++at)
            if (!page.settled.has(at))
                page.taints[at] = taint;
        return page.launch == launch_;
    });
}

bool Shadow::isClean(std::size_t size) const
{
    Taint worst = taint::clean;
    forEachPart<pageBytes>(0, size, [&](std::size_t at, std::size_t part) {
        const Page* page = pages_.find(at);
        worst |= page ? std::ranges::max(std::span(page->taints).first(part)) : rest_;
    });
    return worst == taint::clean;
}

} // namespace kernelpad
