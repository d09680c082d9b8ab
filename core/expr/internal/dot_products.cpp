// Eight sums go side by side, in two vectors. Each still adds its own terms in order, so neither
// the processor nor the neighbours change its result.

#include <kernelpad/expr/internal/dot_products.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

namespace kernelpad::expr {
namespace {

constexpr std::size_t quadSize = 4;
constexpr std::size_t groupSize = 2 * quadSize;
using Quad = double __attribute__((vector_size(quadSize * sizeof(double))));
using QuadBits = std::int64_t __attribute__((vector_size(sizeof(Quad))));

/// Where the elements that a group's sums need in one pass lie.
enum class Spacing { Same, Adjacent, Scattered };

/// One factor of each of a group's sums.
template <typename T>
struct GroupFactor {
    std::array<const T*, groupSize> firsts{};
    std::int64_t stride = 0;
    Spacing spacing = Spacing::Scattered;

    void findSpacing()
    {
        const auto areApart = [&](std::ptrdiff_t gap) {
            return std::ranges::adjacent_find(firsts, [gap](const T* x, const T* y) {
                       return y - x != gap;
                   }) == firsts.end();
        };
        if (areApart(0))
            spacing = Spacing::Same;
        else if (areApart(1))
            spacing = Spacing::Adjacent;
    }

    /// The elements of one pass, for four sums from `place` on.
    template <Spacing Known>
    [[gnu::always_inline]] void read(std::int64_t pass, std::size_t place, Quad& values) const
    {
        const std::int64_t at = pass * stride;
        const T* next = firsts[0] + at;
        if constexpr (Known == Spacing::Adjacent)
            values = Quad{next[place], next[place + 1], next[place + 2], next[place + 3]};
        else
            values = Quad{firsts[place][at], firsts[place + 1][at], firsts[place + 2][at],
                          firsts[place + 3][at]};
    }
};

/// A stretch of a factor that is the same for all sums of a group, such as a row of the left
/// matrix. It is converted once for all the groups that share it.
template <typename T>
class SharedStretch {
public:
    static constexpr std::int64_t capacity = 1024;

    [[gnu::always_inline]] void hold(const GroupFactor<T>& factor, std::int64_t first,
                                     std::int64_t end)
    {
        const std::tuple wanted(factor.firsts[0], factor.stride, first, end);
        if (std::exchange(held_, wanted) == wanted)
            return;
        for (std::int64_t pass = first; pass < end; ++pass) {
            const double value = factor.firsts[0][pass * factor.stride];
            values_[pass - first] = Quad{value, value, value, value};
        }
    }

    const Quad& operator[](std::int64_t offset) const { return values_[offset]; }

private:
    alignas(sizeof(Quad)) Quad values_[capacity];
    std::tuple<const T*, std::int64_t, std::int64_t, std::int64_t> held_;
};

/// The running totals of four sums. `lost` is what rounding has dropped from `sum`.
struct alignas(sizeof(Quad)) QuadTotals {
    Quad sum{};
    Quad lost{};
    Quad sizes{};
    Quad lowest{};
    Quad highest{};

    /// Member by member, since GCC keeps a copy of the whole struct out of registers.
    template <bool WithSizes>
    [[gnu::always_inline]] void copy(const QuadTotals& other)
    {
        sum = other.sum;
        lost = other.lost;
        if constexpr (WithSizes) {
            sizes = other.sizes;
            lowest = other.lowest;
            highest = other.highest;
        }
    }

    template <bool WithSizes>
    [[gnu::always_inline]] void add(const Quad& product)
    {
        // The two-sum of Accumulator.
        const Quad next = sum + product;
        const Quad added = next - sum;
        lost += (sum - (next - added)) + (product - added);
        sum = next;
        if constexpr (WithSizes) {
            sizes += reinterpret_cast<Quad>(reinterpret_cast<QuadBits>(product) & INT64_MAX);
            lowest = lowest < sum ? lowest : sum;
            highest = highest > sum ? highest : sum;
        }
    }
};

/// Up to eight neighbouring sums with equal counts and strides. The last fills any places left.
template <typename T>
struct SumGroup {
    std::array<QuadTotals, groupSize / quadSize> totals;
    GroupFactor<T> left;
    GroupFactor<T> right;
    std::int64_t count = 0;
    std::size_t used = 0;

    template <bool WithSizes>
    [[gnu::always_inline]] void add(std::int64_t first, std::int64_t end, SharedStretch<T>& shared)
    {
        if (left.spacing != Spacing::Same) {
            addHalves<WithSizes, false>(first, end, shared);
            return;
        }
        shared.hold(left, first, end);
        if (right.spacing != Spacing::Adjacent) {
            addHalves<WithSizes, true>(first, end, shared);
            return;
        }
        QuadTotals low;
        low.copy<WithSizes>(totals[0]);
        QuadTotals high;
        high.copy<WithSizes>(totals[1]);
        for (std::int64_t pass = first; pass < end; ++pass) {
            Quad y;
            right.template read<Spacing::Adjacent>(pass, 0, y);
            low.add<WithSizes>(shared[pass - first] * y);
            right.template read<Spacing::Adjacent>(pass, quadSize, y);
            high.add<WithSizes>(shared[pass - first] * y);
        }
        totals[0].template copy<WithSizes>(low);
        totals[1].template copy<WithSizes>(high);
    }

    /// One half after the other, as eight rows of a matrix can be more than a set of the cache
    /// holds.
    template <bool WithSizes, bool SharesLeft>
    [[gnu::always_inline]] void addHalves(std::int64_t first, std::int64_t end,
                                          const SharedStretch<T>& shared)
    {
        for (std::size_t place = 0; place < used; place += quadSize) {
            QuadTotals half;
            half.copy<WithSizes>(totals[place / quadSize]);
            for (std::int64_t pass = first; pass < end; ++pass) {
                Quad x;
                Quad y;
                if constexpr (SharesLeft)
                    x = shared[pass - first];
                else
                    left.template read<Spacing::Scattered>(pass, place, x);
                right.template read<Spacing::Scattered>(pass, place, y);
                half.add<WithSizes>(x * y);
            }
            totals[place / quadSize].template copy<WithSizes>(half);
        }
    }
};

template <typename T>
std::vector<SumGroup<T>> inGroups(const T* left, const T* right,
                                  const std::vector<DotProduct>& products)
{
    std::vector<SumGroup<T>> groups;
    groups.reserve(divUp(products.size(), groupSize));
    for (std::size_t first = 0; first < products.size(); first += groups.back().used) {
        const DotProduct& leader = products[first];
        const auto isAlike = [&](const DotProduct& other) {
            return other.count == leader.count && other.left.stride == leader.left.stride &&
                   other.right.stride == leader.right.stride;
        };
        SumGroup<T>& group = groups.emplace_back();
        group.count = static_cast<std::int64_t>(leader.count);
        group.left.stride = leader.left.stride;
        group.right.stride = leader.right.stride;
        for (std::size_t place = 0; place < groupSize; ++place) {
            if (first + group.used < products.size() && isAlike(products[first + group.used]))
                ++group.used;
            group.left.firsts.at(place) = left + products[first + group.used - 1].left.first;
            group.right.firsts.at(place) = right + products[first + group.used - 1].right.first;
        }
        group.left.findSpacing();
        group.right.findSpacing();
        if (group.right.spacing == Spacing::Same)
            std::swap(group.left, group.right);
    }
    return groups;
}

template <bool WithSizes, typename T>
[[gnu::always_inline]] inline void addGroups(std::vector<SumGroup<T>>& groups)
{
    std::int64_t longest = 0;
    for (const SumGroup<T>& group : groups)
        longest = std::max(longest, group.count);
    // Down the columns of a matrix, all sums take a few rows at a time, while those are in cache.
    const std::int64_t stretch =
        std::abs(groups.front().right.stride) > 1 ? 8 : SharedStretch<T>::capacity;
    SharedStretch<T> shared;
    for (std::int64_t first = 0; first < longest; first += stretch)
        for (SumGroup<T>& group : groups)
            if (first < group.count)
                group.template add<WithSizes>(first, std::min(first + stretch, group.count),
                                              shared);
}

#ifdef __x86_64__
template <bool WithSizes, typename T>
[[gnu::target("avx2")]] void addGroupsWithAvx2(std::vector<SumGroup<T>>& groups)
{
    addGroups<WithSizes>(groups);
}
#endif

template <bool WithSizes, typename T>
void addGroupsQuickly(std::vector<SumGroup<T>>& groups)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        addGroupsWithAvx2<WithSizes>(groups);
        return;
    }
#endif
    addGroups<WithSizes>(groups);
}

template <typename T>
std::vector<DotResult> dotProductsOf(const Array& left, const Array& right,
                                     const std::vector<DotProduct>& products, bool withSizes)
{
    std::vector groups = inGroups(left.values<T>().data(), right.values<T>().data(), products);
    withSizes ? addGroupsQuickly<true>(groups) : addGroupsQuickly<false>(groups);
    std::vector<DotResult> results;
    results.reserve(products.size());
    for (const SumGroup<T>& group : groups) {
        for (std::size_t place = 0; place < group.used; ++place) {
            const auto& [sum, lost, sizes, lowest, highest] = group.totals.at(place / quadSize);
            const std::size_t at = place % quadSize;
            results.push_back({std::isfinite(lost[at]) ? sum[at] + lost[at] : sum[at], sizes[at],
                               lowest[at], highest[at]});
        }
    }
    return results;
}

} // namespace

std::vector<DotResult> dotProducts(const Array& left, const Array& right,
                                   const std::vector<DotProduct>& products, bool withSizes)
{
    if (products.empty())
        return {};
    return left.dtype() == DType::Float32 ? dotProductsOf<float>(left, right, products, withSizes)
                                          : dotProductsOf<double>(left, right, products, withSizes);
}

} // namespace kernelpad::expr
