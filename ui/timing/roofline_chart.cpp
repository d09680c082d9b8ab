#include <kernelpad/model/basics/units.h>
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

QPointF placeOf(double intensity, double flopsPerSecond)
{
    return {std::log10(intensity), std::log10(flopsPerSecond / 1e9)};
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
    redraw();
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
    Pane pane{rect().adjusted(0, line / 2, -2, -2 * line - 9)};
    pane.y = decadeRuler({top, bottom}, pane.rect.height() / line, powerName);
    pane.rect.setLeft(pane.y.labelWidth(fontMetrics()) + line + 4);
    pane.x = decadeRuler({left, right}, pane.rect.width() / 60, powerName);
    pane.x.title = tr("operations per byte");
    pane.y.title = "GFLOP/s";
    return pane;
}

void RooflineChart::addRoofs(const Pane& pane)
{
    const auto draw = [&](const QLineF& roof, bool isMain, const QString& label,
                          Qt::Alignment side) {
        const QPen pen = isMain ? QPen(ink(), 2, Qt::SolidLine, Qt::RoundCap)
                                : QPen(colors().muted, 1.2, Qt::DashLine);
        addLine(0, {roof.p1(), roof.p2()}, pen);
        const QLineF line(pane.pixelOf(roof.p1()), pane.pixelOf(roof.p2()));
        // The main slope's label goes under it, as a cache's slope may lie just above.
        const bool isUnder = isMain && side == Qt::AlignHCenter && cacheBandwidth_ > 0;
        const QPointF anchor = side == Qt::AlignHCenter ? line.center() : line.p2();
        QCPItemText& text = addText({anchor, anchor}, side, label, pen.color());
        text.setPositionAlignment(side | (isUnder ? Qt::AlignTop : Qt::AlignBottom));
        text.setPadding({4, 2, 4, 2});
        text.setRotation(-line.angle());
    };
    const auto slope = [&](double bandwidth, bool isMain, const QString& name) {
        const double start = std::max(std::pow(10.0, pane.x.range.low),
                                      std::pow(10.0, pane.y.range.high + 9) / bandwidth);
        draw({placeOf(start, start * bandwidth), placeOf(roofs_.fp32 / bandwidth, roofs_.fp32)},
             isMain, name + ' ' + qt(formatRate(bandwidth, "B/s")), Qt::AlignHCenter);
    };
    const auto flat = [&](double peak, double bandwidth, bool isMain, const QString& name) {
        draw({placeOf(peak / bandwidth, peak), placeOf(std::pow(10.0, pane.x.range.high), peak)},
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

void RooflineChart::addSteps(const Pane& pane)
{
    std::vector<QRectF> taken;
    const auto add = [&](const RooflinePoint& point, const QString& name, const QColor& color,
                         const QBrush& fill) {
        const QPointF place = placeOf(point.intensity, point.flopsPerSecond);
        addDots(0, {place}, 9, QPen(color, 1.5), fill);
        const QPointF spot = pane.pixelOf(place);
        const QString text = fontMetrics().elidedText(name, Qt::ElideRight, 140);
        QRectF box(spot + QPointF(9, -fontMetrics().height() / 2.0), fontMetrics().size(0, text));
        if (box.right() > width())
            box.moveRight(spot.x() - 9);
        while (
            std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
            box.translate(0, 2);
        taken.push_back(box);
        addText(box, Qt::AlignLeft, text, color);
    };
    for (const RooflinePoint& point : steps_)
        add(point, qt(point.name), colors().accent, colors().accent);
    for (const RooflinePoint& point : others_)
        add(point, others_.size() == 1 ? otherName_ : otherName_ + ": " + qt(point.name),
            colors().muted, Qt::NoBrush);
}

void RooflineChart::compose()
{
    if (roofs_.fp32 <= 0 || roofs_.bandwidth <= 0)
        return;
    if (const Pane pane = arrange(); !pane.rect.isEmpty()) {
        addPane(pane);
        addRoofs(pane);
        addSteps(pane);
    }
}

} // namespace kernelpad::ui
