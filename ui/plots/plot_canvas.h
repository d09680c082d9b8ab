#pragma once

#include <kernelpad/notebook/editing/controls.h>
#include <kernelpad/ui/plots/chart_widget.h>

class QLabel;

namespace kernelpad::ui {

class FailureLayer;

/// What the line, the histogram and the map share: axes, legend, zoom, read-out and export.
///
/// A view arranges panes for the size at hand and adds its data to them. It never touches more
/// elements than a few for each pixel, so it does both on the window's thread.
class PlotCanvas : public ChartWidget {
    Q_OBJECT

public:
    /// `scene` is complete, or null for an empty canvas.
    void present(std::shared_ptr<const Scene> scene, const Zoom& zoom,
                 std::optional<std::size_t> marked);

    const std::shared_ptr<const Scene>& presented() const { return scene_; }

    /// A factor above 1 magnifies, about the middle.
    void zoomBy(double factor);
    void resetZoom();
    /// Makes the mouse give gestures in place of moving the view, unless Shift is held.
    void setDriving(bool driving);

    /// Empty without a scene.
    std::vector<LegendEntry> legendEntries() const;

    /// At twice the size on screen.
    QImage picture();
    /// For saved frames. A map gives its last role without axes, with a pixel for each element. The
    /// other views give `picture`.
    virtual QImage plainPicture() { return picture(); }
    void writePdf(QIODevice& device);

signals:
    /// By the user.
    void zoomChanged(const kernelpad::ui::Zoom& zoom);
    void markDismissed();
    void gestured(const kernelpad::Gesture& gesture);
    void elementChosen(std::size_t flatIndex);

protected:
    struct Readout {
        QString text;
        std::vector<QRectF> spots; ///< outlined, or ringed where they have no size
        std::optional<Cell> cell;
    };

    explicit PlotCanvas(const QString& description);

    virtual std::vector<LegendEntry> seriesLegend() const = 0;
    /// How the arranged plot sums up its elements; shown beside the legend if there is room.
    virtual QString note() const { return {}; }
    /// The first pane is one that zooms.
    virtual std::vector<Pane> arrange(const QRect& area) = 0;
    virtual void addData() = 0;
    virtual std::optional<Readout> readoutAt(std::size_t pane, const QPointF& pixel) const = 0;
    virtual std::optional<Readout> readoutOf(const Cell& cell) const = 0;
    /// The size of the zoom after magnifying by `factor`, along the values if `vertical`.
    virtual QSizeF zoomSize(double factor, bool vertical) const = 0;

    /// Whether the pane has rows and columns that the mouse can work on.
    virtual bool isPicture(std::size_t /*pane*/) const { return false; }

    const Scene& scene() const { return *scene_; }
    const Zoom& zoom() const { return zoom_; }
    QFont labelFont() const override;
    double resolution() const override { return exporting_ ? exportScale : devicePixelRatioF(); }
    void addFailures(const FailureLayer& failures, const QRect& rect);

    void compose() override;
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    static constexpr double exportScale = 2;

    std::optional<std::size_t> paneAt(const QPointF& pixel) const;
    void zoomAt(const QPointF& anchor, double factor, bool vertical);
    void moveBy(const QPointF& fractionOfView);
    void changeZoom(const Zoom& zoom);
    void updateReadout();
    std::optional<std::size_t> drivenPaneAt(const QSinglePointEvent& event) const;
    void gesture(Gesture::Kind kind, const Pane& pane, const QPointF& from, const QPointF& at,
                 double magnification = 1);

    std::shared_ptr<const Scene> scene_;
    Zoom zoom_;
    std::optional<Cell> marked_;
    bool exporting_ = false;
    std::optional<QPointF> pointer_;
    std::optional<QPointF> pressedAt_;
    bool dragging_ = false;
    bool isDriving_ = false;
    std::optional<Pane> drivenPane_; ///< while the button is held on it
    std::vector<QRectF> spots_;
    QLabel* readout_;
};

} // namespace kernelpad::ui
