#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/elementwise.h>
#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/expr/internal/work_limit.h>

namespace kernelpad::expr {
namespace {

/// An element is converted to its array's type, and so is whatever it is picked from.
void allowAnyType(Term& term)
{
    const bool extreme = term.kind == Term::Kind::Operation &&
                         (term.operation->op == Op::Min || term.operation->op == Op::Max);
    term.anyType = extreme || term.kind == Term::Kind::Conditional;
    if (term.anyType)
        std::ranges::for_each(term.operands, allowAnyType);
}

} // namespace

Elementwise::Elementwise(Expression expression, const Scope& scope, std::optional<Shape> shape,
                         BindOptions options)
    : expression_(std::move(expression)), shape_(std::move(shape)), precision_(options.precision)
{
    options.elements = shape_ ? &*shape_ : nullptr;
    try {
        term_ = bindTerm(expression_.root(), scope, options);
        allowAnyType(term_);
    } catch (const Fault& fault) {
        throw evaluationError(expression_.text(), {}, fault.what());
    }
}

void Elementwise::requireAffordable(const Elementwise* where) const
{
    // A `where` with loops is too slow to try out. The passes are still counted as they are made.
    if (!loops() || !shape_ || (where && where->loops()))
        return;
    const auto selected = [&](std::size_t first, std::size_t count) {
        const Frame frame =
            Frame::ofElements(*shape_, first, count, uses() | (where ? where->uses() : 0));
        return where ? frame.select(splitByTruth(evaluateBlock(where->term_, frame)).first) : frame;
    };
    try {
        refuseLongWork(term_, elementCount(*shape_), selected);
    } catch (const Fault& fault) {
        throw evaluationError(expression_.text(), {}, fault.what());
    }
}

Column Elementwise::evaluateExactly(const Frame& frame) const
{
    Column column = evaluateBlock(term_, frame);
    if (const auto* numbers = std::get_if<Numbers>(&column))
        std::ranges::for_each(*numbers, requireExact);
    return column;
}

Column Elementwise::evaluate(const Frame& frame) const
{
    try {
        return evaluateExactly(frame);
    } catch (const Fault& fault) {
        // Lanes are independent, so the first one that fails alone is the first bad element.
        for (std::uint32_t lane = 0; frame.size() > 1 && lane < frame.size(); ++lane)
            evaluate(frame.select({lane}));
        const auto index = static_cast<std::size_t>(frame[flatIndexSlot].front());
        throw evaluationError(expression_.text(),
                              shape_ ? " for element " + formatPosition(index, *shape_) : "",
                              fault.what());
    }
}

Rounded Elementwise::evaluateRounded(const Frame& frame) const
{
    try {
        return expr::evaluateRounded(term_, frame, precision_.value());
    } catch (const Fault& fault) {
        throw evaluationError(expression_.text(), {}, fault.what());
    }
}

void forEachBlock(const Shape& shape, std::size_t first, std::size_t count, Slots uses,
                  const std::function<void(std::size_t, const Frame&)>& function)
{
    for (std::size_t done = 0; done < count; done += blockSize)
        function(first + done,
                 Frame::ofElements(shape, first + done, std::min(blockSize, count - done), uses));
}

} // namespace kernelpad::expr
