#pragma once

#include <kernelpad/ui/plots/map_image.h>
#include <kernelpad/ui/plots/plot_canvas.h>

namespace kernelpad::ui {

/// A heat map or picture for each role, all under one zoom. Its panes are the maps, in the order of
/// the roles, then perhaps a map of pass and fail, and then the colour bars.
class MapCanvas : public PlotCanvas {
public:
    MapCanvas();

    QImage plainPicture() override;

private:
    struct Layout {
        int across = 1;
        bool barOnRight = false;
        QSize map;
    };

    std::vector<LegendEntry> seriesLegend() const override { return {}; }
    std::vector<Pane> arrange(const QRect& area) override;
    void addData() override;
    std::optional<Readout> readoutAt(std::size_t pane, const QPointF& pixel) const override;
    std::optional<Readout> readoutOf(const Cell& cell) const override;
    QSizeF zoomSize(double factor, bool vertical) const override;

    bool isPicture(std::size_t pane) const override { return pane < mapCount(); }

    bool hasVerdictMap() const
    {
        return scene().item->showsExpected && scene().roles.size() == allRoles.size();
    }
    std::size_t mapCount() const { return scene().roles.size() + (hasVerdictMap() ? 1 : 0); }
    Layout largestLayout(const QSize& room, int barWidth) const;
    Pane barPane(const Coloring& coloring, const QRect& rect) const;
    void addRole(std::size_t number, const FailureLayer& failures);
    void addNumbers(std::size_t number, const Coloring& coloring);

    Blocks rows_;
    Blocks columns_;
    std::vector<Coloring> bars_;
};

} // namespace kernelpad::ui
