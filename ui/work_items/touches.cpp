#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/work_items/touches.h>

#include <QPainter>

namespace kernelpad::ui {

QColor touchColor(unsigned touches, const QPalette& palette)
{
    const Colors colors = colorsOf(palette);
    if (touches & touch::fault)
        return colors.error;
    if (touches & touch::chosen)
        return palette.color(QPalette::Text);
    return colors.series.at(touches & touch::atomic ? 3 : touches & touch::write ? 1 : 0);
}

void paintTouch(QPainter& painter, const QRectF& cell, unsigned touches, const QPalette& palette)
{
    const double side = std::min(cell.width(), cell.height());
    const auto inset = [&](double share) {
        const double margin = side * share;
        return cell.adjusted(margin, margin, -margin, -margin);
    };
    const auto fillWith = [&](unsigned one) { painter.setBrush(touchColor(one, palette)); };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    if (touches & touch::fault)
        painter.fillRect(cell, tint(colorsOf(palette).error, 0.22));
    if (touches & touch::chosen) {
        const QColor ink = touchColor(touch::chosen, palette);
        painter.setBrush(tint(ink, touches & touch::any ? 0.85 : 0.25));
        painter.drawRoundedRect(cell, side / 4, side / 4);
    } else if (!(touches & touch::outside)) {
        if (touches & touch::write) {
            fillWith(touch::write);
            painter.drawRoundedRect(cell, side / 10, side / 10);
        }
        if (touches & touch::atomic) {
            const QPointF centre = cell.center();
            fillWith(touch::atomic);
            painter.drawPolygon(QPolygonF({{centre.x(), cell.top() - 0.5},
                                           {cell.right() + 0.5, centre.y()},
                                           {centre.x(), cell.bottom() + 0.5},
                                           {cell.left() - 0.5, centre.y()}}));
        }
        if (touches & touch::read) {
            fillWith(touch::read);
            painter.drawEllipse(inset(touches & (touch::write | touch::atomic) ? 0.22 : 0));
        }
    }
    if (touches & touch::race) {
        fillWith(touch::race);
        const double leg = std::clamp(side * 0.62, std::min(side, 4.0), 12.0);
        painter.drawPolygon(QPolygonF({cell.topRight(), cell.topRight() - QPointF(leg, 0),
                                       cell.topRight() + QPointF(0, leg)}));
    }
    if (touches & touch::outside) {
        const QRectF cross = inset(0.2);
        painter.setPen(QPen(touchColor(touch::outside, palette), std::max(1.2, side / 7),
                            Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(cross.topLeft(), cross.bottomRight());
        painter.drawLine(cross.topRight(), cross.bottomLeft());
    }
    painter.restore();
}

QPixmap touchPixmap(unsigned touches, const QPalette& palette, double pixelRatio,
                    const QSizeF& size, double gap)
{
    QPixmap pixmap((size * pixelRatio).toSize());
    pixmap.setDevicePixelRatio(pixelRatio);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paintTouch(painter, {{}, size - QSizeF(gap, gap)}, touches, palette);
    return pixmap;
}

} // namespace kernelpad::ui
