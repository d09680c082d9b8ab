#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

// Records about the bytes of an array, which take room only where the array has been touched.

namespace kernelpad {

inline constexpr std::size_t pageBytes = 512;

/// Has a `Page` for each stretch of `pageBytes` that has been asked for.
template <typename Page>
class Pages {
public:
    /// Null if there is none.
    Page* find(std::size_t offset) const
    {
        const std::size_t number = offset / pageBytes;
        if (number < perShelf)
            return first_[number].get();
        const Shelf* shelf =
            number / perShelf < others_.size() ? others_[number / perShelf].get() : nullptr;
        return shelf ? (*shelf)[number % perShelf].get() : nullptr;
    }

    /// Makes the page if there is none.
    Page& at(std::size_t offset)
    {
        Page* page = find(offset);
        return page ? *page : add(offset / pageBytes);
    }

    /// Calls `keep` with each page, and drops those for which it returns false.
    template <typename Keep>
    void filter(Keep keep)
    {
        const auto filterShelf = [&](Shelf& shelf) {
            for (std::unique_ptr<Page>& page : shelf)
                if (page && !keep(*page))
                    page.reset();
        };
        filterShelf(first_);
        for (const std::unique_ptr<Shelf>& shelf : others_)
            if (shelf)
                filterShelf(*shelf);
    }

    /// Of all the pages that it has ever made.
    std::size_t bytesAllocated() const { return made_ * sizeof(Page); }

private:
    static constexpr std::size_t perShelf = 64;
    using Shelf = std::array<std::unique_ptr<Page>, perShelf>;

    [[gnu::noinline]] Page& add(std::size_t number)
    {
        const std::size_t shelf = number / perShelf;
        if (shelf > 0 && shelf >= others_.size())
            others_.resize(shelf + 1);
        if (shelf > 0 && !others_[shelf])
            others_[shelf] = std::make_unique<Shelf>();
        ++made_;
        return *((shelf > 0 ? *others_[shelf] : first_)[number % perShelf] =
                     std::make_unique<Page>());
    }

    Shelf first_; ///< the quickest to reach, and enough for most of local memory
    std::vector<std::unique_ptr<Shelf>> others_;
    std::size_t made_ = 0;
};

/// Cuts a stretch of bytes at the multiples of `Unit`, and calls `visit(offset, size)` on each
/// part.
template <std::size_t Unit, typename Visit>
[[gnu::always_inline]] inline void forEachPart(std::size_t offset, std::size_t size, Visit visit)
{
    if (offset % Unit + size <= Unit) [[likely]]
        return visit(offset, size);
    for (const std::size_t end = offset + size; offset < end; offset += size) {
        size = std::min(end - offset, Unit - offset % Unit);
        visit(offset, size);
    }
}

/// As memcpy, but without a call for the four bytes that most accesses have.
inline void copyBytes(void* to, const void* from, std::size_t size)
{
    if (size == 4)
        std::memcpy(to, from, 4);
    else
        std::memcpy(to, from, size);
}

/// A bit for each byte of a page.
class PageBits {
public:
    bool has(std::size_t at) const { return (words_[at / 64] >> at % 64 & 1U) != 0; }

    /// Returns how many bits changed.
    std::size_t set(std::size_t first, std::size_t count, bool value)
    {
        std::size_t changed = 0;
        forEachPart<64>(first, count, [&](std::size_t at, std::size_t size) {
            const std::uint64_t mask = UINT64_MAX >> (64 - size) << at % 64;
            const std::uint64_t flips = mask & (value ? ~words_[at / 64] : words_[at / 64]);
            words_[at / 64] ^= flips;
            changed += flips == mask ? size : flips == 0 ? 0 : std::popcount(flips);
        });
        return changed;
    }

private:
    std::array<std::uint64_t, pageBytes / 64> words_{};
};

/// Counts the different bytes of an array that have been touched.
class Footprint {
public:
    void add(std::size_t offset, std::size_t size)
    {
        forEachPart<pageBytes>(offset, size, [this](std::size_t at, std::size_t part) {
            bytes_ += pages_.at(at).set(at % pageBytes, part, true);
        });
    }

    std::uint64_t bytes() const { return bytes_; }
    std::size_t bytesAllocated() const { return pages_.bytesAllocated(); }

private:
    Pages<PageBits> pages_;
    std::uint64_t bytes_ = 0;
};

} // namespace kernelpad
