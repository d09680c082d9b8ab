#pragma once

#include <kernelpad/trace/monitor/pages.h>
#include <kernelpad/trace/monitor/simulation.h>

namespace kernelpad {

/// The taint of each byte of an array. It takes room only for what has been written.
class Shadow {
public:
    explicit Shadow(Taint all = taint::clean) : rest_(all), incomplete_(all == taint::unknown) {}

    void read(std::size_t offset, std::span<Taint> taints) const
    {
        forEachPart<pageBytes>(offset, taints.size(), [&](std::size_t at, std::size_t size) {
            const std::array<Taint, 4> word{rest_, rest_, rest_, rest_};
            if (const Page* page = pages_.find(at))
                copyBytes(&taints[at - offset], &page->taints[at % pageBytes], size);
            else if (size == word.size())
                copyBytes(&taints[at - offset], word.data(), size);
            else
                std::fill_n(&taints[at - offset], size, rest_);
        });
    }

    /// For four aligned bytes.
    bool isCleanWord(std::size_t offset) const
    {
        const Page* page = pages_.find(offset);
        std::uint32_t word = rest_;
        if (page)
            std::memcpy(&word, &page->taints[offset % pageBytes], sizeof(word));
        return word == 0;
    }

    /// A `settled` byte is one that no other work-group is going to change.
    void write(std::size_t offset, std::span<const Taint> taints, bool settled);

    void beginLaunch() { ++launch_; }
    /// Gives this taint to each byte that this launch hasn't settled, as skipped work may write it.
    void forget(Taint taint);
    /// Whether any byte has ever been unknown.
    bool isIncomplete() const { return incomplete_; }
    /// Whether each of the first `size` bytes is written, and known.
    bool isClean(std::size_t size) const;
    std::size_t bytesAllocated() const { return pages_.bytesAllocated(); }

private:
    struct Page {
        std::array<Taint, pageBytes> taints{};
        PageBits settled;
        std::uint32_t launch = 0; ///< the launch in which `settled` was set; 0 for a new page
    };

    Pages<Page> pages_;
    Taint rest_;
    bool incomplete_;
    std::uint32_t launch_ = 1;
};

} // namespace kernelpad
