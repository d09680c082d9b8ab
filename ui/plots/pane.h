#pragma once

#include <kernelpad/ui/plots/reduction/scale.h>

#include <QRect>

#include <memory>

class QCPAxisRect;
class QCustomPlot;
class QFont;
class QFontMetrics;
class QPalette;

namespace kernelpad::ui {

/// One axis of a pane.
struct Ruler {
    Interval range; ///< from the left or the top, so `low` may be the greater
    std::vector<Tick> ticks;
    bool labelled = true;
    bool grid = true;

    /// The room that the labels take beside the pane. It moves in steps, so plots seldom shift.
    int labelWidth(const QFontMetrics& metrics) const;
};

/// A rectangle of a plot, with its axes.
struct Pane {
    QRect rect;
    Ruler x;
    Ruler y;
    bool labelsOnRight = false;

    double pixelX(double position) const
    {
        return rect.left() + x.range.fractionOf(position) * rect.width();
    }

    double pixelY(double position) const
    {
        // A value far outside a zoomed pane would overflow the painter's fixed-point numbers.
        return rect.top() + std::clamp(y.range.fractionOf(position), -50.0, 50.0) * rect.height();
    }

    /// From the top left corner, 0 to 1.
    QPointF fractionAt(const QPointF& pixel) const
    {
        return {(pixel.x() - rect.left()) / rect.width(), (pixel.y() - rect.top()) / rect.height()};
    }
};

/// A horizontal axis of indices, with as many ticks as there is room for in `pixels`.
Ruler indexRuler(const Interval& range, int pixels, const QFontMetrics& metrics);
/// The same for values.
Ruler valueRuler(const ValueScale& scale, const Interval& range, int pixels,
                 const QFontMetrics& metrics);

/// Makes an axis rectangle draw the pane's axes, labels and grid.
void applyPane(QCPAxisRect& axes, const Pane& pane, const QFont& font, const QPalette& palette);

} // namespace kernelpad::ui
