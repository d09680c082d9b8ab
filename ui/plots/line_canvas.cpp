#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/failure_layer.h>
#include <kernelpad/ui/plots/line_canvas.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

namespace kernelpad::ui {
namespace {

constexpr int lane = 12;
/// The mean of a handful of elements is as restless as they are, and only adds clutter.
constexpr std::size_t fewestForMean = 16;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// The values that a block shows: its extremes, and one for each kind that isn't finite.
std::vector<double> shownValues(const Extent& extent)
{
    std::vector<double> values;
    if (extent.hasFinite())
        values = {extent.min, extent.max};
    const std::array others{std::nan(""), infinity, -infinity,
                            std::bit_cast<double>(unwrittenBits)};
    for (const Mark mark : nonFiniteMarks)
        if (hasMark(extent, mark))
            values.push_back(others.at(static_cast<std::size_t>(mark)));
    return values;
}

bool shows(const Extent& extent, double value)
{
    if (std::isnan(value))
        return Extent::of(value).unwritten ? extent.unwritten : extent.nan;
    if (std::isinf(value))
        return value > 0 ? extent.plusInfinity : extent.minusInfinity;
    return extent.min == value || extent.max == value;
}

} // namespace

LineCanvas::LineCanvas() : PlotCanvas(tr("Line plot")) {}

std::vector<std::vector<Role>> LineCanvas::rolesByPane() const
{
    // A difference is often tiny next to the values, so it has a value axis of its own. Where
    // colours tell the columns apart, they can't tell the roles apart too.
    std::vector<std::vector<Role>> groups;
    for (const Role role : scene().roles) {
        if (groups.empty() || role == Role::Difference || scene().slice.channels > 1)
            groups.emplace_back();
        groups.back().push_back(role);
    }
    return groups;
}

QColor LineCanvas::colorOf(const PlotTrace& trace) const
{
    return scene().slice.channels > 1 ? colorsOf(palette()).series.at(trace.plane.channel)
                                      : roleColor(scene(), trace.role, palette());
}

std::vector<LegendEntry> LineCanvas::seriesLegend() const
{
    std::vector<LegendEntry> entries;
    for (const PlotTrace& trace : scene().traces) {
        if (scene().slice.channels == 1)
            entries.push_back({seriesName(scene(), trace.role), colorOf(trace)});
        else if (trace.role == scene().roles.front())
            entries.push_back({columnHeading(*scene().item, trace.plane.channel)
                                   .value_or(tr("column %1").arg(trace.plane.channel)),
                               colorOf(trace)});
    }
    return entries;
}

QString LineCanvas::note() const
{
    if (blocks_.step == 1)
        return {};
    return (blocks_.step < fewestForMean ? tr("range of each %1") : tr("range and mean of each %1"))
        .arg(qt(formatCount(blocks_.step)));
}

std::vector<Pane> LineCanvas::arrange(const QRect& area)
{
    const QFontMetrics metrics(labelFont());
    const std::size_t length = scene().slice.columns;
    const Interval range = Interval{-0.5, static_cast<double>(length) - 0.5}.part(zoom().x);
    blocks_ = Blocks::covering(range.low, range.high, length, area.width() - 40);
    // One more block at each end carries the line to the pane's edge.
    const std::size_t end =
        std::min(blocks_.first + blocks_.count + 1, divUp(length, blocks_.step));
    blocks_.first -= std::min<std::size_t>(blocks_.first, 1);
    blocks_.count = end - blocks_.first;

    const auto groups = rolesByPane();
    curves_.clear();
    for (std::size_t pane = 0; pane < groups.size(); ++pane)
        for (const PlotTrace& trace : scene().traces)
            if (std::ranges::count(groups[pane], trace.role) > 0)
                curves_.push_back({&trace, pane, {}, trace.pyramid->reduce({}, blocks_).extents});

    const int gap = scene().slice.channels > 1 && groups.size() > 1 ? metrics.height() + 2 : 0;
    const int count = static_cast<int>(groups.size());
    const int pitch = (area.height() - metrics.height() + 2) / count;
    const int height = std::max(pitch - gap - 8, 10);
    std::vector<Pane> arranged(groups.size());
    int margin = 0;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        arranged[i].y = fitValues(i, groups[i].front() == Role::Difference, height);
        margin = std::max(margin, arranged[i].y.labelWidth(metrics));
    }
    const int width = std::max(area.width() - margin, 10);
    const Ruler indices = indexRuler(range, width, metrics);
    for (int i = 0; i < count; ++i) {
        arranged[i].rect = {area.left() + margin, area.top() + i * pitch + gap, width, height};
        arranged[i].x = indices;
        arranged[i].x.labelled = i == count - 1;
    }
    return arranged;
}

Ruler LineCanvas::fitValues(std::size_t pane, bool difference, int height)
{
    const std::vector<Role> among =
        difference ? std::vector{Role::Difference} : std::vector{Role::Before, Role::After};
    Extent values;
    for (const Curve& curve : curves_)
        if ((curve.trace->role == Role::Difference) == difference)
            for (const Extent& extent : curve.extents)
                values.merge(extent);
    const ValueScale scale = scene().scale(among, values);
    for (Curve& curve : curves_)
        if (curve.pane == pane)
            curve.scale = scale;

    const Extent all = scene().total(among);
    const int above = 6 + (all.nan || all.plusInfinity || all.unwritten ? lane : 0);
    const int below = 6 + (all.minusInfinity || scene().item->failed ? lane : 0);
    const Interval span = scale.span(values);
    const double perPixel = span.size() / std::max(height - above - below, 10);
    const Interval range =
        Interval{span.high + above * perPixel, span.low - below * perPixel}.part(zoom().y);
    if (!values.hasFinite() || range.high >= range.low)
        return {{1, 0}};
    return {range, scale.ticks({range.high, range.low}, std::max(height / 32, 3))};
}

double LineCanvas::blockX(std::size_t block) const
{
    return panes().front().pixelX(blocks_.centre(block, scene().slice.columns));
}

double LineCanvas::valueY(const Curve& curve, double value) const
{
    const Pane& pane = panes()[curve.pane];
    if (std::isfinite(value))
        return pane.pixelY(curve.scale.position(value));
    return value < 0 ? pane.rect.bottom() - lane / 2.0 : pane.rect.top() + lane / 2.0;
}

void LineCanvas::addData()
{
    const auto groups = rolesByPane();
    for (std::size_t pane = 0; pane < groups.size(); ++pane) {
        if (blocks_.step > 1)
            addBands(pane);
        for (const Curve& curve : curves_)
            if (curve.pane == pane)
                addCurve(curve);
        markPane(pane);
        if (scene().slice.channels > 1 && groups.size() > 1)
            addText(QRectF(panes()[pane].rect.topLeft(), QSizeF(0, -16)), Qt::AlignLeft,
                    roleName(groups[pane][0]), ink());
    }
}

/// One for each block, with NaN where it has no finite value.
QPolygonF LineCanvas::pointsOf(const Curve& curve, double Extent::*value) const
{
    QPolygonF points;
    for (const Extent& extent : curve.extents)
        points << QPointF(blocks_.centre(points.size(), scene().slice.columns),
                          extent.hasFinite() ? curve.scale.position(extent.*value) : std::nan(""));
    return points;
}

/// An opaque bar for each block. Qt takes tens of milliseconds to fill see-through bars, or a
/// polygon as jagged as noise.
void LineCanvas::addBands(std::size_t pane)
{
    // The wider band goes behind, so that it can't hide the other.
    std::multimap<double, std::pair<QColor, std::vector<Bar>>, std::greater<>> byArea;
    for (const Curve& curve : curves_) {
        if (curve.pane != pane)
            continue;
        const QPolygonF lows = pointsOf(curve, &Extent::min);
        const QPolygonF highs = pointsOf(curve, &Extent::max);
        std::vector<Bar> bars;
        double area = 0;
        for (qsizetype i = 0; i < lows.size(); ++i)
            if (highs[i].y() > lows[i].y()) {
                bars.push_back({lows[i].x(), lows[i].y(), highs[i].y()});
                area += highs[i].y() - lows[i].y();
            }
        byArea.emplace(area, std::pair(colorOf(*curve.trace), std::move(bars)));
    }
    for (const auto& [area, band] : byArea)
        addBars(pane, band.second, static_cast<double>(blocks_.step),
                paled(band.first, 0.24F, palette()));
}

void LineCanvas::addCurve(const Curve& curve)
{
    const QColor color = colorOf(*curve.trace);
    const bool isBand = blocks_.step > 1;
    if (isBand)
        for (const auto edge : {&Extent::min, &Extent::max})
            addLine(curve.pane, pointsOf(curve, edge), paled(color, 0.75F, palette()));
    const QPolygonF points = pointsOf(curve, isBand ? &Extent::mean : &Extent::min);
    if (!isBand || blocks_.step >= fewestForMean)
        addLine(curve.pane, points, color);

    // A dot for each value if there is room, and always for one that no line reaches.
    const Pane& pane = panes()[curve.pane];
    const bool sparse = pane.rect.width() / pane.x.range.size() >= 5;
    const auto has = [&](qsizetype i) {
        return i >= 0 && i < points.size() && !std::isnan(points[i].y());
    };
    QPolygonF dots;
    for (qsizetype i = 0; i < points.size(); ++i)
        if (has(i) && (sparse || (!has(i - 1) && !has(i + 1))))
            dots << points[i];
    const bool hollow = curve.trace->role == Role::Before && scene().roles.size() > 1;
    addDots(curve.pane, dots, 5.2, hollow ? QPen(color) : QPen(Qt::NoPen),
            hollow ? palette().base() : QBrush(color));
}

void LineCanvas::markPane(std::size_t pane)
{
    const QRect& frame = panes()[pane].rect;
    Marks marks(frame.adjusted(-1, 0, 1, 0), 9);
    for (const Curve& curve : curves_) {
        if (curve.pane != pane)
            continue;
        for (std::size_t i = 0; i < curve.extents.size(); ++i)
            for (const Mark mark : nonFiniteMarks)
                if (hasMark(curve.extents[i], mark))
                    marks.add(mark,
                              {blockX(i),
                               valueY(curve, mark == Mark::MinusInfinity ? -infinity : infinity)});
    }
    const Pane strip{{frame.left(), frame.bottom() - lane + 2, frame.width(), lane - 4},
                     panes()[pane].x,
                     {{-0.5, 0.5}}};
    addFailures({scene(), strip, {}, blocks_, resolution(), palette()}, strip.rect);
    addMarks(marks.thinned());
}

std::optional<PlotCanvas::Readout> LineCanvas::readoutAt(std::size_t pane,
                                                         const QPointF& pixel) const
{
    // Of the many elements under the pointer, it takes the extreme that is drawn nearest to it.
    const auto blockAt = [&](double x) {
        return blocks_.nearest(panes()[pane].x.range.at(panes()[pane].fractionAt({x, 0}).x()));
    };
    const double reach = blocks_.step > 1 ? 4 : 0;
    if (pixel.y() > panes()[pane].rect.bottom() - lane)
        for (std::size_t i = blockAt(pixel.x() - reach); i <= blockAt(pixel.x() + reach); ++i)
            if (const std::optional<Cell> failure = findFailure(scene(), {}, blocks_.only(i)))
                return readoutOf(*failure);
    double nearest = infinity;
    std::function<Cell()> find;
    for (const Curve& curve : curves_) {
        if (curve.pane != pane)
            continue;
        for (std::size_t i = blockAt(pixel.x() - reach); i <= blockAt(pixel.x() + reach); ++i) {
            for (const double value : shownValues(curve.extents[i])) {
                const double distance = QLineF(pixel, {blockX(i), valueY(curve, value)}).length();
                if (distance >= nearest)
                    continue;
                nearest = distance;
                find = [&curve, value, block = blocks_.only(i)] {
                    return curve.trace->pyramid->find(
                        {}, block, [value](const Extent& extent) { return shows(extent, value); });
                };
            }
        }
    }
    return find ? readoutOf(find()) : std::nullopt;
}

std::optional<PlotCanvas::Readout> LineCanvas::readoutOf(const Cell& cell) const
{
    Readout readout{describeCell(scene(), cell), {}, cell};
    for (const Curve& curve : curves_) {
        const Pane& pane = panes()[curve.pane];
        const QPointF point(pane.pixelX(static_cast<double>(cell.column)),
                            valueY(curve, curve.trace->plane.at(0, cell.column)));
        if (curve.trace->plane.channel == cell.channel && QRectF(pane.rect).contains(point))
            readout.spots.emplace_back(point, QSizeF(0, 0));
    }
    return readout.spots.empty() ? std::nullopt : std::optional(readout);
}

QSizeF LineCanvas::zoomSize(double factor, bool vertical) const
{
    if (vertical)
        return {zoom().x.size(), std::max(zoom().y.size() / factor, 1e-6)};
    return {std::max(zoom().x.size() / factor, 4 / static_cast<double>(scene().slice.columns)),
            zoom().y.size()};
}

} // namespace kernelpad::ui
