#include <kernelpad/ui/devices/two_line_delegate.h>

#include <kernelpad/ui/theme/colors.h>

#include <QPainter>
#include <QTreeView>

namespace kernelpad::ui {
namespace {

constexpr int margin = 6;
constexpr int iconSide = 18;

void drawLine(QPainter& painter, const QRect& rect, const QString& text, const QColor& color)
{
    painter.setPen(color);
    painter.drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
}

/// Draws at the right end of `line`, and takes that room from it.
void drawBadge(QPainter& painter, QRect& line, const QString& text, const QColor& color,
               const QColor& ink)
{
    QRect pill = line;
    pill.setLeft(line.right() - painter.fontMetrics().horizontalAdvance(text) - 2 * margin);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(pill, pill.height() / 2.0, pill.height() / 2.0);
    painter.setPen(ink);
    painter.drawText(pill, Qt::AlignCenter, text);
    line.setRight(pill.left() - margin);
}

} // namespace

void TwoLineDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const
{
    const Colors colors = colorsOf(option.palette);
    QStyleOptionViewItem item = option;
    initStyleOption(&item, index);
    if (index.data(MarkedRole).toBool())
        painter->fillRect(option.rect.adjusted(0, 0, 0, -1), tint(colors.warning, 0.08));
    if (index.column() > 0) {
        item.features |= QStyleOptionViewItem::WrapText;
        option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &item, painter, option.widget);
        return;
    }

    const QString text = std::exchange(item.text, {});
    const QIcon symbol = std::exchange(item.icon, {});
    option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &item, painter, option.widget);

    painter->save();
    QRect area = option.rect.adjusted(margin / 2, 0, -margin, 0);
    if (!symbol.isNull()) {
        symbol.paint(painter, area.left(), area.center().y() - iconSide / 2, iconSide, iconSide);
        area.setLeft(area.left() + iconSide + margin + 2);
    }
    const QString detail = index.data(DetailRole).toString();
    const int height = option.fontMetrics.height() + 1;
    const int top = area.top() + (area.height() - (detail.isEmpty() ? 1 : 2) * height) / 2;
    QRect line(area.left(), top, area.width(), height);

    QFont font = option.font;
    font.setPointSizeF(font.pointSizeF() * 0.92);
    painter->setFont(font);
    drawLine(*painter, line.translated(0, height), detail,
             index.data(AlertRole).toBool() ? colors.warning : colors.muted);
    if (const QString badge = index.data(BadgeRole).toString(); !badge.isEmpty()) {
        if (index.data(MarkedRole).toBool())
            drawBadge(*painter, line, badge, tint(colors.warning, 0.16), colors.warning);
        else
            drawBadge(*painter, line, badge, colors.accent, option.palette.color(QPalette::Base));
    }

    font = option.font;
    font.setBold(index.data(HeadingRole).toBool());
    painter->setFont(font);
    drawLine(*painter, line, text, option.palette.color(QPalette::Text));
    painter->restore();
}

QSize TwoLineDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const int line = option.fontMetrics.height() + 1;
    if (!index.data(DetailRole).toString().isEmpty())
        return {0, 2 * line + 2 * margin - 2};
    return {0, line + (index.data(HeadingRole).toBool() ? 2 * margin : margin)};
}

QTreeView* makeTwoLineView(QAbstractItemModel* model, const QString& accessibleName)
{
    auto* view = new QTreeView;
    view->setModel(model);
    view->setItemDelegate(new TwoLineDelegate(view));
    view->setAccessibleName(accessibleName);
    view->setFrameShape(QFrame::NoFrame);
    view->setEditTriggers(QAbstractItemView::NoEditTriggers);
    view->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->setAllColumnsShowFocus(true);
    view->setIndentation(16);
    return view;
}

} // namespace kernelpad::ui
