#pragma once

#include <kernelpad/ui/plots/plot_canvas.h>

namespace kernelpad::ui {

/// One array against another. A few points are dots, joined if they form a curve. Many are drawn
/// darker where they crowd.
class PointsCanvas : public PlotCanvas {
public:
    PointsCanvas();

private:
    std::vector<LegendEntry> seriesLegend() const override;
    std::vector<Pane> arrange(const QRect& area) override;
    void addData() override;
    std::optional<Readout> readoutAt(std::size_t pane, const QPointF& pixel) const override;
    std::optional<Readout> readoutOf(const Cell& cell) const override;
    QSizeF zoomSize(double factor, bool vertical) const override;

    const Cloud& cloud() const { return *scene().traces.front().cloud; }
    QImage crowdPicture(const QColor& color) const;
};

} // namespace kernelpad::ui
