#include <kernelpad/ui/plots/marks.h>
#include <kernelpad/ui/plots/plot_choice.h>
#include <kernelpad/ui/theme/colors.h>

#include <QFontMetrics>
#include <QObject>
#include <QPainter>

namespace kernelpad::ui {

bool hasMark(const Extent& extent, Mark mark)
{
    return (mark == Mark::NaN && extent.nan) ||
           (mark == Mark::PlusInfinity && extent.plusInfinity) ||
           (mark == Mark::MinusInfinity && extent.minusInfinity) ||
           (mark == Mark::Unwritten && extent.unwritten);
}

void paintMark(QPainter& painter, Mark mark, const QPointF& centre, const QPalette& palette)
{
    const Colors colors = colorsOf(palette);
    const QColor base = palette.color(QPalette::Base);
    const auto at = [&centre](double x, double y) { return centre + QPointF(x, y); };
    painter.setRenderHint(QPainter::Antialiasing);
    // Each has an edge in a second colour, so that it shows on any colour of a map.
    if (mark == Mark::Failed) {
        const QList<QLineF> cross{{at(-3, -3), at(3, 3)}, {at(-3, 3), at(3, -3)}};
        painter.setPen(QPen(base, 3.6));
        painter.drawLines(cross);
        painter.setPen(QPen(colors.error, 1.7));
        painter.drawLines(cross);
    } else if (mark == Mark::Unwritten) {
        painter.setPen(QPen(colors.muted, 1.5));
        painter.setBrush(base);
        painter.drawEllipse(centre, 3, 3);
    } else if (mark == Mark::NaN) {
        painter.setPen(QPen(colors.warning, 1.5));
        painter.setBrush(base);
        painter.drawConvexPolygon(QPolygonF({at(0, -4), at(4, 0), at(0, 4), at(-4, 0)}));
    } else {
        const double tip = mark == Mark::PlusInfinity ? -5 : 5;
        painter.setPen(QPen(base, 1));
        painter.setBrush(colors.warning);
        painter.drawConvexPolygon(QPolygonF({at(0, tip), at(5.5, -tip), at(-5.5, -tip)}));
    }
}

Marks::Marks(const QRect& area, int spacing)
    : area_(area), spacing_(spacing), across_(area.width() / spacing + 1),
      taken_(static_cast<std::size_t>(across_) * (area.height() / spacing + 1))
{
}

void Marks::add(Mark mark, const QPointF& point)
{
    if (!QRectF(area_).contains(point))
        return;
    const int column = static_cast<int>(point.x() - area_.left()) / spacing_;
    const int row = static_cast<int>(point.y() - area_.top()) / spacing_;
    std::uint8_t& kinds = taken_[row * across_ + column];
    const auto kind = static_cast<std::uint8_t>(1U << static_cast<unsigned>(mark));
    if ((kinds & kind) == 0)
        marks_.emplace_back(mark, point);
    kinds |= kind;
}

void Marks::paint(QPainter& painter, const QPalette& palette) const
{
    const int down = static_cast<int>(taken_.size()) / across_;
    for (const auto& [mark, point] : marks_) {
        const int kind = static_cast<int>(mark);
        const int column = static_cast<int>(point.x() - area_.left()) / spacing_;
        const int row = static_cast<int>(point.y() - area_.top()) / spacing_;
        // The last row and column are only slivers, and go by those beside them.
        const auto isFull = [&](int x, int y) {
            x = std::clamp(x, 0, across_ - 2);
            y = std::clamp(y, 0, down - 2);
            return (taken_[y * across_ + x] & (1U << static_cast<unsigned>(kind))) != 0;
        };
        // Within a crowd each kind keeps to a lattice of its own, as they would hide each other.
        if (down < 8 || across_ < 8 || !isFull(column - 1, row) || !isFull(column + 1, row) ||
            !isFull(column, row - 1) || !isFull(column, row + 1))
            paintMark(painter, mark, point, palette);
        else if (column % 2 == kind % 2 && row % 2 == kind / 2 && column < across_ - 1 &&
                 row < down - 1)
            paintMark(painter, mark, area_.topLeft() + QPointF(column + 0.5, row + 0.5) * spacing_,
                      palette);
    }
}

QColor roleColor(const Scene& scene, Role role, const QPalette& palette)
{
    const Colors colors = colorsOf(palette);
    if (role == Role::Difference)
        return colors.series[2];
    return colors.series[role == Role::Before && isComparable(*scene.item) ? 1 : 0];
}

std::vector<LegendEntry> markLegend(const Scene& scene)
{
    const std::array names{QStringLiteral("NaN"), QStringLiteral("+∞"), QStringLiteral("−∞"),
                           QObject::tr("unwritten")};
    const Extent values = scene.total(allRoles);
    std::vector<LegendEntry> entries;
    for (const Mark mark : nonFiniteMarks)
        if (hasMark(values, mark))
            entries.push_back({names.at(static_cast<std::size_t>(mark)), {}, mark});
    if (scene.item->failed)
        entries.push_back({QObject::tr("fails"), {}, Mark::Failed});
    return entries;
}

QRect layOutLegend(const std::vector<LegendEntry>& entries, const QRect& area, const QFont& font,
                   const QPalette& palette, QPainter* painter)
{
    const QFontMetrics metrics(font);
    const int lineHeight = metrics.height() + 3;
    QPoint next = area.topLeft();
    for (const LegendEntry& entry : entries) {
        const int symbol = entry.mark || entry.color.isValid() ? 15 : 0;
        const QString text = metrics.elidedText(entry.text, Qt::ElideRight, area.width() - symbol);
        const int width = symbol + metrics.horizontalAdvance(text);
        if (next.x() > area.left() && next.x() + width > area.right())
            next = {area.left(), next.y() + lineHeight};
        const QRect box(next, QSize(width + 12, lineHeight));
        next.rx() += box.width();
        if (!painter)
            continue;
        const QPointF centre(box.left() + 5, box.top() + lineHeight / 2.0);
        if (entry.mark) {
            if (entry.mark == Mark::Failed) // many failures are hatched, without a cross for each
                painter->fillRect(QRectF(centre - QPointF(6, 6), QSizeF(12, 12)),
                                  tint(colorsOf(palette).error, 0.45));
            paintMark(*painter, *entry.mark, centre, palette);
        } else if (entry.color.isValid()) {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(entry.color);
            painter->drawRoundedRect(QRectF(centre - QPointF(5, 5), QSizeF(10, 10)), 2, 2);
        }
        painter->setFont(font);
        painter->setPen(symbol > 0 ? palette.color(QPalette::Text) : colorsOf(palette).muted);
        painter->drawText(box.adjusted(symbol, 0, 0, 0), Qt::AlignVCenter, text);
    }
    return {next, QSize(area.right() - next.x(), entries.empty() ? 0 : lineHeight)};
}

} // namespace kernelpad::ui
