// Carries the errors of rounding through a term: through its choices, indices and loops.

#include <kernelpad/expr/internal/accumulator.h>
#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/distance.h>
#include <kernelpad/expr/internal/rounding.h>

#include <cmath>

namespace kernelpad::expr {
namespace {

using Kind = Term::Kind;

/// What the error of one aggregate follows from, for the terms so far.
class AggregateError {
public:
    void add(Complex value, double size, double error)
    {
        ++count_;
        errors_ += error;
        sizes_ += size;
        relativeErrors_ += size > 0 ? error / size : 0;
        sum_ += value;
        lowestSum_ = {std::min(lowestSum_.real(), sum_.real()),
                      std::min(lowestSum_.imag(), sum_.imag())};
        highestSum_ = {std::max(highestSum_.real(), sum_.real()),
                       std::max(highestSum_.imag(), sum_.imag())};
        for (const std::size_t end : {0, 1}) {
            const double reach = end == 0 ? value.real() - error : value.real() + error;
            least_.at(end) = std::min(least_.at(end), reach);
            greatest_.at(end) = std::max(greatest_.at(end), reach);
        }
    }

    double of(Aggregate aggregate, const Number& result, double unit) const
    {
        const Complex value = std::holds_alternative<Overflowed>(result) ? 0 : toComplex(result);
        const auto spread = [&](const std::array<double, 2>& ends) {
            return std::max(value.real() - ends[0], ends[1] - value.real());
        };
        switch (aggregate) {
        case Aggregate::Sum:
            return ofSum(unit);
        case Aggregate::Mean:
            return ofSum(unit) / count_;
        case Aggregate::Product:
            return std::abs(value) * (relativeErrors_ + 4 * unit * std::sqrt(count_));
        case Aggregate::Min:
            return spread(least_);
        case Aggregate::Max:
            return spread(greatest_);
        case Aggregate::Any:
            return greatest_[0] <= 0 && errors_ >= 1 ? 1 : 0;
        case Aggregate::All:
            break;
        }
        return least_[1] > 0 && errors_ >= 1 ? 1 : 0;
    }

private:
    /// The roundings of a running total fall on either side, so they grow with the square root of
    /// their number. The worst case grows with the number itself, and would hide a missing term.
    /// A tree of partial sums errs by less, but in proportion to the sizes of the terms.
    double ofSum(double unit) const
    {
        return errors_ +
               unit * (std::sqrt(count_) * std::abs(highestSum_ - lowestSum_) + 2 * sizes_);
    }

    double count_ = 0;
    double errors_ = 0;
    double relativeErrors_ = 0;
    double sizes_ = 0;
    Complex sum_;
    Complex lowestSum_;
    Complex highestSum_;
    /// The least and the greatest term, if all are moved down by their errors, and if up.
    std::array<double, 2> least_{HUGE_VAL, HUGE_VAL};
    std::array<double, 2> greatest_{-HUGE_VAL, -HUGE_VAL};
};

Rounded gather(const Rounded& source, const Lanes& lanes)
{
    return {expr::gather(source.values, lanes), expr::gather(source.errors, lanes), source.inexact};
}

Rounded evaluateLoops(const Term& term, const Frame& frame, const Precision& precision)
{
    const Passes passes(term, frame);
    std::vector totals(passes.resultCount(), Accumulator(term.aggregate));
    std::vector<AggregateError> errors(totals.size());
    Rounded results;
    passes.visit([&](const Frame& block) {
        const Rounded terms = evaluateRounded(term.operands[0], block, precision);
        const Reals sizes = magnitudesOf(terms.values);
        const bool overflows = !std::ranges::all_of(sizes, [](double x) { return x < HUGE_VAL; });
        const Complexes values = overflows && std::holds_alternative<Numbers>(terms.values)
                                     ? Complexes(sizes.size())
                                     : toComplexes(terms.values);
        results.inexact |= terms.inexact;
        forEachResult(block, [&](std::size_t result, std::size_t first, std::size_t end) {
            totals[result].add(terms.values, first, end);
            for (std::size_t lane = first; lane < end; ++lane)
                errors[result].add(values[lane], sizes[lane], terms.errors[lane]);
        });
    });

    Numbers values(totals.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = totals[i].result();
        const bool isWhole = std::holds_alternative<Wide>(values[i]);
        const double error = errors[i].of(term.aggregate, values[i], isWhole ? 0 : precision.unit);
        results.errors.push_back(std::isfinite(error) ? error : 0);
    }
    results.values = narrowed(std::move(values));
    return gather(results, passes.resultOfLane());
}

/// Widens the errors of these lanes to take in the other values that a kernel may give them. One
/// that can't be evaluated is no such value.
void allowAlso(Rounded& result, const Lanes& lanes, const std::function<Rounded()>& evaluate)
{
    try {
        const Rounded other = evaluate();
        const Reals gaps = measure(other.values, expr::gather(result.values, lanes)).differences;
        for (std::size_t at = 0; at < lanes.size(); ++at)
            if (double& error = result.errors[lanes[at]]; std::isfinite(gaps[at]))
                error = std::max(error, gaps[at] + other.errors[at]);
    } catch (const std::exception&) {
        return;
    }
}

/// An index such as int(x * n) may come out as its neighbour.
Rounded evaluateLoad(const Term& term, const Frame& frame, const Precision& precision)
{
    Rounded result{evaluateBlock(term, frame), Reals(frame.size())};
    for (std::size_t axis = 0; axis < term.operands.size(); ++axis) {
        if (term.operands[axis].kind == Kind::Variable)
            continue;
        const Rounded indices = evaluateRounded(term.operands[axis], frame, precision);
        for (std::uint32_t lane = 0; lane < frame.size(); ++lane) {
            if (indices.errors[lane] < 1)
                continue;
            for (const int step : {-1, 1})
                allowAlso(result, {lane}, [&] {
                    Term neighbour = term;
                    neighbour.operands[axis] = {
                        .constant = Wide{requireInteger(laneOf(indices.values, lane), "")} + step};
                    return Rounded{evaluateBlock(neighbour, frame.select({lane})), {0}};
                });
        }
    }
    return result;
}

/// Where rounding decides the condition, a kernel may take either branch.
Rounded evaluateChoice(const Term& term, const Frame& frame, const Precision& precision)
{
    const Rounded condition = evaluateRounded(term.operands[0], frame, precision);
    const auto branch = [&](bool holds, const Lanes& lanes) {
        if (lanes.empty())
            return Rounded{Reals()};
        if (term.kind == (holds ? Kind::Or : Kind::And))
            return gather(condition, lanes);
        const Term& taken = holds ? term.operands[1] : term.operands.back();
        return evaluateRounded(taken, frame.select(lanes, taken.uses), precision);
    };

    const auto [yes, no] = splitByTruth(condition.values);
    Rounded first = branch(true, yes);
    Rounded second = branch(false, no);
    Rounded result{.inexact = first.inexact || second.inexact};
    result.errors = std::get<Reals>(merge(first.errors, yes, second.errors, no));
    if (yes.empty() || no.empty()) {
        result.values = std::move(yes.empty() ? second.values : first.values);
    } else {
        unifyIfAllowed(term, first.values, second.values);
        result.values = merge(std::move(first.values), yes, std::move(second.values), no);
    }

    const Reals sizes = magnitudesOf(condition.values);
    for (const bool holds : {true, false}) {
        Lanes doubtful = holds ? yes : no;
        std::erase_if(doubtful, [&](std::uint32_t lane) {
            return condition.errors[lane] < std::max(sizes[lane], 1.0);
        });
        if (!doubtful.empty())
            allowAlso(result, doubtful, [&] { return branch(!holds, doubtful); });
    }
    return result;
}

Rounded evaluateOperation(const Term& term, const Frame& frame, const Precision& precision)
{
    Rounded first = evaluateRounded(term.operands[0], frame, precision);
    if (term.operands.size() == 1)
        return computeRounded(*term.operation, std::move(first), precision);
    Rounded second = evaluateRounded(term.operands[1], frame, precision);
    unifyIfAllowed(term, first.values, second.values);
    return computeRounded(*term.operation, std::move(first), std::move(second), precision);
}

} // namespace

Rounded evaluateRounded(const Term& term, const Frame& frame, const Precision& precision)
{
    switch (term.kind) {
    case Kind::Load:
        return evaluateLoad(term, frame, precision);
    case Kind::Operation:
        return evaluateOperation(term, frame, precision);
    case Kind::And:
    case Kind::Or:
    case Kind::Conditional:
        return evaluateChoice(term, frame, precision);
    case Kind::Aggregate:
        return evaluateLoops(term, frame, precision);
    default:
        return {evaluateBlock(term, frame), Reals(frame.size(), term.error), term.inexact};
    }
}

} // namespace kernelpad::expr
