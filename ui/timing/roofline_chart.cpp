#include <kernelpad/model/units.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/roofline_chart.h>

#include <QLocale>

#include <cmath>

namespace kernelpad::ui {
namespace {

std::string powerName(double power)
{
    const int decimals = std::max(0, -qRound(std::log10(power)));
    return QLocale(QLocale::English).toString(power, 'f', decimals).toStdString();
}

QPointF placeOf(const Pane& pane, double intensity, double flopsPerSecond)
{
    return {pane.pixelX(std::log10(intensity)), pane.pixelY(std::log10(flopsPerSecond / 1e9))};
}

} // namespace

RooflineChart::RooflineChart()
{
    setAccessibleName(tr("Roofline"));
    setToolTip(
        tr("No kernel can be above the roof. Under its slope a kernel waits for memory, and\n"
           "gains from using each byte more often; under its flat part, for arithmetic."));
    setMinimumHeight(170);
}

void RooflineChart::present(const Roofs& roofs, std::vector<RooflinePoint> steps,
                            std::vector<RooflinePoint> others, const QString& otherName)
{
    roofs_ = roofs;
    steps_ = std::move(steps);
    others_ = std::move(others);
    otherName_ = otherName;
    cacheBandwidth_ = 0;
    showsDouble_ = false;
    for (std::vector<RooflinePoint>* points : {&steps_, &others_}) {
        std::erase_if(*points, [](const RooflinePoint& point) {
            return point.intensity <= 0 || point.flopsPerSecond <= 0;
        });
        for (const RooflinePoint& point : *points) {
            showsDouble_ |= point.usesDouble && roofs.fp64 > 0;
            if (point.bandwidth > roofs.bandwidth)
                cacheBandwidth_ = std::max(cacheBandwidth_, point.bandwidth);
        }
    }
    update();
}

Pane RooflineChart::arrange() const
{
    const double ridge = std::log10(roofs_.fp32 / roofs_.bandwidth);
    double left = std::min(ridge - 1.5, -1.1);
    double right = ridge + 1.4;
    double top = std::log10(roofs_.fp32 / 1e9);
    double bottom = left + std::log10(roofs_.bandwidth / 1e9) - 0.2;
    for (const std::vector<RooflinePoint>* points : {&steps_, &others_})
        for (const RooflinePoint& point : *points) {
            left = std::min(left, std::log10(point.intensity) - 0.3);
            right = std::max(right, std::log10(point.intensity) + 0.5);
            bottom = std::min(bottom, std::log10(point.flopsPerSecond / 1e9) - 0.4);
            top = std::max(top, std::log10(point.flopsPerSecond / 1e9));
        }
    top += (top - bottom) * 0.14;
    const int line = fontMetrics().height();
    Pane pane{rect().adjusted(0, line / 2, -2, -2 * line - 4)};
    pane.y = decadeRuler({top, bottom}, pane.rect.height() / line, powerName);
    pane.rect.setLeft(pane.y.labelWidth(fontMetrics()) + line + 4);
    pane.x = decadeRuler({left, right}, pane.rect.width() / 60, powerName);
    return pane;
}

void RooflineChart::paintRoofs(ChartPainter& painter, const Pane& pane) const
{
    const auto draw = [&](const QLineF& line, bool isMain, const QString& label, int alignment) {
        painter.save();
        painter.setPen(isMain ? QPen(painter.ink, 2, Qt::SolidLine, Qt::RoundCap)
                              : QPen(painter.colors.muted, 1.2, Qt::DashLine));
        painter.drawLine(line);
        painter.translate(line.p1());
        painter.rotate(-line.angle());
        const double above = fontMetrics().height() + 2;
        // The main slope's label goes under it, as a cache's slope may lie just above.
        const bool isUnder = isMain && alignment == Qt::AlignHCenter && cacheBandwidth_ > 0;
        painter.drawText(QRectF(0, isUnder ? 2 : -above, line.length() - 4, above),
                         alignment | Qt::TextDontClip, label);
        painter.restore();
    };
    const auto slope = [&](double bandwidth, bool isMain, const QString& name) {
        const double start = std::max(std::pow(10.0, pane.x.range.low),
                                      std::pow(10.0, pane.y.range.high + 9) / bandwidth);
        draw({placeOf(pane, start, start * bandwidth),
              placeOf(pane, roofs_.fp32 / bandwidth, roofs_.fp32)},
             isMain, name + ' ' + qt(formatRate(bandwidth, "B/s")), Qt::AlignHCenter);
    };
    const auto flat = [&](double peak, double bandwidth, bool isMain, const QString& name) {
        draw({placeOf(pane, peak / bandwidth, peak),
              placeOf(pane, std::pow(10.0, pane.x.range.high), peak)},
             isMain, name.isEmpty() ? name : name + ' ' + qt(formatRate(peak, "FLOP/s")),
             Qt::AlignRight);
    };
    if (cacheBandwidth_ > 0) {
        slope(cacheBandwidth_, false, tr("cache"));
        flat(roofs_.fp32, cacheBandwidth_, false, {});
    }
    if (showsDouble_)
        flat(roofs_.fp64, roofs_.bandwidth, false, "FP64");
    slope(roofs_.bandwidth, true, tr("memory"));
    flat(roofs_.fp32, roofs_.bandwidth, true, "FP32");
}

void RooflineChart::paintPoints(ChartPainter& painter, const Pane& pane) const
{
    const Colors& colors = painter.colors;
    std::vector<QRectF> taken;
    const auto label = [&](const QPointF& spot, const QString& name) {
        const QString text = fontMetrics().elidedText(name, Qt::ElideRight, 140);
        QRectF box(spot + QPointF(9, -fontMetrics().height() / 2.0), fontMetrics().size(0, text));
        if (box.right() > width())
            box.moveRight(spot.x() - 9);
        while (
            std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
            box.translate(0, 2);
        taken.push_back(box);
        painter.drawText(box, Qt::TextDontClip, text);
    };
    for (const RooflinePoint& point : steps_) {
        const QPointF spot = placeOf(pane, point.intensity, point.flopsPerSecond);
        painter.setPen(colors.accent);
        painter.setBrush(colors.accent);
        painter.drawEllipse(spot, 4.5, 4.5);
        label(spot, qt(point.name));
    }
    for (const RooflinePoint& point : others_) {
        const QPointF spot = placeOf(pane, point.intensity, point.flopsPerSecond);
        painter.setPen(QPen(colors.muted, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(spot, 4.5, 4.5);
        label(spot, others_.size() == 1 ? otherName_ : otherName_ + ": " + qt(point.name));
    }
}

void RooflineChart::paint(ChartPainter& painter)
{
    if (roofs_.fp32 <= 0 || roofs_.bandwidth <= 0)
        return;
    const Pane pane = arrange();
    if (pane.rect.isEmpty())
        return;
    painter.paintAxes(pane, tr("operations per byte"), "GFLOP/s");
    paintRoofs(painter, pane);
    paintPoints(painter, pane);
}

} // namespace kernelpad::ui
