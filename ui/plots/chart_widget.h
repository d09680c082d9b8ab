#pragma once

#include <kernelpad/ui/plots/color_map.h>
#include <kernelpad/ui/plots/marks.h>
#include <kernelpad/ui/plots/pane.h>
#include <kernelpad/ui/theme/colors.h>

#include <qcustomplot.h>

namespace kernelpad::ui {

/// The base of every chart in the window. Before each drawing, `compose` lays out panes for the
/// size at hand and adds data to them, which QCustomPlot draws as graphs, bars and colour maps.
class ChartWidget : public QCustomPlot {
public:
    /// Shows it as out of date, as disabling does, but leaves it usable.
    void setDimmed(bool dimmed);
    /// Plain text on what is drawn here. Where it is empty, the widget's own tool tip shows.
    virtual QString tipAt(const QPointF& /*place*/) const { return {}; }
    /// As last drawn.
    const std::vector<Pane>& panes() const { return panes_; }

    QSize sizeHint() const override { return {}; }
    QSize minimumSizeHint() const override { return {}; }

protected:
    /// In place of a pane's number: the whole widget, with positions in pixels.
    static constexpr std::size_t page = SIZE_MAX;

    struct Bar {
        double middle = 0;
        double low = 0;
        double high = 0;
    };

    ChartWidget();

    virtual void compose() = 0;
    virtual QFont labelFont() const { return font(); }
    /// Pixels of the screen or file for each unit of the layout.
    virtual double resolution() const { return devicePixelRatioF(); }
    /// Has the chart composed again when it is next painted.
    void redraw();
    Colors colors() const { return colorsOf(palette()); }
    QColor ink() const { return palette().color(QPalette::Active, QPalette::Text); }

    // For `compose`. What is added later lies on top. Data is in the positions of its pane's
    // rulers.

    /// Returns its number.
    std::size_t addPane(const Pane& pane);
    /// The points go from left to right. A NaN leaves a gap.
    void addLine(std::size_t pane, const QPolygonF& points, const QPen& pen, bool smooth = true);
    void addDots(std::size_t pane, const QPolygonF& points, double diameter, const QPen& pen,
                 const QBrush& brush);
    void addBars(std::size_t pane, const std::vector<Bar>& bars, double thickness,
                 const QBrush& brush, Qt::Orientation direction = Qt::Vertical);
    /// Cells that fill `area`, row by row. Each is a fraction of `map`, or NaN for none.
    void addMap(std::size_t pane, const QRectF& area, std::size_t columns,
                std::span<const float> cells, const ColorMap& map);
    /// All the colours, rising along the longer side of the rectangle, which is in pixels.
    void addColorBar(const QRectF& box, const ColorMap& map, bool reversed = false);

    // These are placed in pixels.

    void addPicture(std::size_t pane, const QRectF& box, const QImage& image);
    void addMarks(const std::vector<std::pair<Mark, QPointF>>& marks);
    void addBox(const QRectF& box, const QBrush& brush, const QPen& pen = Qt::NoPen);
    /// On the middle line of `box`, and shortened to its width if it has one.
    QCPItemText& addText(const QRectF& box, Qt::Alignment side, const QString& text,
                         const QColor& color, std::size_t pane = page);
    /// In lines from the top of `area`. Returns what is left of the last line.
    QRect addLegend(const std::vector<LegendEntry>& entries, const QRect& area);

    void updateLayout() override;
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    /// A chart that doesn't zoom leaves the wheel to the page that it is on.
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }

private:
    QCPAxisRect& axesOf(std::size_t pane) const;
    QCPGraph& addPoints(std::size_t pane, const QPolygonF& points, bool areSorted);

    std::vector<Pane> panes_;
    std::vector<std::unique_ptr<QCPAxisRect>> axes_;
    bool isStale_ = true;
    bool dimmed_ = false;
};

} // namespace kernelpad::ui
