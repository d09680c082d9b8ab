#pragma once

#include <kernelpad/ui/plots/plot_canvas.h>

namespace kernelpad::ui {

/// Values against their index. Where several share a pixel, it draws the band from their least to
/// their greatest with their mean inside. The value axis fits what is in view.
class LineCanvas : public PlotCanvas {
public:
    LineCanvas();

private:
    struct Curve {
        const PlotTrace* trace;
        std::size_t pane;
        ValueScale scale;
        std::vector<Extent> extents;
    };

    std::vector<LegendEntry> seriesLegend() const override;
    QString note() const override;
    std::vector<Pane> arrange(const QRect& area) override;
    void addData() override;
    std::optional<Readout> readoutAt(std::size_t pane, const QPointF& pixel) const override;
    std::optional<Readout> readoutOf(const Cell& cell) const override;
    QSizeF zoomSize(double factor, bool vertical) const override;

    std::vector<std::vector<Role>> rolesByPane() const;
    Ruler fitValues(std::size_t pane, bool difference, int height);
    QColor colorOf(const PlotTrace& trace) const;
    double blockX(std::size_t block) const;
    /// Values that aren't finite have a lane at the pane's edge.
    double valueY(const Curve& curve, double value) const;
    QPolygonF pointsOf(const Curve& curve, double Extent::*value) const;
    void addBands(std::size_t pane);
    void addCurve(const Curve& curve);
    void markPane(std::size_t pane);

    Blocks blocks_;
    std::vector<Curve> curves_;
};

} // namespace kernelpad::ui
