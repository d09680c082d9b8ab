#include <kernelpad/expr/check_outcome.h>
#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/model/units.h>

#include <fmt/core.h>

namespace kernelpad::expr {
namespace {

std::string describeMismatch(const Mismatch& mismatch, std::string_view name, const Shape& shape)
{
    return fmt::format("{}{} is {}, expected {}.", name,
                       shape.empty() ? "" : formatPosition(mismatch.index, shape), mismatch.got,
                       mismatch.want);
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
    if (outcome.compared == 0)
        return outcome.passed
                   ? fmt::format("{} has no elements to compare.", name)
                   : fmt::format("Nothing was compared: 'where' selects no element of {}.", name);
    if (!outcome.first)
        return describeSuccess(outcome, name, shape);
    std::string first = describeMismatch(*outcome.first, name, shape);
    if (shape.empty())
        return first;
    std::string text = fmt::format("{} of {} {}: {}", formatCount(outcome.mismatches),
                                   formatCount(outcome.compared, "element"),
                                   outcome.mismatches == 1 ? "differs" : "differ", first);
    if (outcome.worst && outcome.worst->index != outcome.first->index)
        text += " The worst: " + describeMismatch(*outcome.worst, name, shape);
    return text;
}

} // namespace kernelpad::expr
