#pragma once

#include <kernelpad/benchmark/chart.h>
#include <kernelpad/ui/plots/chart_widget.h>
#include <kernelpad/ui/theme/blocks.h>

// The blocks of the Benchmark page. Each shows one test for all the runs that are compared.

namespace kernelpad::ui {

/// A square in the run's colour with its number, as the charts use them.
void paintRunKey(QPainter& painter, const QRectF& rect, int run, const QPalette& palette);

/// Draws the chart of one test, as laid out by `layOutChart`.
class ChartView : public ChartWidget {
    Q_OBJECT

public:
    explicit ChartView(const BenchTest& test);

    void setRuns(std::span<const BenchRun> runs);
    const Chart& chart() const { return chart_; }
    /// The tool tip of the bar or dot at this place, if there is one.
    QString tipAt(const QPointF& place) const override;

protected:
    bool event(QEvent* event) override;
    void compose() override;

private:
    void layOut();

    const BenchTest& test_;
    std::vector<BenchRun> runs_; ///< with this test's results only
    Chart chart_;
};

/// A card that shows one test's results.
class ResultCard : public Card {
public:
    virtual void setRuns(std::span<const BenchRun> runs) = 0;
};

/// The test's headline figure.
ResultCard* makeHeadlineCard(const BenchTest& test);
/// The test's chart, what it means, and why any run is missing from it.
ResultCard* makeChartCard(const BenchTest& test);

} // namespace kernelpad::ui
