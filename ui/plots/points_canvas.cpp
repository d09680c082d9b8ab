#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/plots/points_canvas.h>
#include <kernelpad/ui/theme/widgets.h>

namespace kernelpad::ui {

PointsCanvas::PointsCanvas() : PlotCanvas(tr("One array against another")) {}

std::vector<LegendEntry> PointsCanvas::seriesLegend() const
{
    return {{scene().item->against->yName, colors().series[0]}};
}

std::vector<Pane> PointsCanvas::arrange(const QRect& area)
{
    const QFontMetrics metrics(labelFont());
    const int height = std::max(area.height() - 2 * metrics.height() - 10, 10);
    const Interval down = cloud().ySpan.part(zoom().y);
    const Ruler y{down, cloud().yScale.ticks({down.high, down.low}, std::max(height / 32, 3))};
    const QRect rect(area.left() + y.labelWidth(metrics), area.top(),
                     std::max(area.width() - y.labelWidth(metrics), 10), height);
    Ruler x = valueRuler(cloud().xScale, cloud().xSpan.part(zoom().x), rect.width(), metrics);
    x.title = shortened(scene().item->against->xName, metrics, rect.width());
    return {{rect, x, y}};
}

void PointsCanvas::addData()
{
    constexpr std::size_t mostDots = 2'000;
    const QColor color = colors().series[0];
    if (cloud().points.size() > mostDots)
        return addPicture(0, panes().front().rect, crowdPicture(color));
    QPolygonF points;
    for (const Cloud::Point& point : cloud().points)
        points << QPointF(point.x, point.y);
    // Under a zoom the points out of view are missing, and a line would jump over them.
    if (cloud().rises && cloud().zoom == Zoom{} && !scene().total(allRoles).hasNonFinite())
        addLine(0, points, tint(color, 0.6));
    addDots(0, points, points.size() > 200 ? 3 : 5.2, Qt::NoPen, color);
}

QImage PointsCanvas::crowdPicture(const QColor& color) const
{
    const Pane& pane = panes().front();
    QImage picture(pane.rect.size() * resolution(), QImage::Format_ARGB32);
    picture.fill(Qt::transparent);
    const auto most =
        static_cast<double>(std::ranges::max(cloud().points, {}, &Cloud::Point::count).count);
    const int side = qCeil(std::max(picture.width() / 400.0, 2 * resolution()));
    for (const Cloud::Point& point : cloud().points) {
        const double share = std::log(static_cast<double>(point.count) + 1) / std::log(most + 1);
        const QRgb ink = tint(color, 0.25 + 0.75 * share).rgba();
        const QPointF at = (pane.pixelOf({point.x, point.y}) - pane.rect.topLeft()) * resolution();
        const QRect spot =
            QRect(at.toPoint() - QPoint(side / 2, side / 2), QSize(side, side)) & picture.rect();
        for (int y = spot.top(); y <= spot.bottom(); ++y)
            for (int x = spot.left(); x <= spot.right(); ++x) {
                QRgb& pixel = reinterpret_cast<QRgb*>(picture.scanLine(y))[x];
                pixel = std::max(pixel, ink);
            }
    }
    return picture;
}

std::optional<PlotCanvas::Readout> PointsCanvas::readoutAt(std::size_t, const QPointF& pixel) const
{
    const auto distance = [&](const Cloud::Point& point) {
        return (panes().front().pixelOf({point.x, point.y}) - pixel).manhattanLength();
    };
    const auto nearest = std::ranges::min_element(cloud().points, {}, distance);
    if (nearest == cloud().points.end() || distance(*nearest) > 40)
        return std::nullopt;
    return readoutOf({.column = nearest->index});
}

std::optional<PlotCanvas::Readout> PointsCanvas::readoutOf(const Cell& cell) const
{
    const PlotItem& item = *scene().item;
    const QPointF spot = panes().front().pixelOf(
        {cloud().xScale.position(cloud().across.at(0, cell.column)),
         cloud().yScale.position(scene().traces.front().plane.at(0, cell.column))});
    if (!QRectF(panes().front().rect).contains(spot))
        return std::nullopt;
    return Readout{tr("element %1\nx %2\ny %3")
                       .arg(cell.column)
                       .arg(qt(formatElement(item.against->values, cell.column)),
                            valueText(item, Role::After, cell.column)),
                   {{spot, QSizeF(0, 0)}},
                   cell};
}

QSizeF PointsCanvas::zoomSize(double factor, bool vertical) const
{
    constexpr double finest = 1e-6;
    return {std::max(zoom().x.size() / (vertical ? 1 : factor), finest),
            std::max(zoom().y.size() / factor, finest)};
}

} // namespace kernelpad::ui
