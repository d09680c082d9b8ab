#include <kernelpad/model/units.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/roofline_chart.h>

#include <QPainter>
#include <QtMath>

namespace kernelpad::ui {
namespace {

QString decade(int exponent)
{
    return QLocale(QLocale::English)
        .toString(std::pow(10.0, exponent), 'f', std::max(0, -exponent));
}

} // namespace

/// The plot's place, and the decades of FLOP per byte and of GFLOP/s at its edges.
struct RooflineChart::Frame {
    QRectF area;
    double left = 0;
    double right = 0;
    double bottom = 0;
    double top = 0;

    QPointF at(double intensity, double flopsPerSecond) const
    {
        return {area.left() + area.width() * (std::log10(intensity) - left) / (right - left),
                area.bottom() -
                    area.height() * (std::log10(flopsPerSecond / 1e9) - bottom) / (top - bottom)};
    }
};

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
        std::erase_if(*points, [](const RooflinePoint& point) { return point.intensity <= 0; });
        for (const RooflinePoint& point : *points) {
            showsDouble_ |= point.usesDouble && roofs.fp64 > 0;
            if (point.bandwidth > roofs.bandwidth)
                cacheBandwidth_ = std::max(cacheBandwidth_, point.bandwidth);
        }
    }
    update();
}

RooflineChart::Frame RooflineChart::frame() const
{
    const double ridge = std::log10(roofs_.fp32 / roofs_.bandwidth);
    Frame result{.left = std::min(ridge - 1.5, -1.1),
                 .right = ridge + 1.4,
                 .top = std::log10(roofs_.fp32 / 1e9)};
    result.bottom = result.left + std::log10(roofs_.bandwidth / 1e9) - 0.2;
    for (const std::vector<RooflinePoint>* points : {&steps_, &others_})
        for (const RooflinePoint& point : *points) {
            result.left = std::min(result.left, std::log10(point.intensity) - 0.3);
            result.right = std::max(result.right, std::log10(point.intensity) + 0.5);
            result.bottom = std::min(result.bottom, std::log10(point.flopsPerSecond / 1e9) - 0.4);
            result.top = std::max(result.top, std::log10(point.flopsPerSecond / 1e9));
        }
    result.top += (result.top - result.bottom) * 0.14;
    const int line = fontMetrics().height();
    const int labels = std::max(fontMetrics().horizontalAdvance(decade(qFloor(result.top))),
                                fontMetrics().horizontalAdvance(decade(qCeil(result.bottom))));
    result.area = QRectF(rect()).adjusted(labels + line + 10, 2, -2, -2 * line - 4);
    return result;
}

void RooflineChart::paintAxes(QPainter& painter, const Frame& frame) const
{
    const Colors colors = colorsOf(palette());
    const QRectF& area = frame.area;
    const int line = fontMetrics().height();
    const auto rule = [&](const QLineF& across, const QRectF& box, int alignment, int exponent) {
        painter.setPen(colors.border);
        painter.drawLine(across);
        painter.setPen(colors.muted);
        painter.drawText(box, alignment, decade(exponent));
    };
    for (int i = qCeil(frame.left); i < frame.right;
         i += qCeil(60 * (frame.right - frame.left) / area.width())) {
        const double x = frame.at(std::pow(10.0, i), 1).x();
        rule({x, area.top(), x, area.bottom()}, {x - 60, area.bottom() + 2, 120, 1.0 * line},
             Qt::AlignCenter, i);
    }
    for (int i = qCeil(frame.bottom); i < frame.top;
         i += qCeil(line * (frame.top - frame.bottom) / area.height())) {
        const double y = frame.at(1, std::pow(10.0, i + 9)).y();
        rule({area.left(), y, area.right(), y}, {0, y - line / 2.0, area.left() - 5, 1.0 * line},
             Qt::AlignRight, i);
    }
    painter.drawText(QRectF(area.left(), height() - line, area.width(), line), Qt::AlignCenter,
                     tr("operations per byte"));
    painter.save();
    painter.translate(0, area.bottom());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, area.height(), line), Qt::AlignCenter, "GFLOP/s");
    painter.restore();
}

void RooflineChart::paintRoofs(QPainter& painter, const Frame& frame) const
{
    const QColor text = palette().color(QPalette::Active, QPalette::Text);
    const QColor muted = colorsOf(palette()).muted;
    const auto draw = [&](const QLineF& line, bool isMain, const QString& label, int alignment) {
        painter.save();
        painter.setPen(isMain ? QPen(text, 2, Qt::SolidLine, Qt::RoundCap)
                              : QPen(muted, 1.2, Qt::DashLine));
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
        const double start =
            std::max(std::pow(10.0, frame.left), std::pow(10.0, frame.bottom + 9) / bandwidth);
        draw({frame.at(start, start * bandwidth), frame.at(roofs_.fp32 / bandwidth, roofs_.fp32)},
             isMain, name + ' ' + qt(formatRate(bandwidth, "B/s")), Qt::AlignHCenter);
    };
    const auto flat = [&](double peak, double bandwidth, bool isMain, const QString& name) {
        draw({frame.at(peak / bandwidth, peak), frame.at(std::pow(10.0, frame.right), peak)},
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

void RooflineChart::paintPoints(QPainter& painter, const Frame& frame) const
{
    const Colors colors = colorsOf(palette());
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
        const QPointF spot = frame.at(point.intensity, point.flopsPerSecond);
        painter.setPen(colors.accent);
        painter.setBrush(colors.accent);
        painter.drawEllipse(spot, 4.5, 4.5);
        label(spot, qt(point.name));
    }
    for (const RooflinePoint& point : others_) {
        const QPointF spot = frame.at(point.intensity, point.flopsPerSecond);
        painter.setPen(QPen(colors.muted, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(spot, 4.5, 4.5);
        label(spot, others_.size() == 1 ? otherName_ : otherName_ + ": " + qt(point.name));
    }
}

void RooflineChart::paintEvent(QPaintEvent* /*event*/)
{
    if (roofs_.fp32 <= 0 || roofs_.bandwidth <= 0)
        return;
    const Frame plot = frame();
    if (plot.area.isEmpty())
        return;
    QPainter painter(this);
    painter.setOpacity(isEnabled() ? 1 : 0.4);
    paintAxes(painter, plot);
    painter.setRenderHint(QPainter::Antialiasing);
    paintRoofs(painter, plot);
    paintPoints(painter, plot);
}

} // namespace kernelpad::ui
