#include <kernelpad/ui/plots/chart_widget.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QHelpEvent>
#include <QToolTip>
#include <QtMath>

namespace kernelpad::ui {
namespace {

Interval rising(const Interval& range)
{
    return {std::min(range.low, range.high), std::max(range.low, range.high)};
}

} // namespace

Ruler roundRuler(const Interval& range, int most, const TickLabel& label)
{
    Ruler ruler{range};
    for (const Tick& tick : ValueScale().ticks(rising(range), most)) {
        const std::string text = tick.position == 0 ? "0" : label(tick.position);
        if (ruler.ticks.empty() || ruler.ticks.back().label != text)
            ruler.ticks.push_back({tick.position, text});
    }
    return ruler;
}

Ruler decadeRuler(const Interval& exponents, int most, const TickLabel& label)
{
    Ruler ruler{exponents};
    const Interval span = rising(exponents);
    const int step = std::max(1, qCeil(span.size() / std::max(most, 1)));
    for (int exponent = qCeil(span.low); exponent <= span.high; exponent += step)
        ruler.ticks.push_back({1.0 * exponent, label(std::pow(10.0, exponent))});
    return ruler;
}

Ruler nameRuler(const std::vector<std::string>& names, double pixels, double room)
{
    const auto count = static_cast<double>(names.size());
    Ruler ruler{.range = {-0.5, count - 0.5}, .grid = false};
    const std::size_t step = std::max(1, qCeil(room * count / std::max(pixels, 1.0)));
    for (std::size_t i = 0; i < names.size(); i += step)
        ruler.ticks.push_back({static_cast<double>(i), names[i]});
    return ruler;
}

ChartPainter::ChartPainter(QWidget* widget)
    : QPainter(widget), palette(widget->palette()), colors(colorsOf(palette)),
      ink(palette.color(QPalette::Active, QPalette::Text))
{
    setRenderHint(Antialiasing);
}

void ChartPainter::write(const QRectF& box, Qt::Alignment alignment, const QString& words,
                         const QColor& color)
{
    setPen(color);
    drawText(box, static_cast<int>(alignment | Qt::AlignVCenter | Qt::TextDontClip),
             shortened(words, fontMetrics(), qCeil(box.width()) + 1));
}

void ChartPainter::paintAxes(const Pane& pane, const QString& xTitle, const QString& yTitle)
{
    const QRectF frame = pane.rect;
    const double line = fontMetrics().height();
    for (const Tick& tick : pane.x.ticks) {
        const double x = pane.pixelX(tick.position);
        const double top = pane.x.grid ? frame.top() : frame.bottom();
        fillRect(QRectF(std::floor(x), top, 1, frame.bottom() + 3 - top), colors.border);
        const double width = fontMetrics().horizontalAdvance(qt(tick.label)) + 1;
        const double left = std::max(0.0, std::min(x - width / 2, device()->width() - width));
        write({left, frame.bottom() + 3, width, line}, Qt::AlignHCenter, qt(tick.label),
              colors.muted);
    }
    const double margin = yTitle.isEmpty() ? 0 : line + 2;
    for (const Tick& tick : pane.y.ticks) {
        const double y = pane.pixelY(tick.position);
        if (pane.y.grid)
            fillRect(QRectF(frame.left(), std::floor(y), frame.width(), 1), colors.border);
        write({margin, y - line / 2, frame.left() - 5 - margin, line}, Qt::AlignRight,
              qt(tick.label), colors.muted);
    }
    write({frame.left(), frame.bottom() + 3 + line, frame.width(), line}, Qt::AlignHCenter, xTitle,
          ink);
    save();
    translate(2, frame.bottom());
    rotate(-90);
    write({0, 0, frame.height(), line}, Qt::AlignHCenter, yTitle, ink);
    restore();
}

void ChartWidget::setDimmed(bool dimmed)
{
    if (std::exchange(dimmed_, dimmed) != dimmed)
        update();
}

bool ChartWidget::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const QString tip = tipAt(help->pos());
        QToolTip::showText(help->globalPos(), tip.isEmpty() ? toolTip() : plainToolTip(tip), this);
        return true;
    }
    return QWidget::event(event);
}

void ChartWidget::paintEvent(QPaintEvent*)
{
    ChartPainter painter(this);
    painter.setOpacity(dimmed_ || !isEnabled() ? 0.4 : 1);
    paint(painter);
}

} // namespace kernelpad::ui
