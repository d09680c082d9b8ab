#include <kernelpad/trace/monitor/shadow.h>

#include <utility>

namespace kernelpad {

void Shadow::read(std::size_t offset, std::span<Taint> taints) const
{
    for (std::size_t i = 0; i < taints.size();) {
        const auto page = pages_.find((offset + i) / pageBytes);
        for (std::size_t at = (offset + i) % pageBytes; at < pageBytes && i < taints.size(); ++at)
            taints[i++] = page == pages_.end() ? rest_ : page->second.taints[at];
    }
}

void Shadow::write(std::size_t offset, std::span<const Taint> taints, bool settled)
{
    for (std::size_t i = 0; i < taints.size();) {
        const auto [entry, isNew] = pages_.try_emplace((offset + i) / pageBytes);
        Page& page = entry->second;
        if (isNew)
            page.taints.fill(rest_);
        if (std::exchange(page.launch, launch_) != launch_)
            page.settled = 0;
        for (std::size_t at = (offset + i) % pageBytes; at < pageBytes && i < taints.size(); ++at) {
            incomplete_ = incomplete_ || taints[i] == taint::unknown;
            page.taints[at] = taints[i++];
            page.settled = settled ? page.settled | 1U << at : page.settled & ~(1U << at);
        }
    }
}

void Shadow::forget(Taint taint)
{
    rest_ = taint;
    incomplete_ = incomplete_ || taint == taint::unknown;
    std::erase_if(pages_, [this](const auto& entry) { return entry.second.launch != launch_; });
    for (auto& [number, page] : pages_)
        for (std::size_t at = 0; at < pageBytes; ++at)
            if ((page.settled >> at & 1U) == 0)
                page.taints[at] = taint;
}

} // namespace kernelpad
