#include <kernelpad/ui/plots/pane.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <qcustomplot.h>

#include <functional>

namespace kernelpad::ui {
namespace {

Interval rising(const Interval& range)
{
    return {std::min(range.low, range.high), std::max(range.low, range.high)};
}

int widestLabel(const std::vector<Tick>& ticks, const QFontMetrics& metrics)
{
    int widest = 0;
    for (const Tick& tick : ticks)
        widest = std::max(widest, metrics.horizontalAdvance(qt(tick.label)));
    return widest;
}

std::vector<Tick> fittingTicks(const Interval& range, int pixels, const QFontMetrics& metrics,
                               const std::function<std::vector<Tick>(int most)>& ticksFor)
{
    for (int most = std::max(pixels / 45, 3);; --most) {
        std::vector<Tick> ticks = ticksFor(most);
        const double needed = (widestLabel(ticks, metrics) + 12) * range.size() / pixels;
        const auto collide = [needed](const Tick& left, const Tick& right) {
            return right.position - left.position < needed;
        };
        if (std::ranges::adjacent_find(ticks, collide) == ticks.end())
            return ticks;
        if (most == 2)
            return {ticks[ticks.size() / 2]};
    }
}

void applyRuler(QCPAxis& axis, const Ruler& ruler, const QFont& font, const QPalette& palette)
{
    const bool vertical = axis.orientation() == Qt::Vertical;
    const Interval& range = ruler.range;
    axis.setVisible(true);
    axis.setRange(std::min(range.low, range.high), std::max(range.low, range.high));
    axis.setRangeReversed(vertical && range.low < range.high);

    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const Tick& tick : ruler.ticks)
        ticker->addTick(tick.position, qt(tick.label));
    axis.setTicker(ticker);
    axis.setNumberFormat("g");
    axis.setSubTicks(false);
    // A tick to the left of a number would read as a minus sign.
    const bool onRight = axis.axisType() == QCPAxis::atRight;
    const bool ticks = ruler.labelled && !ruler.grid && !onRight;
    axis.setTickLength(0, ticks ? 3 : 0);
    axis.setTickLabels(ruler.labelled);
    axis.setTickLabelPadding(ruler.grid || onRight ? 5 : 3);
    axis.setTickLabelFont(font);

    const Colors colors = colorsOf(palette);
    axis.setLabel(ruler.title);
    axis.setLabelFont(font);
    axis.setLabelColor(palette.color(QPalette::Active, QPalette::Text));
    axis.setLabelPadding(2);
    axis.setTickLabelColor(colors.muted);
    axis.setTickPen(ticks ? QPen(colors.muted, 0) : QPen(Qt::NoPen));
    axis.setBasePen(ruler.grid && !vertical ? QPen(colors.border, 0) : QPen(Qt::NoPen));
    axis.grid()->setVisible(ruler.grid);
    axis.grid()->setPen(QPen(tint(colors.border, 0.6), 0));
    axis.grid()->setZeroLinePen(Qt::NoPen);
}

} // namespace

int Ruler::labelWidth(const QFontMetrics& metrics) const
{
    return std::max(widestLabel(ticks, metrics) + 7, 24) / 8 * 8 + 6;
}

Ruler indexRuler(const Interval& range, int pixels, const QFontMetrics& metrics)
{
    const auto ticksFor = [&](int most) { return wholeTicks(range, most); };
    return {range, fittingTicks(range, pixels, metrics, ticksFor)};
}

Ruler valueRuler(const ValueScale& scale, const Interval& range, int pixels,
                 const QFontMetrics& metrics)
{
    const auto ticksFor = [&](int most) { return scale.ticks(range, most); };
    return {range, fittingTicks(range, pixels, metrics, ticksFor)};
}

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

void applyPane(QCPAxisRect& axes, const Pane& pane, const QFont& font, const QPalette& palette)
{
    axes.axis(pane.labelsOnRight ? QCPAxis::atLeft : QCPAxis::atRight)->setVisible(false);
    applyRuler(*axes.axis(QCPAxis::atBottom), pane.x, font, palette);
    applyRuler(*axes.axis(pane.labelsOnRight ? QCPAxis::atRight : QCPAxis::atLeft), pane.y, font,
               palette);
    // QCustomPlot draws everything one pixel above its rectangle.
    axes.setOuterRect(pane.rect.translated(0, 1));
    axes.setMargins({});
    axes.update(QCPLayoutElement::upPreparation);
}

} // namespace kernelpad::ui
