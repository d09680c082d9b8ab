#include <kernelpad/measure/search.h>
#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace kernelpad {
namespace {

std::size_t checkedSize(const std::vector<std::size_t>& sizes)
{
    if (std::ranges::count(sizes, 0U) > 0)
        return 0;
    std::size_t product = 1;
    for (const std::size_t size : sizes) {
        if (size > maxSearchSpace / product)
            throw inputError("Parameters with {} values make more than the limit of {} "
                             "variants. Vary fewer parameters, or give them fewer values.",
                             formatShape(sizes), formatCount(maxSearchSpace));
        product *= size;
    }
    return product;
}

/// Steps of the golden ratio spread evenly, and with no common factor they reach every place.
std::size_t scatteringStride(std::size_t size)
{
    auto stride = static_cast<std::size_t>(static_cast<double>(size) / std::numbers::phi) + 1;
    while (std::gcd(stride, size) != 1)
        ++stride;
    return stride;
}

Variant leapFrom(const Variant& before, Variant now, const std::vector<std::size_t>& sizes)
{
    for (std::size_t axis = 0; axis < now.size(); ++axis)
        now[axis] =
            std::min(3 * now[axis] - std::min(3 * now[axis], 2 * before[axis]), sizes[axis] - 1);
    return now;
}

} // namespace

ParameterSearch::ParameterSearch(SearchSpace space)
    : space_(std::move(space)), size_(checkedSize(space_.sizes)), stride_(scatteringStride(size_)),
      seen_(size_)
{
    if (space_.start && !std::ranges::equal(*space_.start, space_.sizes, std::less()))
        throw usageError("The search can't start at {}: its parameters have {} values.",
                         formatShape(*space_.start), formatShape(space_.sizes));
}

std::optional<Variant> ParameterSearch::propose()
{
    if (space_.start && claim(*space_.start))
        return space_.start;
    if (leap_ && claim(*leap_))
        return leap_;
    if (const std::optional<Variant> centre = best_ ? tried_[*best_].variant : space_.start)
        if (std::optional<Variant> neighbour = near(*centre))
            return neighbour;
    while (walked_ < size_) {
        Variant variant = unravelIndex((size_ / 2 + walked_++ * stride_) % size_, space_.sizes);
        if (claim(variant))
            return variant;
    }
    return std::nullopt;
}

// Steps of 1, 2, 4, … get past a bump.
std::optional<Variant> ParameterSearch::near(const Variant& centre)
{
    for (std::size_t step = 1; step < size_; step *= 2) {
        for (std::size_t axis = 0; axis < centre.size(); ++axis) {
            // A step below zero wraps round, and so is out of range too.
            for (const std::size_t position : {centre[axis] + step, centre[axis] - step}) {
                Variant variant = centre;
                variant[axis] = position;
                if (position < space_.sizes[axis] && claim(variant))
                    return variant;
            }
        }
    }
    return std::nullopt;
}

bool ParameterSearch::claim(const Variant& variant)
{
    std::size_t index = 0;
    for (std::size_t axis = 0; axis < variant.size(); ++axis)
        index = index * space_.sizes[axis] + variant[axis];
    if (seen_[index])
        return false;
    seen_[index] = true;
    if (space_.allows && !space_.allows(variant))
        return false;
    awaited_.insert(variant);
    return true;
}

void ParameterSearch::tell(const Variant& variant, VariantOutcome outcome)
{
    if (awaited_.erase(variant) == 0)
        throw usageError("The search awaits no outcome for variant {}. Tell it once about "
                         "each variant that it proposes.",
                         formatShape(variant));
    if (outcome.status == VariantStatus::Ok &&
        !(std::isfinite(outcome.seconds) && outcome.seconds >= 0))
        outcome = {.status = VariantStatus::Failed,
                   .message = fmt::format("Its time was given as {} s.", outcome.seconds)};
    if (outcome.status == VariantStatus::Ok &&
        (!best_ || outcome.seconds < tried_[*best_].outcome.seconds)) {
        if (best_)
            leap_ = leapFrom(tried_[*best_].variant, variant, space_.sizes);
        best_ = tried_.size();
    }
    tried_.push_back({variant, std::move(outcome)});
}

std::optional<TriedVariant> ParameterSearch::best() const
{
    return best_ ? std::optional(tried_[*best_]) : std::nullopt;
}

} // namespace kernelpad
