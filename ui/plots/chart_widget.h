#pragma once

#include <kernelpad/ui/plots/pane.h>
#include <kernelpad/ui/theme/colors.h>

#include <QPainter>
#include <QWidget>

#include <functional>

// What the charts of times, sweeps and benchmarks share.

namespace kernelpad::ui {

using TickLabel = std::function<std::string(double value)>;

/// An axis with about `most` round values. Of those that `label` can't tell apart, one is kept.
Ruler roundRuler(const Interval& range, int most, const TickLabel& label);
/// An axis whose positions are exponents of ten, with `most` whole ones at most.
Ruler decadeRuler(const Interval& exponents, int most, const TickLabel& label);
/// An axis with the n-th name at position n, and as many of them as fit at `room` pixels each.
Ruler nameRuler(const std::vector<std::string>& names, double pixels, double room);

/// A smoothing painter with its widget's colours at hand.
class ChartPainter : public QPainter {
public:
    explicit ChartPainter(QWidget* widget);

    /// On the middle line of `box`, and shortened to its width.
    void write(const QRectF& box, Qt::Alignment alignment, const QString& words,
               const QColor& color);
    /// The grid and the labels, which lie to the left of the pane and under it. The titles take one
    /// more line: under the labels, and at the widget's left edge.
    void paintAxes(const Pane& pane, const QString& xTitle = {}, const QString& yTitle = {});

    const QPalette palette;
    const Colors colors;
    const QColor ink; ///< of text
};

class ChartWidget : public QWidget {
public:
    /// Shows it as out of date, as disabling does, but leaves it usable.
    void setDimmed(bool dimmed);
    /// Plain text on what is drawn here. Where it is empty, the widget's own tool tip shows.
    virtual QString tipAt(const QPointF& /*place*/) const { return {}; }

protected:
    virtual void paint(ChartPainter& painter) = 0;

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) final;

private:
    bool dimmed_ = false;
};

} // namespace kernelpad::ui
