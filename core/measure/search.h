#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace kernelpad {

/// A point of a search space: for each parameter, the position of its value in that parameter's
/// list.
using Variant = std::vector<std::size_t>;

inline constexpr std::size_t maxSearchSpace = 10'000'000;

struct SearchSpace {
    /// How many values each parameter has. Neighbouring values should behave alike.
    std::vector<std::size_t> sizes;
    /// Which variants may be proposed; left out, all.
    std::function<bool(const Variant&)> allows = {};
    /// Where to begin, if it is allowed.
    std::optional<Variant> start = {};
};

enum class VariantStatus {
    Ok,
    Wrong,  ///< it ran, and its output was wrong
    Failed, ///< it didn't build, launch or end
};

struct VariantOutcome {
    VariantStatus status = VariantStatus::Ok;
    double seconds = 0;
    std::string message = {}; ///< why it is wrong or failed
};

struct TriedVariant {
    Variant variant;
    VariantOutcome outcome;
};

/// Looks for the fastest correct variant. It runs nothing: it proposes variants and is told how
/// they did, so the work can happen anywhere, and can stop at any point with the best so far.
///
/// Every allowed variant is proposed once in the end. The promising ones come first: further along
/// a move that paid, then those that differ from the best so far in one parameter, and, when none
/// is left, one from elsewhere. Equal outcomes give equal proposals.
class ParameterSearch {
public:
    /// Throws an Input error for a space past the limit, and a Usage error for a start outside it.
    explicit ParameterSearch(SearchSpace space);

    /// The number of variants in the space, allowed or not.
    std::size_t size() const { return size_; }

    /// Nothing when all have been proposed. Several proposals may await their outcomes at once.
    std::optional<Variant> propose();
    /// Throws a Usage error unless the variant awaits its outcome. A time that is negative or not
    /// finite counts as a failure.
    void tell(const Variant& variant, VariantOutcome outcome);

    /// In the order of `tell`.
    const std::vector<TriedVariant>& tried() const { return tried_; }
    /// The fastest whose status is Ok.
    std::optional<TriedVariant> best() const;

private:
    bool claim(const Variant& variant);
    std::optional<Variant> near(const Variant& centre);

    SearchSpace space_;
    std::size_t size_;
    std::size_t stride_; ///< of a walk that visits the whole space in a scattered order
    std::size_t walked_ = 0;
    std::vector<bool> seen_;
    std::set<Variant> awaited_;
    std::vector<TriedVariant> tried_;
    std::optional<std::size_t> best_;
    std::optional<Variant> leap_; ///< the best so far, plus twice the move that led to it
};

} // namespace kernelpad
