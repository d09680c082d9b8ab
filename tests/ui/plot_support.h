#pragma once

#include <kernelpad/ui/plots/plot_item.h>

#include <random>

namespace kernelpad::test {

/// An array whose element number i is `valueAt(i)`.
template <typename T = float, typename Function>
Array tabulate(const Shape& shape, Function valueAt)
{
    ArrayBuilder builder(dtypeOf<T>, shape);
    std::size_t index = 0;
    for (T& element : builder.values<T>())
        element = static_cast<T>(valueAt(index++));
    return std::move(builder).finish();
}

inline Array noise(const Shape& shape, double scale = 1)
{
    std::mt19937 random(7);
    return tabulate(shape, [&](std::size_t) { return std::ldexp(random() >> 8U, -24) * scale; });
}

inline ui::PlotItem plotItem(const QString& name, const std::optional<Array>& before,
                             const std::optional<Array>& after)
{
    return {name, before, after, before ? summarize(*before) : ArraySummary{},
            after ? summarize(*after) : ArraySummary{}};
}

/// A bool array that is true where `holds(i)`.
template <typename Function>
Array maskOf(const Shape& shape, Function holds)
{
    return tabulate<Bool8>(shape, [&](std::size_t i) { return Bool8{holds(i)}; });
}

template <typename Function>
void markFailures(ui::PlotItem& item, Function fails)
{
    item.failed = maskOf(item.after->shape(), fails);
    for (std::size_t i = item.after->size(); i-- > 0;) {
        item.failedCount += fails(i) ? 1 : 0;
        item.firstMismatch = fails(i) ? i : item.firstMismatch;
    }
}

} // namespace kernelpad::test
