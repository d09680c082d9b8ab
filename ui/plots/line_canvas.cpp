#include <kernelpad/model/units.h>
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

QColor LineCanvas::colorOf(const Trace& trace) const
{
    return scene().slice.channels > 1 ? colorsOf(palette()).series.at(trace.plane.channel)
                                      : roleColor(scene(), trace.role, palette());
}

std::vector<LegendEntry> LineCanvas::seriesLegend() const
{
    std::vector<LegendEntry> entries;
    for (const Trace& trace : scene().traces) {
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
        for (const Trace& trace : scene().traces)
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

void LineCanvas::paintPanes(QPainter& painter) const
{
    for (std::size_t pane = 0; pane < panes().size() && blocks_.step > 1; ++pane)
        fillBands(painter, pane);
    for (const Curve& curve : curves_) {
        painter.setClipRect(panes()[curve.pane].rect);
        if (blocks_.step > 1)
            outlineBand(painter, curve);
        else
            paintPoints(painter, curve);
    }

    painter.setClipping(false);
    const auto groups = rolesByPane();
    for (std::size_t pane = 0; pane < groups.size(); ++pane) {
        paintMarks(painter, pane);
        if (scene().slice.channels > 1 && groups.size() > 1) {
            painter.setPen(palette().color(QPalette::Text));
            painter.drawText(panes()[pane].rect.topLeft() - QPoint(0, 4),
                             roleName(groups[pane][0]));
        }
    }
}

void LineCanvas::stroke(QPainter& painter, const Curve& curve, double Extent::*value,
                        const QColor& color) const
{
    // Smoothing is wasted on the all but upright strokes of a band's edge, and most of their cost.
    QList<QLineF> smooth;
    QList<QLineF> upright;
    std::optional<QPointF> last;
    for (std::size_t i = 0; i < curve.extents.size(); ++i) {
        if (!curve.extents[i].hasFinite()) {
            last.reset();
            continue;
        }
        const QPointF point(blockX(i), valueY(curve, curve.extents[i].*value));
        const QLineF line(last.value_or(point - QPointF(1, 0)), point);
        (blocks_.step > 1 && std::abs(line.dy()) > 16 ? upright : smooth).append(line);
        last = point;
    }
    // Qt draws hairlines many times faster than wider ones, so a dense screen gets several.
    const bool pdf = painter.paintEngine()->type() == QPaintEngine::Pdf;
    painter.setPen(QPen(color, pdf ? 0.8 : 0));
    const int passes = pdf ? 1 : qRound(resolution());
    painter.save();
    for (int pass = 0; pass < passes; ++pass) {
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.drawLines(upright);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.drawLines(smooth);
        painter.translate(1 / resolution(), (pass % 2 == 0 ? 0.7 : -1.4) / resolution());
    }
    painter.restore();
}

void LineCanvas::fillBands(QPainter& painter, std::size_t number) const
{
    // The wider band goes behind, so that it can't hide the other.
    std::multimap<double, const Curve*, std::greater<>> byArea;
    for (const Curve& curve : curves_) {
        double area = 0;
        for (const Extent& extent : curve.extents)
            if (extent.hasFinite())
                area += valueY(curve, extent.min) - valueY(curve, extent.max);
        if (curve.pane == number)
            byArea.emplace(area, &curve);
    }

    // Qt takes tens of milliseconds to fill a polygon as jagged as noise, so this sets the pixels.
    const Pane& pane = panes()[number];
    QImage image(pane.rect.size() * resolution(), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const int width = image.width();
    for (const auto& entry : byArea) {
        const Curve& curve = *entry.second;
        const QRgb color =
            qPremultiply(tint(paled(colorOf(*curve.trace), 0.27F, palette()), 0.88).rgba());
        const auto rowOf = [&](double value) {
            return std::clamp(qRound((valueY(curve, value) - pane.rect.top()) * resolution()), 0,
                              image.height());
        };
        for (int x = 0; x < width; ++x) {
            const Extent& extent =
                curve.extents[blocks_.nearest(pane.x.range.at((x + 0.5) / width))];
            if (!extent.hasFinite())
                continue;
            for (int y = rowOf(extent.max), end = rowOf(extent.min); y < end; ++y)
                pixels[y * width + x] = color;
        }
    }
    painter.drawImage(pane.rect, image);
}

void LineCanvas::outlineBand(QPainter& painter, const Curve& curve) const
{
    const QColor color = colorOf(*curve.trace);
    stroke(painter, curve, &Extent::min, paled(color, 0.75F, palette()));
    stroke(painter, curve, &Extent::max, paled(color, 0.75F, palette()));
    if (blocks_.step >= fewestForMean)
        stroke(painter, curve, &Extent::mean, color);
}

void LineCanvas::paintPoints(QPainter& painter, const Curve& curve) const
{
    const QColor color = colorOf(*curve.trace);
    const Pane& pane = panes()[curve.pane];
    const bool sparse = pane.rect.width() / pane.x.range.size() >= 5;
    stroke(painter, curve, &Extent::min, color);
    const bool hollow = curve.trace->role == Role::Before && scene().roles.size() > 1;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hollow ? QPen(color, 1) : QPen(Qt::NoPen));
    painter.setBrush(hollow ? palette().base() : QBrush(color));
    const std::vector<Extent>& extents = curve.extents;
    for (std::size_t i = 0; i < extents.size(); ++i) {
        const bool joined = (i > 0 && extents[i - 1].hasFinite()) ||
                            (i + 1 < extents.size() && extents[i + 1].hasFinite());
        if (extents[i].hasFinite() && (sparse || !joined))
            painter.drawEllipse(QPointF(blockX(i), valueY(curve, extents[i].min)), 2.6, 2.6);
    }
}

void LineCanvas::paintMarks(QPainter& painter, std::size_t pane) const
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
    FailureLayer(scene(), strip, {}, blocks_, resolution(), palette()).paint(painter, strip.rect);
    marks.paint(painter, palette());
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
    Readout readout{describeCell(scene(), cell)};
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
