#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/warp_diagram.h>

#include <QPainter>
#include <QPainterPath>

namespace kernelpad::ui {

WarpPattern::WarpPattern(const TraceModel& model, std::span<const Access> request)
{
    if (request.empty())
        return;
    const TracedArray& array = model.trace().arrays[request.front().array];
    banks = array.isLocal();
    const std::size_t unitBytes = banks ? hardware::bankBytes : hardware::segmentBytes;
    std::map<std::size_t, std::vector<Piece>> units;
    for (const Access& access : request) {
        if (access.outside())
            continue;
        const auto start = static_cast<std::size_t>(access.offsetIn(array));
        const std::size_t end = start + access.bytes;
        for (std::size_t unit = start / unitBytes; unit * unitBytes < end; ++unit) {
            const auto share = [&](std::size_t byte) {
                return static_cast<double>(
                           std::clamp(byte, unit * unitBytes, (unit + 1) * unitBytes) -
                           unit * unitBytes) /
                       static_cast<double>(unitBytes);
            };
            units[unit].push_back({.lane = model.range().rankOf(access.item) % hardware::warpSize,
                                   .from = share(start),
                                   .to = share(end),
                                   .isFirst = unit == start / unitBytes});
        }
    }
    std::array<std::size_t, hardware::banks> queues{};
    for (const auto& [unit, inUnit] : units) {
        const std::size_t slot = banks ? unit % hardware::banks : jumps.size();
        const std::size_t turn = banks ? queues.at(slot)++ : 0;
        turns = std::max(turns, turn + 1);
        if (!banks)
            jumps.push_back(slot > 0 && !units.contains(unit - 1));
        for (Piece piece : inUnit) {
            piece.slot = slot;
            piece.turn = turn;
            pieces.push_back(piece);
        }
    }
    slotCount = banks ? hardware::banks : jumps.size();
}

std::vector<QRectF> WarpPattern::paint(QPainter& painter, const QRectF& area,
                                       std::size_t leastSlots, const QColor& color,
                                       const QPalette& palette) const
{
    const double pitch = area.width() / static_cast<double>(std::max(slotCount, leastSlots));
    const double rise =
        area.height() / static_cast<double>(banks ? std::max<std::size_t>(turns, 2) : 1);
    const auto slotRect = [&](std::size_t slot) {
        const double gap = std::min(pitch / 4, !banks && jumps[slot] ? 8.0 : 1.5);
        const double left = area.left() + static_cast<double>(slot) * pitch;
        return QRectF(left + gap, area.top(), pitch - gap, area.height());
    };
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t slot = 0; slot < slotCount; ++slot)
        painter.fillRect(slotRect(slot),
                         tint(banks ? colorsOf(palette).muted : color, banks ? 0.16 : 0.25));
    std::vector<QRectF> places;
    for (const Piece& piece : pieces) {
        const QRectF slot = slotRect(piece.slot);
        places.emplace_back(slot.left() + piece.from * slot.width(),
                            slot.top() + static_cast<double>(piece.turn) * rise,
                            (piece.to - piece.from) * slot.width(), rise);
        QRectF used = places.back();
        used.setWidth(std::max(1.0, used.width() - (used.width() > 3 && !banks ? 0.6 : 0)));
        used.setHeight(rise - (banks && rise > 3 ? 1 : 0));
        painter.fillRect(used, color);
    }
    return places;
}

WarpDiagram::WarpDiagram()
{
    setAccessibleName(tr("Pattern of one warp"));
    setMinimumHeight(84);
}

void WarpDiagram::display(WarpPattern pattern, const QString& description, unsigned touches)
{
    pattern_ = std::move(pattern);
    touches_ = touches;
    setAccessibleDescription(description);
    update();
}

void WarpDiagram::paintEvent(QPaintEvent*)
{
    if (pattern_.pieces.empty())
        return;
    QPainter painter(this);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.84);
    painter.setFont(small);
    const QString lanesName = tr("work-\nitems");
    const QString slotsName =
        pattern_.banks ? tr("%1\nbanks").arg(hardware::banks)
                       : qt(formatCount(pattern_.slotCount, "segment")).replace(' ', '\n');
    const double gutter = painter.fontMetrics().horizontalAdvance(tr("segments")) + 6;
    const QRectF room = QRectF(rect()).adjusted(gutter, 8, 0, -6);
    const double depth = pattern_.turns > 2 ? room.height() * 0.55 : 22;
    const QRectF memory(room.left(), room.bottom() - depth, room.width(), depth);
    painter.setPen(colorsOf(palette()).muted);
    painter.drawText(QRectF(0, 0, gutter - 5, 30), Qt::AlignRight, lanesName);
    painter.drawText(QRectF(0, memory.top() - 2, gutter - 5, 30), Qt::AlignRight, slotsName);

    const QColor color = touchColor(touches_, palette());
    const std::vector<QRectF> places = pattern_.paint(painter, memory, 8, color, palette());
    const double pitch = room.width() / hardware::warpSize;
    const auto laneRect = [&](std::size_t lane) {
        return QRectF(room.left() + static_cast<double>(lane) * pitch + 1.5, room.top(),
                      std::min(pitch - 1.5, 12.0), std::min(pitch - 1.5, 12.0));
    };
    std::array<unsigned, hardware::warpSize> lanes{};
    painter.setPen(QPen(tint(color, 0.65), 1));
    for (std::size_t i = 0; i < places.size(); ++i) {
        const WarpPattern::Piece& piece = pattern_.pieces[i];
        if (!piece.isFirst)
            continue;
        lanes.at(piece.lane) = touches_;
        const QPointF from(laneRect(piece.lane).center().x(), laneRect(piece.lane).bottom() + 1);
        const QPointF to(places[i].center().x(), memory.top() - 1);
        const double middle = (from.y() + to.y()) / 2;
        QPainterPath path(from);
        path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
        painter.drawPath(path);
    }
    for (std::size_t lane = 0; lane < lanes.size(); ++lane)
        paintTouch(painter, laneRect(lane), touch::chosen | lanes.at(lane), palette());
}

} // namespace kernelpad::ui
