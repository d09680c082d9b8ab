#pragma once

#include <kernelpad/compute/region.h>

#include <array>
#include <span>
#include <string>

namespace kernelpad {

/// Sizes along one to three dimensions, or none. Dimension 0 comes first and is the fastest, so
/// the order is the reverse of a Shape's: `{width, height}`.
class WorkSize {
public:
    WorkSize() = default;

    // These throw a Launch error for a negative size or a fourth dimension.

    template <std::integral... Sizes>
    WorkSize(Sizes... sizes) // NOLINT(google-explicit-constructor): written as `n` or `{w, h}`
    {
        static_assert(sizeof...(sizes) <= 3, "A launch has at most three dimensions.");
        (append(detail::signedIndex(sizes)), ...);
    }

    WorkSize(const std::vector<std::size_t>& sizes); // NOLINT(google-explicit-constructor)

    std::size_t dimensions() const { return dimensions_; }
    bool empty() const { return dimensions_ == 0; }
    /// 1 past the last dimension.
    std::size_t operator[](std::size_t dimension) const { return sizes_.at(dimension); }
    /// Null if it is empty, as OpenCL wants it.
    const std::size_t* data() const { return empty() ? nullptr : sizes_.data(); }
    /// "64 × 8"
    std::string describe() const;

    bool operator==(const WorkSize&) const = default;

private:
    void append(std::ptrdiff_t size)
    {
        if (size < 0 || size == PTRDIFF_MAX) [[unlikely]]
            refuseNegative();
        sizes_[dimensions_++] = static_cast<std::size_t>(size);
    }

    [[noreturn]] static void refuseNegative();

    std::array<std::size_t, 3> sizes_{1, 1, 1};
    std::size_t dimensions_ = 0;
};

namespace detail {
struct NameTheLocalSize {};
} // namespace detail

/// The work-items of a launch: `{n}`, `{{w, h}}`, or `{.global = {w, h}, .local = {16, 16}}`.
struct NdRange {
    WorkSize global; ///< a size of zero skips the launch
    /// Makes `{w, h}` a compile error; it would otherwise mean w work-items in groups of h.
    [[no_unique_address]] detail::NameTheLocalSize separator = {};
    WorkSize local = {}; ///< left out: the kernel's reqd_work_group_size, else the driver's choice
    WorkSize offset = {};

    /// Whole work-groups that cover `items`; the kernel tests its indices against the real size.
    static NdRange covering(const WorkSize& items, const WorkSize& local);
};

} // namespace kernelpad
