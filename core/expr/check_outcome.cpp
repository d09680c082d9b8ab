#include <kernelpad/expr/check_outcome.h>
#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

namespace kernelpad::expr {
namespace {

/// A failure within this many times of what rounding explains is pointed out as a near miss.
constexpr double fewRoundings = 10;

std::string describeMismatch(const Mismatch& mismatch, std::string_view name, const Shape& shape)
{
    return fmt::format(
        "{}{} {}, expected {}.", name, shape.empty() ? "" : formatPosition(mismatch.index, shape),
        mismatch.got.empty() ? "was never written" : "is " + mismatch.got, mismatch.want);
}

std::string describeNearness(const CheckOutcome& outcome)
{
    if (isInteger(outcome.dtype))
        return outcome.roundings > 1 ? ""
                                     : " Rounding a float on the way can explain that. If the "
                                       "kernel computes in floats, state an atol.";
    if (outcome.roundings <= 1)
        return fmt::format(" Rounding in {} can explain that, but the stated tolerance is tighter.",
                           dtypeName(outcome.dtype));
    if (outcome.roundings > fewRoundings)
        return {};
    return fmt::format(" That is only a few roundings away: at most {:.1f} times what rounding in "
                       "{} explains. If the kernel approximates, as native_ functions do, state an "
                       "rtol or an atol.",
                       outcome.roundings, dtypeName(outcome.dtype));
}

std::string describeFailure(const CheckOutcome& outcome, std::string_view name, const Shape& shape)
{
    std::string text = describeMismatch(*outcome.first, name, shape);
    if (!shape.empty())
        text = fmt::format("{} of {} {}: {}", formatCount(outcome.mismatches),
                           formatCount(outcome.compared, "element"),
                           outcome.mismatches == 1 ? "differs" : "differ", text);
    if (outcome.worst->index != outcome.first->index)
        text += " The worst: " + describeMismatch(*outcome.worst, name, shape);
    if (outcome.unwritten > 1)
        text += fmt::format(
            " {} of them are unwritten, or made from unwritten values.",
            outcome.unwritten == outcome.mismatches ? "All" : formatCount(outcome.unwritten));
    return text + describeNearness(outcome);
}

std::string describeSuccess(const CheckOutcome& outcome, std::string_view name, const Shape& shape)
{
    const std::string closeness =
        outcome.errorNorm == 0
            ? "exactly"
            : fmt::format("within the tolerance (error norm {})", formatFigure(outcome.errorNorm));
    if (shape.empty())
        return fmt::format("{} matches {}.", name, closeness);
    const std::string_view noun =
        outcome.compared < elementCount(shape) ? "selected element" : "element";
    const bool one = outcome.compared == 1;
    return fmt::format("{} {} of {} {} {}.", one ? "The" : "All",
                       formatCount(outcome.compared, noun), name, one ? "matches" : "match",
                       closeness);
}

} // namespace

std::string describeOutcome(const CheckOutcome& outcome, std::string_view name, const Shape& shape)
{
    if (!outcome.unwrittenRead.empty() && outcome.unwritten == 0)
        return fmt::format("The check reads {}, which was never written, or is made from an "
                           "unwritten value.",
                           outcome.unwrittenRead);
    if (outcome.compared == 0)
        return outcome.passed
                   ? fmt::format("{} has no elements to compare.", name)
                   : fmt::format("Nothing was compared: 'where' selects no element of {}.", name);
    if (outcome.first)
        return describeFailure(outcome, name, shape);
    std::string text = describeSuccess(outcome, name, shape);
    if (2 * outcome.undecided > outcome.compared)
        text += fmt::format(" That says little: in {}, rounding leaves this expression no right "
                            "digit.",
                            dtypeName(outcome.dtype));
    return text;
}

} // namespace kernelpad::expr
