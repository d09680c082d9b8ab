#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/random.h>
#include <kernelpad/expr/internal/storage.h>
#include <kernelpad/expr/internal/unwritten_reads.h>

#include <fmt/core.h>

#include <utility>

namespace kernelpad::expr {
namespace {

using Kind = Term::Kind;

/// `axis` is empty for a flat index.
[[noreturn]] void refuseIndex(const NamedArray& source, std::int64_t index,
                              std::optional<std::size_t> axis)
{
    const Shape& shape = source.array.shape();
    const std::size_t length = axis ? shape[*axis] : source.array.size();
    throw Fault(fmt::format("The index {} is outside {}{}, which has the shape {}. {}{}", index,
                            axis ? fmt::format("axis {} of ", *axis) : "", source.name,
                            formatShape(shape),
                            length == 0 ? "It has no elements."
                                        : fmt::format("The indices run from 0 to {}.", length - 1),
                            index < 0 ? " A negative index doesn't count from the end." : ""));
}

void requireInRange(const Integers& indices, const NamedArray& source,
                    std::optional<std::size_t> axis)
{
    const std::uint64_t length = axis ? source.array.shape().at(*axis) : source.array.size();
    // The sign bit of either term is set just where an index is out of range; this vectorises.
    std::uint64_t signs = 0;
    for (const std::int64_t index : indices)
        signs |=
            static_cast<std::uint64_t>(index) | (length - 1 - static_cast<std::uint64_t>(index));
    if (signs >> 63 == 0)
        return;
    for (const std::int64_t index : indices)
        if (static_cast<std::uint64_t>(index) >= length)
            refuseIndex(source, index, axis);
}

/// A variable's values where they are, and anything else evaluated into `storage`.
const Integers& indicesOf(const Term& term, const Frame& frame, Integers& storage)
{
    if (term.kind == Kind::Variable)
        return frame[term.slot];
    storage = toIntegers(evaluateBlock(term, frame), "An index");
    return storage;
}

Column loadFrom(const NamedArray& source, const Integers& indices)
{
    if (source.unwritten)
        source.reads->inspect(source.name, *source.unwritten, indices);
    return load(source.array, indices);
}

Column evaluateLoad(const Term& term, const Frame& frame)
{
    const NamedArray& source = *term.array;
    Integers storage;
    if (term.operands.size() == 1) {
        const Term& index = term.operands[0];
        const Integers& indices = indicesOf(index, frame, storage);
        if (index.kind == Kind::Variable && index.slot == flatIndexSlot && frame.isRun() &&
            !source.unwritten && std::cmp_less(indices.back(), source.array.size()))
            return loadRun(source.array, indices);
        requireInRange(indices, source, std::nullopt);
        return loadFrom(source, indices);
    }
    Integers flat;
    for (std::size_t axis = 0; axis < term.operands.size(); ++axis) {
        const Integers& indices = indicesOf(term.operands[axis], frame, storage);
        requireInRange(indices, source, axis);
        if (axis == 0) {
            flat = indices;
            continue;
        }
        const auto length = static_cast<std::int64_t>(source.array.shape()[axis]);
        for (std::size_t lane = 0; lane < flat.size(); ++lane)
            flat[lane] = flat[lane] * length + indices[lane];
    }
    return loadFrom(source, flat);
}

Column evaluateRandom(const Term& term, const Frame& frame)
{
    std::vector bits(frame.size(), static_cast<std::uint64_t>(std::get<Wide>(term.constant)));
    Integers storage;
    for (const Term& operand : term.operands) {
        const Integers& indices = indicesOf(operand, frame, storage);
        for (std::size_t lane = 0; lane < bits.size(); ++lane)
            bits[lane] = splitMix(bits[lane], static_cast<std::uint64_t>(indices[lane]));
    }
    Reals fractions(bits.size());
    std::ranges::transform(bits, fractions.begin(), [](auto x) { return unitFraction(x); });
    return fractions;
}

Column evaluateChoice(const Term& term, const Frame& frame)
{
    const Column condition = evaluateBlock(term.operands[0], frame);
    // `x and y` is `y if x else x`, and `x or y` is `x if x else y`.
    const Term* ifTrue = term.kind == Kind::Or ? nullptr : &term.operands[1];
    const Term* ifFalse = term.kind == Kind::And ? nullptr : &term.operands.back();
    const auto branch = [&](const Term* taken, const Lanes& lanes) {
        if (taken == nullptr)
            return gather(condition, lanes);
        if (lanes.size() == frame.size())
            return evaluateBlock(*taken, frame);
        return evaluateBlock(*taken, frame.select(lanes, taken->uses));
    };

    const auto [yes, no] = splitByTruth(condition);
    if (yes.empty() || no.empty())
        return yes.empty() ? branch(ifFalse, no) : branch(ifTrue, yes);
    Column first = branch(ifTrue, yes);
    Column second = branch(ifFalse, no);
    unifyIfAllowed(term, first, second);
    return merge(std::move(first), yes, std::move(second), no);
}

Column evaluateOperation(const Term& term, const Frame& frame)
{
    const Op op = term.operation->op;
    const bool isArithmetic =
        op == Op::Add || op == Op::Subtract || op == Op::Multiply || op == Op::Divide;
    const auto isConstant = [&](std::size_t side) {
        return term.operands[side].kind == Kind::Constant;
    };
    // Beside floats, an integer constant is converted once and not in every lane.
    if (term.operands.size() == 2 && isArithmetic && isConstant(0) != isConstant(1)) {
        Column other = evaluateBlock(term.operands[isConstant(0) ? 1 : 0], frame);
        Number constant = term.operands[isConstant(0) ? 0 : 1].constant;
        if (const auto* whole = std::get_if<Wide>(&constant);
            whole && fitsInt64(*whole) && std::holds_alternative<Reals>(other))
            constant = static_cast<double>(static_cast<std::int64_t>(*whole));
        Column same = repeated(constant, frame.size());
        return isConstant(0) ? compute(*term.operation, std::move(same), std::move(other))
                             : compute(*term.operation, std::move(other), std::move(same));
    }
    Column first = evaluateBlock(term.operands[0], frame);
    if (term.operands.size() == 1)
        return compute(*term.operation, std::move(first));
    Column second = evaluateBlock(term.operands[1], frame);
    unifyIfAllowed(term, first, second);
    return compute(*term.operation, std::move(first), std::move(second));
}

} // namespace

void unifyIfAllowed(const Term& term, Column& first, Column& second)
{
    if (term.anyType && first.index() != second.index() && isExactAsReals(first) &&
        isExactAsReals(second)) {
        first = toReals(std::move(first));
        second = toReals(std::move(second));
    }
}

Column evaluateBlock(const Term& term, const Frame& frame)
{
    switch (term.kind) {
    case Kind::Failure:
        std::rethrow_exception(term.failure);
    case Kind::Variable:
        return frame[term.slot];
    case Kind::Load:
        return evaluateLoad(term, frame);
    case Kind::Random:
        return evaluateRandom(term, frame);
    case Kind::Operation:
        return evaluateOperation(term, frame);
    case Kind::And:
    case Kind::Or:
    case Kind::Conditional:
        return evaluateChoice(term, frame);
    case Kind::Aggregate:
        return evaluateAggregate(term, frame);
    default:
        return repeated(term.constant, frame.size());
    }
}

} // namespace kernelpad::expr
