// Four sums go side by side in one vector. Each still adds its own terms in order, so neither the
// processor nor the neighbours change its result.

#include <kernelpad/expr/internal/dot_products.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace kernelpad::expr {
namespace {

constexpr std::size_t quadSize = 4;
using Quad = double __attribute__((vector_size(quadSize * sizeof(double))));

/// Where the elements that four sums need in one pass lie.
enum class Spacing { Same, Adjacent, Scattered };

template <typename T>
struct QuadFactor {
    std::array<const T*, quadSize> firsts{};
    std::int64_t stride = 0;

    Spacing spacing() const
    {
        const auto areApart = [&](std::ptrdiff_t gap) {
            return firsts[1] - firsts[0] == gap && firsts[2] - firsts[1] == gap &&
                   firsts[3] - firsts[2] == gap;
        };
        if (areApart(0))
            return Spacing::Same;
        return areApart(1) ? Spacing::Adjacent : Spacing::Scattered;
    }

    template <Spacing Known>
    [[gnu::always_inline]] void read(std::int64_t pass, Quad& values) const
    {
        const std::int64_t at = pass * stride;
        const T* next = firsts[0] + at;
        if constexpr (Known == Spacing::Same)
            values = Quad{next[0], next[0], next[0], next[0]};
        else if constexpr (Known == Spacing::Adjacent)
            values = Quad{next[0], next[1], next[2], next[3]};
        else
            values = Quad{next[0], firsts[1][at], firsts[2][at], firsts[3][at]};
    }
};

struct alignas(sizeof(Quad)) QuadTotals {
    Quad sum{};
    Quad lost{};
    Quad sizes{};
    Quad lowest{};
    Quad highest{};
};

/// Up to four neighbouring sums with equal counts and strides. The last fills any places left.
template <typename T>
struct QuadOfSums {
    QuadTotals totals;
    QuadFactor<T> left;
    QuadFactor<T> right;
    Spacing leftSpacing = Spacing::Scattered;
    Spacing rightSpacing = Spacing::Scattered;
    std::int64_t count = 0;
    std::size_t used = 0;

    template <bool WithSizes, Spacing Left, Spacing Right>
    [[gnu::always_inline]] void add(std::int64_t first, std::int64_t end)
    {
        Quad sum = totals.sum;
        Quad lost = totals.lost;
        for (std::int64_t pass = first; pass < end; ++pass) {
            Quad x;
            Quad y;
            left.template read<Left>(pass, x);
            right.template read<Right>(pass, y);
            const Quad product = x * y;
            // The two-sum of Accumulator.
            const Quad next = sum + product;
            const Quad added = next - sum;
            lost += (sum - (next - added)) + (product - added);
            sum = next;
            if constexpr (WithSizes) {
                totals.sizes += product > -product ? product : -product;
                totals.lowest = totals.lowest < sum ? totals.lowest : sum;
                totals.highest = totals.highest > sum ? totals.highest : sum;
            }
        }
        totals.sum = sum;
        totals.lost = lost;
    }
};

template <typename T>
std::vector<QuadOfSums<T>> inQuads(const T* left, const T* right,
                                   const std::vector<DotProduct>& products)
{
    std::vector<QuadOfSums<T>> quads;
    quads.reserve(divUp(products.size(), quadSize));
    for (std::size_t first = 0; first < products.size(); first += quads.back().used) {
        const DotProduct& leader = products[first];
        const auto isAlike = [&](const DotProduct& other) {
            return other.count == leader.count && other.left.stride == leader.left.stride &&
                   other.right.stride == leader.right.stride;
        };
        QuadOfSums<T>& quad = quads.emplace_back();
        quad.count = static_cast<std::int64_t>(leader.count);
        quad.left.stride = leader.left.stride;
        quad.right.stride = leader.right.stride;
        for (std::size_t place = 0; place < quadSize; ++place) {
            if (first + quad.used < products.size() && isAlike(products[first + quad.used]))
                ++quad.used;
            quad.left.firsts.at(place) = left + products[first + quad.used - 1].left.first;
            quad.right.firsts.at(place) = right + products[first + quad.used - 1].right.first;
        }
        if (quad.right.spacing() == Spacing::Same)
            std::swap(quad.left, quad.right);
        quad.leftSpacing = quad.left.spacing();
        quad.rightSpacing = quad.right.spacing();
    }
    return quads;
}

template <bool WithSizes, typename T>
[[gnu::always_inline]] inline void addQuads(std::vector<QuadOfSums<T>>& quads)
{
    std::int64_t longest = 0;
    for (const QuadOfSums<T>& quad : quads)
        longest = std::max(longest, quad.count);
    // Down the columns of a matrix, all sums take a few rows at a time, while those are in cache.
    const std::int64_t stretch = std::abs(quads.front().right.stride) > 1 ? 16 : 4096;
    for (std::int64_t first = 0; first < longest; first += stretch) {
        for (QuadOfSums<T>& quad : quads) {
            const std::int64_t end = std::min(first + stretch, quad.count);
            if (quad.leftSpacing != Spacing::Same)
                quad.template add<WithSizes, Spacing::Scattered, Spacing::Scattered>(first, end);
            else if (quad.rightSpacing == Spacing::Adjacent)
                quad.template add<WithSizes, Spacing::Same, Spacing::Adjacent>(first, end);
            else
                quad.template add<WithSizes, Spacing::Same, Spacing::Scattered>(first, end);
        }
    }
}

#ifdef __x86_64__
template <bool WithSizes, typename T>
[[gnu::target("avx2")]] void addQuadsWithAvx2(std::vector<QuadOfSums<T>>& quads)
{
    addQuads<WithSizes>(quads);
}
#endif

template <bool WithSizes, typename T>
void addQuadsQuickly(std::vector<QuadOfSums<T>>& quads)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        addQuadsWithAvx2<WithSizes>(quads);
        return;
    }
#endif
    addQuads<WithSizes>(quads);
}

template <typename T>
std::vector<DotResult> dotProductsOf(const Array& left, const Array& right,
                                     const std::vector<DotProduct>& products, bool withSizes)
{
    std::vector quads = inQuads(left.values<T>().data(), right.values<T>().data(), products);
    withSizes ? addQuadsQuickly<true>(quads) : addQuadsQuickly<false>(quads);
    std::vector<DotResult> results;
    results.reserve(products.size());
    for (const QuadOfSums<T>& quad : quads) {
        const auto& [sum, lost, sizes, lowest, highest] = quad.totals;
        for (std::size_t at = 0; at < quad.used; ++at)
            results.push_back({std::isfinite(lost[at]) ? sum[at] + lost[at] : sum[at], sizes[at],
                               lowest[at], highest[at]});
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
