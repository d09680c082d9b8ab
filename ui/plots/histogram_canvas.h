#pragma once

#include <kernelpad/ui/plots/plot_canvas.h>

namespace kernelpad::ui {

/// How many elements have each value. A zoom stretches the bins at hand until finer ones arrive.
class HistogramCanvas : public PlotCanvas {
public:
    HistogramCanvas();

private:
    std::vector<LegendEntry> seriesLegend() const override;
    QString note() const override;
    std::vector<Pane> arrange(const QRect& area) override;
    void addData() override;
    std::optional<Readout> readoutAt(std::size_t pane, const QPointF& pixel) const override;
    std::optional<Readout> readoutOf(const Cell& cell) const override;
    QSizeF zoomSize(double factor, bool vertical) const override;

    const Bins& bins() const { return scene().traces.front().histogram->bins; }
    Bar barOf(std::size_t bin, std::size_t count) const;
    QRectF pixelsOf(const Bar& bar) const;
    /// The part of each bar that fails a check.
    void addFailedParts();

    ValueScale countScale_;
};

} // namespace kernelpad::ui
