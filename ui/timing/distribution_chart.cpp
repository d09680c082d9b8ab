#include <kernelpad/measure/distribution.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/wording.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/distribution_chart.h>

namespace kernelpad::ui {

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
    redraw();
}

void DistributionChart::addSeries(const Series& series, const QRect& rect, const Ruler& times,
                                  double barWidth)
{
    const auto bins = static_cast<std::size_t>(std::max(1.0, rect.width() / barWidth));
    const auto counts =
        distributionOf(series.seconds, {times.range.low, times.range.high}, bins).counts;
    const auto tallest = static_cast<double>(std::ranges::max(counts));
    const double step = times.range.size() / static_cast<double>(bins);
    std::vector<Bar> bars;
    for (std::size_t i = 0; i < bins; ++i)
        if (counts[i] > 0)
            bars.push_back(
                {times.range.low + step * (static_cast<double>(i) + 0.5), 0,
                 std::max(static_cast<double>(counts[i]) / tallest, 1.5 / rect.height())});
    addBars(addPane({rect, times, {.range = {1, 0}, .grid = false}}), bars,
            step * (1 - 1 / barWidth),
            &series == &series_.front() ? colors().accent : tint(colors().muted, 0.6));
}

void DistributionChart::compose()
{
    if (series_.empty())
        return;
    const SampleRange first = usualRange(series_.front().seconds);
    const SampleRange second = usualRange(series_.back().seconds);
    Interval range{std::min(first.low, second.low), std::max(first.high, second.high)};
    const double margin = range.size() > 0 ? range.size() / 40 : range.high / 100;
    range = {std::max(0.0, range.low - margin), range.high + margin};
    if (range.size() <= 0)
        return;
    if (size_ == Size::Thumbnail)
        return addSeries(series_.front(), viewport(), {.range = range, .grid = false}, 3);

    const int line = fontMetrics().height();
    QRect row(0, 0, width(), (height() - line - 6) / static_cast<int>(series_.size()));
    Ruler times = roundRuler(range, width() / 90, formatDuration);
    times.grid = false;
    for (const Series& series : series_) {
        times.labelled = &series == &series_.back();
        addSeries(series, row.adjusted(0, line + 4, 0, 0), times, 5);
        addBox(QRect(0, row.bottom() + 1, width(), 1), colors().border);
        // The label stands over the median, so that it needs no legend.
        const Estimate time = estimate(series.seconds);
        const QString label = series.name + "  " + qt(describeEstimate(time));
        const double labelWidth = fontMetrics().horizontalAdvance(label);
        const double left =
            std::min(panes().back().pixelX(time.median) - labelWidth / 2, width() - labelWidth);
        addText(QRectF(std::max(left, 0.0), row.top() + 2, 0, line), Qt::AlignLeft, label, ink());
        row.translate(0, row.height());
    }
}

} // namespace kernelpad::ui
