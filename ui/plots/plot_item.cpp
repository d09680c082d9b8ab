#include <kernelpad/ui/plots/plot_item.h>
#include <kernelpad/ui/plots/reduction/plane.h>

#include <tuple>

namespace kernelpad::ui {
namespace {

/// An array's values never change, so its address stands for them and for their summary.
auto identityOf(const PlotItem& item)
{
    const auto place = [](const std::optional<Array>& array) {
        return array ? std::tuple(array->bytes().data(), array->shape(), array->dtype())
                     : std::tuple<const std::byte*, Shape, DType>();
    };
    return std::tuple(item.name, place(item.before), place(item.after), place(item.unwritten),
                      place(item.failed), place(item.expected), item.firstMismatch,
                      item.worstMismatch, item.stale, item.origin, item.columnNames,
                      item.against ? item.against->values.bytes().data() : nullptr);
}

} // namespace

bool areDrawnAlike(const PlotItem& first, const PlotItem& second)
{
    return identityOf(first) == identityOf(second);
}

int interestOf(const PlotItem& item)
{
    if (item.origin == PlotItem::Origin::Answer)
        return 0;
    if (item.failed)
        return 3;
    if (item.after && !(item.before && sharesElements(*item.before, *item.after)))
        return 2;
    return item.hasValues() ? 1 : 0;
}

} // namespace kernelpad::ui
