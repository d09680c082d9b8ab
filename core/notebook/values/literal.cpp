#include <kernelpad/expr/evaluate.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/notebook/values/literal.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

void flatten(const Setting& values, const Shape& shape, Shape& position,
             std::vector<const std::string*>& leaves)
{
    const bool isLeaf = position.size() == shape.size();
    const bool fits = isLeaf ? values.kind == Setting::Kind::Text
                             : values.kind == Setting::Kind::List &&
                                   values.items.size() == shape[position.size()];
    if (!fits)
        throw inputError(
            "The rows of the values differ: like the first, the entry at {} should be {}.",
            formatShape(position),
            isLeaf ? "a number" : fmt::format("a list of {}", shape[position.size()]));
    if (isLeaf)
        leaves.push_back(&values.text);
    for (std::size_t i = 0; i < values.items.size(); ++i) {
        position.push_back(i);
        flatten(values.items[i], shape, position, leaves);
        position.pop_back();
    }
}

} // namespace

Array literalArray(const Setting& values, DType dtype, const expr::Scope& scope)
{
    Shape shape;
    for (const Setting* row = &values; row && row->kind == Setting::Kind::List;
         row = row->items.empty() ? nullptr : &row->items.front())
        shape.push_back(row->items.size());

    Shape position;
    std::vector<const std::string*> leaves;
    flatten(values, shape, position, leaves);

    ArrayBuilder array(dtype, shape);
    for (std::size_t i = 0; i < leaves.size(); ++i)
        expr::storeValue(expr::evaluate(expr::Expression::parse(*leaves[i]), scope), dtype,
                         array.bytes().subspan(i * itemSize(dtype)), "A value");
    return std::move(array).finish();
}

} // namespace kernelpad
