#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/failure_layer.h>
#include <kernelpad/ui/plots/map_canvas.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

namespace kernelpad::ui {
namespace {

constexpr int gap = 12;
constexpr int barThickness = 9;

Interval shownRange(std::size_t length, const Interval& fractions)
{
    return Interval{-0.5, static_cast<double>(length) - 0.5}.part(fractions);
}

/// The position of an element's top left corner.
QPointF cornerOf(const Cell& cell)
{
    return {static_cast<double>(cell.column) - 0.5, static_cast<double>(cell.row) - 0.5};
}

/// The pixels of the elements from `first` up to, but not including, `end`.
QRectF rectOf(const Pane& pane, const Cell& first, const Cell& end)
{
    return {pane.pixelOf(cornerOf(first)), pane.pixelOf(cornerOf(end))};
}

QRectF rectOf(const Pane& pane, const Cell& cell)
{
    return rectOf(pane, cell, {cell.row + 1, cell.column + 1});
}

void markNonFinite(Marks& marks, const Pane& pane, const Grid& grid, const Slice& slice)
{
    for (std::size_t i = 0; i < grid.extents.size(); ++i) {
        if (!grid.extents[i].hasNonFinite())
            continue;
        const QPointF centre(
            pane.pixelX(grid.columns.centre(i % grid.columns.count, slice.columns)),
            pane.pixelY(grid.rows.centre(i / grid.columns.count, slice.rows)));
        for (const Mark mark : nonFiniteMarks)
            if (hasMark(grid.extents[i], mark))
                marks.add(mark, centre);
    }
}

} // namespace

MapCanvas::MapCanvas() : PlotCanvas(tr("Map")) {}

QImage MapCanvas::plainPicture()
{
    constexpr double longestSide = 4096;
    const auto blocksOf = [](std::size_t length) {
        return Blocks::covering(-0.5, static_cast<double>(length) - 0.5, length, longestSide);
    };
    const Blocks rows = blocksOf(scene().slice.rows);
    const Blocks columns = blocksOf(scene().slice.columns);
    const MapCells cells =
        mapCells(scene(), scene().roles.size() - 1, rows, columns, [](const Grid&) {});
    if (!cells.picture.isNull())
        return cells.picture;
    const ColorMap map = Coloring::of(scene(), scene().roles.back()).colors;
    QImage image(static_cast<int>(columns.count), static_cast<int>(rows.count),
                 QImage::Format_ARGB32);
    std::ranges::transform(
        cells.fractions, reinterpret_cast<QRgb*>(image.bits()),
        [&](float fraction) { return std::isnan(fraction) ? 0 : map.at(fraction); });
    return image;
}

MapCanvas::Layout MapCanvas::largestLayout(const QSize& room, int barWidth) const
{
    const Slice& slice = scene().slice;
    const int text = QFontMetrics(labelFont()).height();
    const int count = static_cast<int>(mapCount());
    Layout best{.map = {0, 0}};
    double bestScore = -1;
    for (const bool barOnRight : {true, false}) {
        if (barOnRight && bars_.size() != 1)
            continue;
        const int width = room.width() - (barOnRight ? barWidth : 0);
        const int height =
            room.height() - (barOnRight || bars_.empty() ? 0 : barThickness + text + gap);
        for (int across = 1; across <= count; ++across) {
            const int down = (count + across - 1) / across;
            QSize map((width + gap) / across - gap, (height - text) / down - text - 6);
            map = map.expandedTo({8, 8});
            double score = map.width() * map.height();
            if (slice.hasSquareCells()) {
                const QSizeF shape(static_cast<double>(slice.columns),
                                   static_cast<double>(slice.rows));
                map = shape.scaled(map, Qt::KeepAspectRatio).toSize();
                score = map.width();
            } else if ((slice.columns > slice.rows) == (across == 1)) {
                score *= 2;
            }
            if (score > bestScore) {
                bestScore = score;
                best = {across, barOnRight, map};
            }
        }
    }
    return best;
}

Pane MapCanvas::barPane(const Coloring& coloring, const QRect& rect) const
{
    Pane pane{rect, {.grid = false}, {.grid = false}, rect.height() > rect.width()};
    if (pane.labelsOnRight) {
        pane.y.range = {coloring.span.high, coloring.span.low};
        pane.y.ticks = coloring.scale.ticks(coloring.span, std::max(rect.height() / 32, 3));
    } else {
        pane.x = valueRuler(coloring.scale, coloring.span, rect.width(), QFontMetrics(labelFont()));
        pane.x.grid = false;
    }
    return pane;
}

std::vector<Pane> MapCanvas::arrange(const QRect& area)
{
    const Slice& slice = scene().slice;
    const std::vector<Role>& roles = scene().roles;
    bars_.clear();
    if (roles.front() != Role::Difference && slice.channels == 1 &&
        scene().total(roles).hasFinite())
        bars_.push_back(Coloring::of(scene(), roles.front()));
    if (roles.back() == Role::Difference)
        bars_.push_back(Coloring::of(scene(), Role::Difference));

    // The margins allow for the longest label, so that the maps keep their size under a zoom.
    const QFontMetrics metrics(labelFont());
    const int text = metrics.height();
    const int margin = metrics.horizontalAdvance(qt(formatCount(slice.rows - 1))) + 11;
    const int barWidth =
        bars_.empty() ? 0
                      : barPane(bars_[0], {0, 0, 1, area.height()}).y.labelWidth(metrics) + gap + 4;
    const Layout layout = largestLayout(area.size() - QSize(margin, 0), barWidth);

    const int count = static_cast<int>(mapCount());
    const QSize pitch = layout.map + QSize(gap, text + 6);
    QRect maps(0, 0, layout.across * pitch.width() - gap,
               (count + layout.across - 1) / layout.across * pitch.height() - text - 6);
    const int below = layout.barOnRight || bars_.empty() ? 0 : barThickness + text + gap;
    maps.moveCenter(
        area.adjusted(margin, text, layout.barOnRight ? -barWidth : 0, -text - 6 - below).center());

    Ruler x = indexRuler(shownRange(slice.columns, zoom().x), layout.map.width(), metrics);
    Ruler y{shownRange(slice.rows, zoom().y)};
    y.ticks = wholeTicks(y.range, std::max(layout.map.height() / 32, 2));
    x.grid = y.grid = false;
    if (layout.across > 1 && x.ticks.size() > 1) {
        // The last label would run into the first of the next map.
        const double room = (1 - x.range.fractionOf(x.ticks.back().position)) * layout.map.width();
        if (room < metrics.horizontalAdvance(qt(x.ticks.back().label)) / 2.0)
            x.ticks.pop_back();
    }
    std::vector<Pane> arranged;
    for (int i = 0; i < count; ++i) {
        const QPoint place(i % layout.across * pitch.width(), i / layout.across * pitch.height());
        x.labelled = i + layout.across >= count && i / layout.across == (count - 1) / layout.across;
        y.labelled = i % layout.across == 0;
        arranged.push_back({{maps.topLeft() + place, layout.map}, x, y});
    }

    const int barCount = static_cast<int>(bars_.size());
    const int length = std::max(maps.width(), std::min(area.width() - margin, 150 * barCount));
    for (int i = 0; i < barCount; ++i) {
        const int step = (length + 3 * gap) / barCount;
        const QRect under(maps.center().x() + 1 - length / 2 + i * step,
                          maps.bottom() + text + gap + 2, step - 3 * gap, barThickness);
        const QRect beside(maps.right() + gap, maps.top(), barThickness,
                           std::max(maps.height(), 20));
        arranged.push_back(barPane(bars_[i], layout.barOnRight ? beside : under));
    }

    columns_ = Blocks::covering(x.range.low, x.range.high, slice.columns,
                                layout.map.width() * resolution());
    rows_ =
        Blocks::covering(y.range.low, y.range.high, slice.rows, layout.map.height() * resolution());
    return arranged;
}

void MapCanvas::addData()
{
    const std::size_t count = scene().roles.size();
    const FailureLayer failures(scene(), panes().front(), rows_, columns_, resolution(), palette());
    for (std::size_t number = 0; number < count; ++number)
        addRole(number, failures);
    if (hasVerdictMap()) {
        const QRect& rect = panes()[count].rect;
        addText(QRectF(rect.topLeft(), QSizeF(rect.width(), -18)), Qt::AlignLeft,
                tr("pass and fail"), ink());
        addBox(rect, tint(colors().success, 0.2));
        addFailures(failures, rect);
    }
    for (std::size_t bar = 0; bar < bars_.size(); ++bar)
        addColorBar(panes()[mapCount() + bar].rect, bars_[bar].colors);
}

void MapCanvas::addRole(std::size_t number, const FailureLayer& failures)
{
    const Pane& pane = panes()[number];
    const Slice& slice = scene().slice;
    const Role role = scene().roles[number];
    addText(QRectF(pane.rect.topLeft(), QSizeF(pane.rect.width(), -18)), Qt::AlignLeft,
            seriesName(scene(), role), ink());

    Marks marks(pane.rect, 13);
    const MapCells cells = mapCells(scene(), number, rows_, columns_, [&](const Grid& grid) {
        if (scene().total({&role, 1}).hasNonFinite())
            markNonFinite(marks, pane, grid, slice);
    });
    // The plane's last block may be short, and would lose its one pixel outside the pane.
    const Cell first{rows_.start(0), columns_.start(0)};
    const Cell end{std::min(rows_.start(rows_.count), slice.rows),
                   std::min(columns_.start(columns_.count), slice.columns)};
    const Coloring coloring = Coloring::of(scene(), role);
    addBox(pane.rect, colors().border);
    if (cells.picture.isNull())
        addMap(number, {cornerOf(first), cornerOf(end)}, columns_.count, cells.fractions,
               coloring.colors);
    else
        addPicture(number, rectOf(pane, first, end), cells.picture);
    if (!hasVerdictMap() && (role != Role::Before || scene().roles.size() == 1))
        addFailures(failures, pane.rect);
    if (slice.channels == 1 && rows_.step == 1 && columns_.step == 1)
        addNumbers(number, coloring);
    addMarks(marks.thinned());
}

void MapCanvas::addNumbers(std::size_t number, const Coloring& coloring)
{
    const Pane& pane = panes()[number];
    const Plane& plane = scene().trace(number).plane;
    const QFontMetrics metrics(labelFont());
    const QSizeF room = rectOf(pane, {rows_.first, columns_.first}).size();
    if (room.width() < metrics.horizontalAdvance("-00.000") || room.height() < metrics.height())
        return;
    const bool whole = isInteger(plane.array.dtype());
    for (std::size_t row = rows_.first; row < rows_.first + rows_.count; ++row) {
        for (std::size_t column = columns_.first; column < columns_.first + columns_.count;
             ++column) {
            const double value = plane.at(row, column);
            const QString text = whole ? QString::number(value, 'g', 15) : qt(formatFigure(value));
            if (std::isfinite(value) && metrics.horizontalAdvance(text) <= room.width() - 6)
                addText(rectOf(pane, {row, column}), Qt::AlignHCenter, text,
                        ColorMap::inkOn(coloring.colors.at(coloring.fractionOf(value))), number);
        }
    }
}

std::optional<PlotCanvas::Readout> MapCanvas::readoutAt(std::size_t pane,
                                                        const QPointF& pixel) const
{
    if (pane >= mapCount())
        return std::nullopt;
    const Pane& map = panes()[pane];
    const QPointF fraction = map.fractionAt(pixel);
    const Blocks row = rows_.only(rows_.nearest(map.y.range.at(fraction.y())));
    const Blocks column = columns_.only(columns_.nearest(map.x.range.at(fraction.x())));
    // Of the elements under the pointer, it takes the one that gave the pixel its mark or colour.
    if (const std::optional<Cell> failure = findFailure(scene(), row, column))
        return readoutOf(*failure);
    const Pyramid& pyramid = *scene().trace(std::min(pane, scene().roles.size() - 1)).pyramid;
    const Extent block = pyramid.reduce(row, column).extents.front();
    return readoutOf(pyramid.find(row, column, [&block](const Extent& part) {
        return block.hasNonFinite() ? part.hasNonFinite()
                                    : part.min == block.outlier() || part.max == block.outlier();
    }));
}

std::optional<PlotCanvas::Readout> MapCanvas::readoutOf(const Cell& cell) const
{
    Readout readout{describeCell(scene(), cell), {}, cell};
    for (std::size_t number = 0; number < mapCount(); ++number) {
        const Pane& pane = panes()[number];
        const QRectF box = rectOf(pane, cell);
        if (box.width() >= 6 && box.height() >= 6 && box.intersects(pane.rect))
            readout.spots.push_back(box & pane.rect);
        else if (QRectF(pane.rect).adjusted(-2, -2, 2, 2).contains(box.center()))
            readout.spots.emplace_back(box.center(), QSizeF(0, 0));
    }
    return readout.spots.empty() ? std::nullopt : std::optional(readout);
}

QSizeF MapCanvas::zoomSize(double factor, bool) const
{
    const Slice& slice = scene().slice;
    const double size = std::min(zoom().x.size(), zoom().y.size()) / factor;
    const auto limited = [&](std::size_t length) {
        const std::size_t cells =
            slice.hasSquareCells() ? std::min(slice.rows, slice.columns) : length;
        return std::max(size, 3 / static_cast<double>(cells));
    };
    return {limited(slice.columns), limited(slice.rows)};
}

} // namespace kernelpad::ui
