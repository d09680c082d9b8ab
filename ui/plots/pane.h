#pragma once

#include <kernelpad/ui/plots/reduction/scale.h>

#include <QRect>
#include <QString>

#include <functional>

class QCPAxisRect;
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
    QString title;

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

    QPointF pixelOf(const QPointF& position) const
    {
        return {pixelX(position.x()), pixelY(position.y())};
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

using TickLabel = std::function<std::string(double value)>;

/// An axis with about `most` round values. Of those that `label` can't tell apart, one is kept.
Ruler roundRuler(const Interval& range, int most, const TickLabel& label);
/// An axis whose positions are exponents of ten, with `most` whole ones at most.
Ruler decadeRuler(const Interval& exponents, int most, const TickLabel& label);
/// An axis with the n-th name at position n, and as many of them as fit at `room` pixels each.
Ruler nameRuler(const std::vector<std::string>& names, double pixels, double room);

/// Makes an axis rectangle draw the pane's axes, labels and grid.
void applyPane(QCPAxisRect& axes, const Pane& pane, const QFont& font, const QPalette& palette);

} // namespace kernelpad::ui
