#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/histogram_canvas.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

namespace kernelpad::ui {
namespace {

QString binText(const Scene& scene, const Bins& bins, std::size_t bin)
{
    const double low = bins.scale.value(bins.edge(bin));
    const double high = bins.scale.value(bins.edge(bin + 1));
    if (scene.hasWholePositions()) {
        const QString first = QString::number(low + 0.5, 'f', 0);
        return bins.width == 1 ? first
                               : QObject::tr("%1 to %2").arg(first).arg(high - 0.5, 0, 'f', 0);
    }
    const double digits = std::log10(std::max(std::abs(low), std::abs(high)) / (high - low)) + 3;
    const auto edge = [&](double value) {
        // Rounding leaves a speck where an edge should be zero.
        const bool zero = !scene.style.logValues && std::abs(value) < (high - low) * 1e-9;
        return QString::number(zero ? 0 : value, 'g',
                               std::isfinite(digits) ? std::clamp(qRound(digits), 3, 17) : 3);
    };
    return QObject::tr("%1 to %2").arg(edge(low), edge(high));
}

} // namespace

HistogramCanvas::HistogramCanvas() : PlotCanvas(tr("Histogram")) {}

std::vector<LegendEntry> HistogramCanvas::seriesLegend() const
{
    std::vector<LegendEntry> entries;
    for (const Role role : scene().roles)
        entries.push_back({seriesName(scene(), role), roleColor(scene(), role, palette())});
    return entries;
}

QString HistogramCanvas::note() const
{
    if (scene().style.logValues)
        return tr("elements in each %1 decades").arg(bins().width);
    return tr("elements in each bin of %1").arg(bins().scale.value(bins().width));
}

std::vector<Pane> HistogramCanvas::arrange(const QRect& area)
{
    Extent counts = Extent::of(1);
    for (const PlotTrace& trace : scene().traces)
        counts.merge(Extent::of(static_cast<double>(std::ranges::max(trace.histogram->counts))));
    const bool log = scene().style.logCounts;
    countScale_ = log ? ValueScale::logarithmic(counts, 1) : ValueScale();

    const QFontMetrics metrics(labelFont());
    const int height = area.height() - metrics.height() - 6;
    const double top = countScale_.position(counts.max) * 1.08;
    const Interval shown = Interval{top, 0}.part(zoom().y);
    const Interval rising{shown.high, shown.low};
    Pane pane;
    pane.y = {shown,
              log ? countScale_.ticks(rising, height / 32) : wholeTicks(rising, height / 32)};
    const int margin = pane.y.labelWidth(metrics);
    pane.rect = {area.left() + margin, area.top(), area.width() - margin, height};
    pane.x =
        valueRuler(bins().scale, scene().histogramRange.part(zoom().x), pane.rect.width(), metrics);
    return {pane};
}

ChartWidget::Bar HistogramCanvas::barOf(std::size_t bin, std::size_t count) const
{
    // One element among millions still gets a bar that can be seen.
    const Pane& pane = panes().front();
    const double least = 3 * std::abs(pane.y.range.size()) / pane.rect.height();
    return {bins().edge(bin) + bins().width / 2, 0,
            count == 0 ? 0 : std::max(countScale_.position(static_cast<double>(count)), least)};
}

QRectF HistogramCanvas::pixelsOf(const Bar& bar) const
{
    const Pane& pane = panes().front();
    return {QPointF(pane.pixelX(bar.middle - bins().width / 2), pane.pixelY(bar.high)),
            QPointF(pane.pixelX(bar.middle + bins().width / 2), pane.pixelY(0))};
}

void HistogramCanvas::addFailedParts()
{
    std::vector<Bar> bars;
    std::vector<std::pair<Mark, QPointF>> crosses;
    for (const PlotTrace& failures : scene().failures)
        for (std::size_t bin = 0; bin < bins().count; ++bin) {
            if (failures.histogram->counts[bin] == 0)
                continue;
            const QRectF box =
                pixelsOf(bars.emplace_back(barOf(bin, failures.histogram->counts[bin])));
            const QPointF foot(box.center().x(), box.bottom() - 9);
            if (box.height() < 12 &&
                QRectF(panes().front().rect).contains(foot)) // too low to catch the eye
                crosses.emplace_back(Mark::Failed, foot);
        }
    addBars(0, bars, bins().width, tint(colors().error, 0.45));
    addBars(0, bars, bins().width, QBrush(colors().error, Qt::BDiagPattern));
    addMarks(crosses);
}

void HistogramCanvas::addData()
{
    // In each bin the taller bar goes behind, so that none hides another.
    std::map<std::pair<std::ptrdiff_t, Role>, std::vector<Bar>> byDepth;
    std::map<Role, QPolygonF> outlines;
    for (const PlotTrace& trace : scene().traces)
        for (std::size_t bin = 0; bin < bins().count; ++bin) {
            const std::size_t count = trace.histogram->counts[bin];
            const auto isTaller = [&](const PlotTrace& other) {
                return other.histogram->counts[bin] > count;
            };
            const Bar bar =
                byDepth[{std::ranges::count_if(scene().traces, isTaller), trace.role}].emplace_back(
                    barOf(bin, count));
            QPolygonF& outline = outlines[trace.role];
            if (count == 0)
                continue;
            const QPointF left(bins().edge(bin), 0);
            const QPointF right(bins().edge(bin + 1), 0);
            if (bin > 0 && trace.histogram->counts[bin - 1] > 0)
                outline.removeLast();
            else
                outline << QPointF(left.x(), std::nan("")) << left;
            outline << left + QPointF(0, bar.high) << right + QPointF(0, bar.high) << right;
        }
    for (const auto& [key, bars] : byDepth)
        addBars(0, bars, bins().width,
                paled(roleColor(scene(), key.second, palette()), 0.27F, palette()));
    for (const auto& [role, outline] : outlines)
        addLine(0, outline, roleColor(scene(), role, palette()), false);
    addFailedParts();

    const QRectF frame = panes().front().rect;
    const Extent values = scene().total(allRoles);
    const std::array corners{frame.topRight() + QPointF(-20, 6), frame.topRight() + QPointF(-6, 6),
                             frame.topLeft() + QPointF(6, 6), frame.topRight() + QPointF(-34, 6)};
    for (const Mark mark : nonFiniteMarks)
        if (hasMark(values, mark))
            addMarks({{mark, corners.at(static_cast<std::size_t>(mark))}});
}

std::optional<PlotCanvas::Readout> HistogramCanvas::readoutAt(std::size_t,
                                                              const QPointF& pixel) const
{
    const Pane& pane = panes().front();
    const auto bin = bins().binAt(pane.x.range.at(pane.fractionAt(pixel).x()));
    if (!bin)
        return std::nullopt;
    QStringList lines{binText(scene(), bins(), *bin)};
    std::size_t most = 1;
    for (const PlotTrace& trace : scene().traces) {
        const std::size_t count = trace.histogram->counts[*bin];
        const QString name =
            scene().traces.size() > 1 ? roleName(trace.role).leftJustified(6) + ' ' : QString();
        lines << name + qt(formatCount(count, "element"));
        most = std::max(most, count);
    }
    for (const PlotTrace& failures : scene().failures)
        if (const std::size_t count = failures.histogram->counts[*bin]; count > 0)
            lines << tr("✕ failing a check: %1").arg(qt(formatCount(count)));
    const QRectF bar = pixelsOf(barOf(*bin, most)) & pane.rect;
    return Readout{lines.join('\n'), bar.isEmpty() ? std::vector<QRectF>() : std::vector{bar}};
}

std::optional<PlotCanvas::Readout> HistogramCanvas::readoutOf(const Cell&) const
{
    return std::nullopt;
}

QSizeF HistogramCanvas::zoomSize(double factor, bool vertical) const
{
    if (vertical)
        return {zoom().x.size(), std::max(zoom().y.size() / factor, 1e-6)};
    const Interval& range = scene().histogramRange;
    const bool whole = scene().hasWholePositions();
    const double finest =
        std::max({std::abs(range.low) * 1e-12, std::abs(range.high) * 1e-12, whole ? 4.0 : 0.0});
    return {std::max(zoom().x.size() / factor, finest / range.size()), zoom().y.size()};
}

} // namespace kernelpad::ui
