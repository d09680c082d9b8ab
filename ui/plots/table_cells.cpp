#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/plot_choice.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/plots/table_cells.h>

namespace kernelpad::ui {

QString TableCells::rowName(std::size_t row) const
{
    return isList() ? indexText(row, latestOf(*scene_->item).shape()) : QString::number(row);
}

QString TableCells::columnName(std::size_t column) const
{
    return isList() ? seriesName(*scene_, roleOf(column))
                    : columnHeading(*scene_->item, column).value_or(QString::number(column));
}

QString TableCells::text(const Cell& cell) const
{
    return valueText(*scene_->item, roleOf(cell.column), flatIndex(cell));
}

QString TableCells::shownText(const Cell& cell) const
{
    const bool hasBoth = !isList() && scene_->item->showsExpected &&
                         roleOf(cell.column) == Role::After && failed(cell);
    return hasBoth ? text(cell) + " ≠ " + valueText(*scene_->item, Role::Before, flatIndex(cell))
                   : text(cell);
}

bool TableCells::failed(const Cell& cell) const
{
    const bool checked = roleOf(cell.column) != Role::Before || scene_->roles.size() == 1;
    return checked && scene_->item->fails(flatIndex(cell));
}

std::size_t TableCells::flatIndex(const Cell& cell) const
{
    return isList() ? cell.row : scene_->slice.flatIndex(cell);
}

std::optional<Cell> TableCells::cellOf(std::size_t index) const
{
    if (!isList())
        return scene_->slice.cellOf(index);
    if (index >= rows())
        return std::nullopt;
    return Cell{index, columns() > 1 && roleOf(1) == Role::After ? 1U : 0U};
}

QString TableCells::copy(const Cell& corner, const Cell& opposite) const
{
    const auto [top, bottom] = std::minmax(corner.row, opposite.row);
    const auto [left, right] = std::minmax(corner.column, opposite.column);
    if (const std::size_t count = (bottom - top + 1) * (right - left + 1); count > mostCopied)
        throw inputError("{} cells are selected, and at most {} can be copied. Select "
                         "fewer, or save the array to a file.",
                         formatCount(count), formatCount(mostCopied));
    QString lines;
    for (std::size_t row = top; row <= bottom; ++row)
        for (std::size_t column = left; column <= right; ++column)
            lines += text({row, column}) + (column == right ? '\n' : '\t');
    lines.chop(1);
    return lines;
}

} // namespace kernelpad::ui
