#include <kernelpad/ui/work_items/sheet.h>

#include <algorithm>
#include <cmath>

namespace kernelpad::ui {
namespace {

constexpr auto warp = static_cast<std::int64_t>(hardware::warpSize);
constexpr std::int64_t mostRowsOutside = 4;
constexpr double largestCell = 72;
constexpr double largestFittedCell = 44;
constexpr double comfortableCell = 8;
constexpr double smallestClickableCell = 4;
constexpr double smallestCellOfAWhole = 3; ///< seeing all of a sheet is worth smaller cells
constexpr double thinnestSheet = 40;

std::int64_t lengthOf(const Shape& shape, std::size_t axis)
{
    return axis < shape.size() ? std::max<std::int64_t>(1, static_cast<std::int64_t>(shape[axis]))
                               : 1;
}

std::int64_t floorDiv(std::int64_t value, std::int64_t divisor)
{
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Near to `wanted`, and such that every work-group is a rectangle.
std::int64_t columnsForGroups(std::int64_t local, std::int64_t wanted)
{
    if (local <= wanted)
        return wanted / local * local;
    for (std::int64_t columns = wanted; columns > wanted / 2; --columns)
        if (local % columns == 0)
            return columns;
    std::int64_t columns = wanted;
    while (local % columns != 0)
        ++columns;
    return columns;
}

/// A row is a warp, unless there is so little to show that larger cells are worth more.
std::int64_t columnsFor(std::int64_t size)
{
    return size <= 64 ? 8 : size <= 256 ? 16 : warp;
}

Sheet wrappedSheet(std::int64_t size, std::int64_t columns)
{
    columns = std::min(columns, size);
    return {.size = size, .columns = columns, .rows = (size - 1) / columns + 1, .wrapped = true};
}

} // namespace

Sheet Sheet::ofLaunch(const LaunchRange& range)
{
    const auto size = static_cast<std::int64_t>(elementCount(range.global));
    const std::int64_t local = lengthOf(range.local, 0);
    if (size != lengthOf(range.global, 0))
        return {.size = size,
                .columns = lengthOf(range.global, 0),
                .rows = lengthOf(range.global, 1),
                .planes = lengthOf(range.global, 2),
                .groupColumns = local,
                .groupRows = lengthOf(range.local, 1)};
    Sheet sheet = wrappedSheet(size, columnsForGroups(local, columnsFor(size)));
    sheet.groupColumns = std::min(local, sheet.columns);
    sheet.groupRows = local / sheet.groupColumns;
    return sheet;
}

Sheet Sheet::ofArray(const TracedArray& array, const LaunchRange& range)
{
    Shape shape = array.shape;
    std::erase(shape, 1);
    const auto size = std::max<std::int64_t>(1, static_cast<std::int64_t>(array.size()));
    if (shape.size() < 2 || array.size() == 0) {
        const Sheet launch = ofLaunch(range);
        const bool local = array.isLocal();
        const std::int64_t width = local ? launch.groupColumns : launch.columns;
        const bool isLikeLaunch = launch.wrapped ? size * 2 > launch.size && size < launch.size * 2
                                                 : size % width == 0 && size > width && width > 1;
        return wrappedSheet(size, isLikeLaunch ? width : columnsFor(size));
    }
    std::ranges::reverse(shape);
    // The channels of a picture stay beside each other in its rows.
    if (shape.size() > 2 && shape[0] <= 4 && shape[1] > 8) {
        shape[1] *= shape[0];
        shape.erase(shape.begin());
    }
    const std::int64_t columns = lengthOf(shape, 0);
    const std::int64_t rows = lengthOf(shape, 1);
    return {.size = size, .columns = columns, .rows = rows, .planes = size / columns / rows};
}

void Sheet::makeRoomFor(std::int64_t index)
{
    const std::int64_t most = mostRowsOutside * columns;
    before = std::max(before, -std::clamp<std::int64_t>(index, -most, 0));
    after = std::max(after, std::clamp(index, size - 1, size - 1 + most) - size + 1);
}

std::int64_t Sheet::nearestCell(std::int64_t index) const
{
    return std::clamp(index, -before, size - 1 + after);
}

std::int64_t Sheet::planesAcross() const
{
    const QSizeF pitch = planePitch();
    const double square = std::sqrt(static_cast<double>(planes) * pitch.height() / pitch.width());
    return std::clamp<std::int64_t>(std::llround(square), 1, planes);
}

QSizeF Sheet::planePitch() const
{
    const std::int64_t gap = std::max<std::int64_t>(1, std::max(columns, rows) / 8);
    return {static_cast<double>(columns + gap), static_cast<double>(rows + 2 * gap)};
}

QRectF Sheet::planeRect(std::int64_t plane) const
{
    const QSizeF size2d(static_cast<double>(columns), static_cast<double>(rows));
    if (plane == 0)
        return {{}, size2d};
    const auto [down, across] = std::div(plane, planesAcross());
    const QSizeF pitch = planePitch();
    return {QPointF(static_cast<double>(across) * pitch.width(),
                    static_cast<double>(down) * pitch.height()),
            size2d};
}

QRectF Sheet::bounds() const
{
    return planeRect(0) | planeRect(planesAcross() - 1) | planeRect(planes - 1) |
           cellRect(-before) | cellRect(size - 1 + after);
}

QRectF Sheet::cellRect(std::int64_t index) const
{
    index = nearestCell(index);
    const std::int64_t plane = std::clamp<std::int64_t>(index / (columns * rows), 0, planes - 1);
    index -= plane * columns * rows;
    const std::int64_t row = floorDiv(index, columns);
    return {planeRect(plane).topLeft() +
                QPointF(static_cast<double>(index - row * columns), static_cast<double>(row)),
            QSizeF(1, 1)};
}

std::optional<std::int64_t> Sheet::indexAt(const QPointF& position) const
{
    if (!bounds().contains(position))
        return std::nullopt;
    const auto whole = [](double value) { return static_cast<std::int64_t>(std::floor(value)); };
    const std::int64_t across = planesAcross();
    const std::int64_t down = std::clamp<std::int64_t>(whole(position.y() / planePitch().height()),
                                                       0, (planes - 1) / across);
    const std::int64_t plane =
        std::min(planes - 1, down * across + whole(position.x() / planePitch().width()));
    const QPointF within = position - planeRect(plane).topLeft();
    const std::int64_t index = (plane * rows + whole(within.y())) * columns + whole(within.x());
    if (index != nearestCell(index) || !cellRect(index).contains(position))
        return std::nullopt;
    return index;
}

void SheetCamera::setUp(const Sheet& sheet, const QRectF& area)
{
    bounds_ = sheet.bounds();
    wrapped_ = sheet.wrapped;
    area_ = QRectF(area.topLeft(), area.size().expandedTo({8, 8}));
    keepInBounds();
}

QSizeF SheetCamera::cell() const
{
    // Cells stop being square before a long sheet would shrink to a line.
    const auto side = [this](double cells, double leastPixels) {
        const double pixels = std::max(zoom_, std::min(leastPixels / cells, comfortableCell));
        return pixels >= smallestClickableCell ? std::floor(pixels) : pixels;
    };
    return {
        side(bounds_.width(), wrapped_ ? area_.width() : std::min(thinnestSheet, area_.width())),
        side(bounds_.height(), wrapped_ ? 0 : std::min(thinnestSheet, area_.height()))};
}

QRectF SheetCamera::toPixels(const QRectF& cells) const
{
    const QSizeF size = cell();
    return {area_.left() + cells.left() * size.width() - std::round(corner_.x() * size.width()),
            area_.top() + cells.top() * size.height() - std::round(corner_.y() * size.height()),
            cells.width() * size.width(), cells.height() * size.height()};
}

QPointF SheetCamera::toCells(const QPointF& pixel) const
{
    const QRectF unit = toPixels({0, 0, 1, 1});
    return {(pixel.x() - unit.left()) / unit.width(), (pixel.y() - unit.top()) / unit.height()};
}

QRectF SheetCamera::visible() const
{
    return {toCells(area_.topLeft()), toCells(area_.bottomRight())};
}

double SheetCamera::zoomToFit(const QSizeF& cells) const
{
    return std::min(
        {area_.width() / cells.width(), area_.height() / cells.height(), largestFittedCell});
}

void SheetCamera::keepInBounds()
{
    zoom_ = std::clamp(zoom_, zoomToFit(bounds_.size()), largestCell);
    const QSizeF shown(area_.width() / cell().width(), area_.height() / cell().height());
    corner_ = {std::max(bounds_.left(), std::min(corner_.x(), bounds_.right() - shown.width())),
               std::max(bounds_.top(), std::min(corner_.y(), bounds_.bottom() - shown.height()))};
}

void SheetCamera::zoomAt(const QPointF& pixel, double factor)
{
    const QPointF fixed = toCells(pixel);
    zoom_ = std::clamp(zoom_ * factor, zoomToFit(bounds_.size()), largestCell);
    corner_ += fixed - toCells(pixel);
    keepInBounds();
}

void SheetCamera::panBy(const QPointF& pixels)
{
    corner_ -= QPointF(pixels.x() / cell().width(), pixels.y() / cell().height());
    keepInBounds();
}

void SheetCamera::showAll()
{
    zoom_ = 0;
    keepInBounds();
}

void SheetCamera::frame(const QRectF& cells)
{
    const double wholeRows = zoomToFit({bounds_.width(), 1});
    const double all = zoomToFit(bounds_.size());
    const double wanted = all >= smallestCellOfAWhole                      ? all
                          : wrapped_ && wholeRows >= smallestClickableCell ? wholeRows
                                                                           : comfortableCell;
    zoom_ = std::min(wanted, zoomToFit(cells.size().expandedTo({1, 1})));
    keepInBounds();
    reveal(cells);
}

void SheetCamera::reveal(const QRectF& cells)
{
    const QRectF shown = visible();
    const auto start = [](double from, double length, double wanted, double wantedLength) {
        const bool isShown = wanted >= from - 0.1 && wanted + wantedLength <= from + length + 0.1;
        return isShown ? from : wanted - std::floor(std::max(0.0, length - wantedLength) / 2);
    };
    corner_ = {start(shown.left(), shown.width(), cells.left(), cells.width()),
               start(shown.top(), shown.height(), cells.top(), cells.height())};
    keepInBounds();
}

} // namespace kernelpad::ui
