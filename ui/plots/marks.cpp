#include <kernelpad/ui/plots/marks.h>
#include <kernelpad/ui/plots/plot_choice.h>
#include <kernelpad/ui/theme/colors.h>

#include <QObject>

namespace kernelpad::ui {

bool hasMark(const Extent& extent, Mark mark)
{
    return (mark == Mark::NaN && extent.nan) ||
           (mark == Mark::PlusInfinity && extent.plusInfinity) ||
           (mark == Mark::MinusInfinity && extent.minusInfinity) ||
           (mark == Mark::Unwritten && extent.unwritten);
}

Marks::Marks(const QRect& area, int spacing)
    : area_(area), spacing_(spacing), across_(area.width() / spacing + 1),
      taken_(static_cast<std::size_t>(across_) * (area.height() / spacing + 1))
{
}

void Marks::add(Mark mark, const QPointF& point)
{
    if (!QRectF(area_).contains(point))
        return;
    const int column = static_cast<int>(point.x() - area_.left()) / spacing_;
    const int row = static_cast<int>(point.y() - area_.top()) / spacing_;
    std::uint8_t& kinds = taken_[row * across_ + column];
    const auto kind = static_cast<std::uint8_t>(1U << static_cast<unsigned>(mark));
    if ((kinds & kind) == 0)
        marks_.emplace_back(mark, point);
    kinds |= kind;
}

std::vector<std::pair<Mark, QPointF>> Marks::thinned() const
{
    std::vector<std::pair<Mark, QPointF>> kept;
    const int down = static_cast<int>(taken_.size()) / across_;
    for (const auto& [mark, point] : marks_) {
        const int kind = static_cast<int>(mark);
        const int column = static_cast<int>(point.x() - area_.left()) / spacing_;
        const int row = static_cast<int>(point.y() - area_.top()) / spacing_;
        // The last row and column are only slivers, and go by those beside them.
        const auto isFull = [&](int x, int y) {
            x = std::clamp(x, 0, across_ - 2);
            y = std::clamp(y, 0, down - 2);
            return (taken_[y * across_ + x] & (1U << static_cast<unsigned>(kind))) != 0;
        };
        // Within a crowd each kind keeps to a lattice of its own, as they would hide each other.
        if (down < 8 || across_ < 8 || !isFull(column - 1, row) || !isFull(column + 1, row) ||
            !isFull(column, row - 1) || !isFull(column, row + 1))
            kept.emplace_back(mark, point);
        else if (column % 2 == kind % 2 && row % 2 == kind / 2 && column < across_ - 1 &&
                 row < down - 1)
            kept.emplace_back(mark, area_.topLeft() + QPointF(column + 0.5, row + 0.5) * spacing_);
    }
    return kept;
}

QColor roleColor(const Scene& scene, Role role, const QPalette& palette)
{
    const Colors colors = colorsOf(palette);
    if (role == Role::Difference)
        return colors.series[2];
    return colors.series[role == Role::Before && isComparable(*scene.item) ? 1 : 0];
}

std::vector<LegendEntry> markLegend(const Scene& scene)
{
    const std::array names{QStringLiteral("NaN"), QStringLiteral("+∞"), QStringLiteral("−∞"),
                           QObject::tr("unwritten")};
    const Extent values = scene.total(allRoles);
    std::vector<LegendEntry> entries;
    for (const Mark mark : nonFiniteMarks)
        if (hasMark(values, mark))
            entries.push_back({names.at(static_cast<std::size_t>(mark)), {}, mark});
    if (scene.item->failed)
        entries.push_back({QObject::tr("fails"), {}, Mark::Failed});
    return entries;
}

} // namespace kernelpad::ui
