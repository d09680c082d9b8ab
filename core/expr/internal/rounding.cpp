// Carries the errors of rounding through a term: through its choices and indices.

#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/distance.h>
#include <kernelpad/expr/internal/rounding.h>

#include <cmath>

namespace kernelpad::expr {
namespace {

using Kind = Term::Kind;

Rounded gather(const Rounded& source, const Lanes& lanes)
{
    return {expr::gather(source.values, lanes), expr::gather(source.errors, lanes), source.inexact};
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
        return evaluateAggregate(term, frame, precision);
    default:
        return {evaluateBlock(term, frame), Reals(frame.size(), term.error), term.inexact};
    }
}

} // namespace kernelpad::expr
