#include <kernelpad/expr/check.h>
#include <kernelpad/expr/evaluate.h>
#include <kernelpad/expr/internal/distance.h>
#include <kernelpad/expr/internal/elementwise.h>
#include <kernelpad/expr/internal/storage.h>
#include <kernelpad/expr/internal/tasks.h>
#include <kernelpad/model/error.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad::expr {
namespace {

constexpr double valueRtol = 1e-5;

double defaultRtol(DType dtype)
{
    if (isInteger(dtype))
        return 0;
    if (dtype == DType::Float16)
        return 1e-3;
    return dtype == DType::Float32 || dtype == DType::Complex64 ? 1e-5 : 1e-12;
}

void requireValid(const Tolerance& tolerance)
{
    for (const auto& [name, value] :
         {std::pair("rtol", tolerance.rtol), std::pair("atol", tolerance.atol)})
        if (value && (*value < 0 || !std::isfinite(*value)))
            throw Error(ErrorKind::Input,
                        fmt::format("The tolerance {} is {}, but it must be finite and not "
                                    "negative.",
                                    name, formatValue(*value)));
}

/// The expected values of the elements that a check selects.
class Expectation {
public:
    Expectation(const Array& got, const Expression& equals, const std::optional<Expression>& where,
                const Scope& scope)
        : got_(got), equals_(equals, scope, got.shape())
    {
        if (where)
            where_.emplace(*where, scope, got.shape());
    }

    Tasks tasks() const { return {got_.size(), equals_.loops() || (where_ && where_->loops())}; }

    /// Calls `function` for each block in which something is selected.
    void visit(std::size_t first, std::size_t count,
               const std::function<void(const Integers& indices, Column want)>& function) const
    {
        const auto visitAll = [&](const Frame& frame) {
            if (frame.size() > 0)
                function(frame[flatIndexSlot], roundedTo(got_.dtype(), equals_.evaluate(frame)));
        };
        forEachBlock(got_.shape(), first, count, equals_.uses() | (where_ ? where_->uses() : 0),
                     [&](std::size_t, const Frame& frame) {
                         if (where_)
                             visitAll(frame.select(splitByTruth(where_->evaluate(frame)).first));
                         else
                             visitAll(frame);
                     });
    }

    std::string format(std::size_t index) const
    {
        const Frame frame = Frame::ofElements(got_.shape(), index, 1, equals_.uses());
        const Column want = roundedTo(got_.dtype(), equals_.evaluate(frame));
        ArrayBuilder element(got_.dtype(), {});
        if (isInteger(got_.dtype()) || store(want, got_.dtype(), element.bytes().data()))
            return formatNumber(laneOf(want, 0));
        return formatElement(std::move(element).finish(), 0);
    }

private:
    Array got_;
    Elementwise equals_;
    std::optional<Elementwise> where_;
};

/// The comparison of some elements. Which of them fail isn't known until all have been seen, as
/// atol follows from the mean; so each block that rtol alone doesn't pass is kept.
struct Tally {
    struct Suspects {
        std::size_t first;
        /// For consecutive elements, |got - want| - rtol * |want|.
        Reals excess;
    };

    std::size_t compared = 0;
    std::size_t finite = 0;
    // Wide enough for the squares and sums of any doubles.
    long double magnitudeSum = 0;
    long double squareSum = 0;
    std::vector<Suspects> suspects;

    void add(const Integers& indices, Distances distances, double rtol)
    {
        long double magnitudes = 0;
        long double squares = 0;
        std::size_t finiteCount = 0;
        bool suspect = false;
        Reals& excess = distances.differences;
        for (std::size_t lane = 0; lane < indices.size(); ++lane) {
            squares += static_cast<long double>(excess[lane]) * excess[lane];
            if (const double magnitude = distances.magnitudes[lane]; std::isfinite(magnitude)) {
                magnitudes += magnitude;
                ++finiteCount;
                excess[lane] -= std::min(rtol * magnitude, std::numeric_limits<double>::max());
            }
            suspect |= excess[lane] > 0;
        }
        compared += indices.size();
        finite += finiteCount;
        magnitudeSum += magnitudes;
        squareSum += squares;
        if (!suspect)
            return;
        Reals spread(static_cast<std::size_t>(indices.back() - indices.front()) + 1);
        for (std::size_t lane = 0; lane < indices.size(); ++lane)
            spread[static_cast<std::size_t>(indices[lane] - indices.front())] = excess[lane];
        suspects.push_back({static_cast<std::size_t>(indices.front()), std::move(spread)});
    }
};

template <typename Function>
void forEachMismatch(const std::vector<Tally>& tallies, double atol, Function function)
{
    for (const Tally& tally : tallies)
        for (const Tally::Suspects& block : tally.suspects)
            for (std::size_t at = 0; at < block.excess.size(); ++at)
                if (block.excess[at] > atol)
                    function(block.first + at, block.excess[at]);
}

/// Half of a sample goes by count, to show where mismatches are dense, and half by position, so
/// that a lone one far from the others isn't lost.
std::vector<std::uint64_t> sampleMismatches(const std::vector<Tally>& tallies, std::size_t size,
                                            const CheckOutcome& outcome)
{
    constexpr std::size_t half = maxMismatchIndices / 2 - 1;
    const std::size_t every =
        outcome.mismatches <= maxMismatchIndices ? 1 : divUp(outcome.mismatches, half);
    const std::size_t gap = divUp(size, half);
    std::vector<std::uint64_t> sample;
    std::size_t skip = 0;
    forEachMismatch(tallies, outcome.atol, [&](std::size_t index, double) {
        if (skip == 0 || index - sample.back() >= gap || index == outcome.worst->index)
            sample.push_back(index);
        skip = (skip == 0 ? every : skip) - 1;
    });
    return sample;
}

/// The outcome without the mismatches' texts.
CheckOutcome conclude(const std::vector<Tally>& tallies, std::size_t size, double rtol,
                      std::optional<double> atol)
{
    Tally all;
    for (const Tally& tally : tallies) {
        all.compared += tally.compared;
        all.finite += tally.finite;
        all.magnitudeSum += tally.magnitudeSum;
        all.squareSum += tally.squareSum;
    }
    const long double mean = all.magnitudeSum / std::max<std::size_t>(all.finite, 1);
    CheckOutcome outcome{.compared = all.compared,
                         .errorNorm = static_cast<double>(std::sqrt(all.squareSum)),
                         .rtol = rtol,
                         .atol = atol.value_or(std::min(static_cast<double>(rtol * mean),
                                                        std::numeric_limits<double>::max()))};
    double worstExcess = 0;
    forEachMismatch(tallies, outcome.atol, [&](std::size_t index, double excess) {
        if (outcome.mismatches++ == 0)
            outcome.first = outcome.worst = Mismatch{index};
        if (excess > worstExcess) {
            worstExcess = excess;
            outcome.worst->index = index;
        }
    });
    outcome.mismatchIndices = sampleMismatches(tallies, size, outcome);
    outcome.passed = outcome.mismatches == 0 && (outcome.compared > 0 || size == 0);
    return outcome;
}

} // namespace

CheckOutcome checkArray(const Array& got, const Expression& equals,
                        const std::optional<Expression>& where, const Tolerance& tolerance,
                        const Scope& scope)
{
    requireValid(tolerance);
    const double rtol = tolerance.rtol.value_or(defaultRtol(got.dtype()));
    const Expectation expectation(got, equals, where, scope);
    const Tasks tasks = expectation.tasks();
    std::vector<Tally> tallies(tasks.count());
    tasks.run([&](std::size_t task, std::size_t first, std::size_t count) {
        expectation.visit(first, count, [&](const Integers& indices, Column want) {
            tallies[task].add(indices, measure(load(got, indices), std::move(want)), rtol);
        });
    });

    CheckOutcome outcome = conclude(tallies, got.size(), rtol, tolerance.atol);
    if (outcome.mismatches > 0) {
        for (Mismatch* mismatch : {&*outcome.first, &*outcome.worst}) {
            mismatch->got = formatElement(got, mismatch->index);
            mismatch->want = expectation.format(mismatch->index);
        }
    }
    return outcome;
}

CheckOutcome checkValue(const Expression& value, const Expression& equals,
                        const Tolerance& tolerance, const Scope& scope)
{
    requireValid(tolerance);
    const Number got = toNumber(evaluate(value, scope));
    const Number want = toNumber(evaluate(equals, scope));
    const bool exact = std::holds_alternative<Wide>(got) && wholeValue(want);
    const double rtol = tolerance.rtol.value_or(exact ? 0 : valueRtol);
    std::vector<Tally> tallies(1);
    tallies[0].add({0}, measure(repeated(got, 1), repeated(want, 1)), rtol);

    CheckOutcome outcome = conclude(tallies, 1, rtol, tolerance.atol);
    if (!outcome.passed)
        outcome.first = outcome.worst = Mismatch{0, formatNumber(got), formatNumber(want)};
    return outcome;
}

} // namespace kernelpad::expr
