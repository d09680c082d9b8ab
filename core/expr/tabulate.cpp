#include <kernelpad/expr/internal/elementwise.h>
#include <kernelpad/expr/internal/storage.h>
#include <kernelpad/expr/internal/tasks.h>
#include <kernelpad/expr/internal/unwritten_reads.h>
#include <kernelpad/expr/tabulate.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <algorithm>

namespace kernelpad::expr {
namespace {

/// Finds the shape that an expression has elements for.
class ShapeSearch {
public:
    ShapeSearch(const Expression& expression, const Scope& scope)
        : names_(expression.names()), scope_(scope)
    {
        visit(expression.root(), false, std::nullopt);
    }

    /// Nothing for an expression of one value.
    std::optional<Shape> shape() const
    {
        if (whole_ || (lengths_.empty() && !usesIndex_))
            return whole_;
        if (lengths_.size() == 1 && lengths_.contains("i"))
            return Shape{lengths_.at("i")};
        Shape axes;
        while (lengths_.contains(fmt::format("i{}", axes.size())))
            axes.push_back(lengths_.at(fmt::format("i{}", axes.size())));
        if (axes.empty())
            throw inputError("Nothing says how many elements this has. Use an array in it, as in "
                             "a[i] or A[3, i], and count the axes from i0.");
        return axes;
    }

private:
    /// `length` is that of the axis which the node is an index of, if it is one.
    void visit(const Node& node, bool isAggregated, std::optional<std::size_t> length)
    {
        const bool isName = node.kind == Node::Kind::Name && !names_.variables.contains(node.name);
        if (isName && isElementIndex(node.name) && !scope_.number(node.name)) {
            usesIndex_ = true;
            if (length)
                lengths_.emplace(node.name, *length);
            return;
        }
        const std::optional<Shape> shape =
            isName || node.kind == Node::Kind::Index ? scope_.shape(node.name) : std::nullopt;
        if (isName && shape && elementCount(*shape) != 1 && !isAggregated && !whole_)
            whole_ = shape;
        const bool aggregates = node.kind == Node::Kind::Aggregate && node.operands.size() == 1;
        for (std::size_t axis = 0; axis < node.operands.size(); ++axis)
            visit(node.operands[axis], isAggregated || aggregates,
                  !shape                                  ? length
                  : node.operands.size() == shape->size() ? (*shape)[axis]
                                                          : elementCount(*shape));
    }

    const Names& names_;
    const Scope& scope_;
    std::optional<Shape> whole_;
    std::map<std::string, std::size_t> lengths_;
    bool usesIndex_ = false;
};

/// The narrowest of the three dtypes that holds every lane.
DType dtypeFor(const Column& column)
{
    if (hasComplex(column))
        return DType::Complex128;
    return std::holds_alternative<Integers>(column) ? DType::Int64 : DType::Float64;
}

/// Thrown by a block that needs a wider dtype than those before it.
struct NeedsDType {
    DType dtype;
};

Array filledWith(const Elementwise& element, DType dtype, const Shape& shape,
                 const ArrayMaker& make)
{
    ArrayBuilder builder = builderFrom(make, dtype, shape);
    const auto fillBlock = [&](std::size_t first, const Frame& frame) {
        const Column values = element.evaluate(frame);
        if (const DType needed = dtypeFor(values);
            needed != dtype && (dtype == DType::Int64 || needed == DType::Complex128))
            throw NeedsDType{needed};
        store(values, dtype, &builder.bytes()[first * itemSize(dtype)]);
    };
    Tasks(elementCount(shape), element.loops())
        .run([&](std::size_t, std::size_t first, std::size_t count) {
            forEachBlock(shape, first, count, element.uses(), fillBlock);
        });
    return std::move(builder).finish();
}

} // namespace

Tabulated tabulate(const Expression& expression, const Scope& scope, const ArrayMaker& make)
{
    UnwrittenReads reads;
    const std::optional<Shape> shape = ShapeSearch(expression, scope).shape();
    const Elementwise element(expression, scope, shape, {.reads = &reads});
    if (!shape) {
        const Value value = toValue(laneOf(element.evaluate(Frame::ofElements({}, 0, 1, 0)), 0));
        return {value, reads.first()};
    }
    element.requireAffordable();
    DType dtype = elementCount(*shape) == 0
                      ? DType::Float64
                      : dtypeFor(element.evaluate(Frame::ofElements(*shape, 0, 1, element.uses())));
    for (;;) {
        try {
            const Array values = filledWith(element, dtype, *shape, make);
            return {values, reads.first()};
        } catch (const NeedsDType& wider) {
            dtype = wider.dtype;
        }
    }
}

} // namespace kernelpad::expr
