#pragma once

#include <kernelpad/lessons/figure.h>

#include <QWidget>

#include <optional>

namespace kernelpad::ui {

/// Draws a Figure in the theme's colours, as tall as its width makes it. The arrows of the cell
/// under the mouse stand out.
class FigureView : public QWidget {
public:
    explicit FigureView(Figure figure = {});

    void setFigure(Figure figure);
    const Figure& figure() const { return figure_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void arrange();
    void paintCell(QPainter& painter, Figure::Spot spot, bool isLit) const;
    void paintArrow(QPainter& painter, const Figure::Arrow& arrow, bool isLit) const;
    const QRectF& placeOf(Figure::Spot spot) const { return cells_[spot.row][spot.cell]; }

    Figure figure_;
    std::vector<QRectF> labels_; ///< of the rows
    std::vector<std::vector<QRectF>> cells_;
    QRectF caption_;
    std::optional<Figure::Spot> hovered_;
};

} // namespace kernelpad::ui
