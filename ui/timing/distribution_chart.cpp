#include <kernelpad/measure/distribution.h>
#include <kernelpad/model/units.h>
#include <kernelpad/runner/wording.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/distribution_chart.h>

namespace kernelpad::ui {
namespace {

void paintBars(QPainter& painter, const QRectF& area, const std::vector<double>& seconds,
               SampleRange range, double barWidth, const QColor& color)
{
    const auto bins = static_cast<std::size_t>(std::max(1.0, area.width() / barWidth));
    const std::vector<std::size_t> counts = distributionOf(seconds, range, bins).counts;
    const auto tallest = static_cast<double>(std::ranges::max(counts));
    const double step = area.width() / static_cast<double>(bins);
    for (std::size_t i = 0; i < bins; ++i) {
        if (counts[i] == 0)
            continue;
        const double height =
            std::max(1.5, area.height() * static_cast<double>(counts[i]) / tallest);
        painter.fillRect(QRectF(area.left() + step * static_cast<double>(i), area.bottom() - height,
                                step - 1, height),
                         color);
    }
}

} // namespace

DistributionChart::DistributionChart(Size size) : size_(size)
{
    setAccessibleName(tr("Distribution of the samples"));
    setToolTip(tr("How many samples took how long. The last bar also holds any stragglers."));
    if (size == Size::Thumbnail)
        setFixedSize(84, 18);
}

void DistributionChart::setTiming(const TimingReport* timing, const QString& other)
{
    series_.clear();
    const std::size_t count = !timing ? 0 : size_ == Size::Thumbnail ? 1 : timing->subjects.size();
    for (std::size_t i = 0; i < count; ++i)
        series_.push_back({i == 0 ? tr("this run") : other, timing->subjects[i].total.seconds});
    if (size_ == Size::Full)
        setFixedHeight(fontMetrics().height() + 6 + (count > 1 ? 108 : 72));
    setVisible(count > 0);
    update();
}

void DistributionChart::paint(ChartPainter& painter)
{
    if (series_.empty())
        return;
    SampleRange range = usualRange(series_.front().seconds);
    const SampleRange second = usualRange(series_.back().seconds);
    range = {std::min(range.low, second.low), std::max(range.high, second.high)};
    const Colors& colors = painter.colors;
    painter.setRenderHint(QPainter::Antialiasing, false);
    if (size_ == Size::Thumbnail)
        return paintBars(painter, rect(), series_.front().seconds, range, 3, colors.accent);
    if (range.high <= range.low)
        return;

    const double margin = (range.high - range.low) / 40;
    range = {std::max(0.0, range.low - margin), range.high + margin};
    const int line = fontMetrics().height();
    const double rowHeight = (height() - line - 6) / static_cast<double>(series_.size());
    QRectF row(0, 0, width(), rowHeight);
    for (const Series& series : series_) {
        const QColor color = &series == &series_.front() ? colors.accent : tint(colors.muted, 0.6);
        paintBars(painter, row.adjusted(0, line + 4, 0, 0), series.seconds, range, 5, color);
        painter.setPen(colors.border);
        painter.drawLine(row.bottomLeft(), row.bottomRight());
        // The label stands over the median, so that it needs no legend.
        const Estimate time = estimate(series.seconds);
        const QString label = series.name + "  " + qt(describeEstimate(time));
        const double labelWidth = fontMetrics().horizontalAdvance(label);
        const double x = row.width() * (time.median - range.low) / (range.high - range.low);
        painter.setPen(painter.ink);
        painter.drawText(
            QPointF(std::clamp(x - labelWidth / 2, 0.0, std::max(0.0, row.width() - labelWidth)),
                    row.top() + 2 + fontMetrics().ascent()),
            label);
        row.translate(0, rowHeight);
    }
    Pane pane{row.translated(0, -rowHeight).toRect(),
              roundRuler({range.low, range.high}, width() / 90, formatDuration)};
    pane.x.grid = false;
    painter.paintAxes(pane);
}

} // namespace kernelpad::ui
