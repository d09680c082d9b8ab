#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/text_table.h>

#include <QPainter>

namespace kernelpad::ui {

TextTable::TextTable(const QString& name, const QStringList& headers, int stretched,
                     int firstFigure)
    : firstFigure_(firstFigure)
{
    setAccessibleName(name);
    setHeaderLabels(headers);
    showAsTable(this, stretched);
    setUniformRowHeights(true);
    setProperty("role", "rows");
    for (int column = firstFigure; column < columnCount(); ++column)
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
}

QTreeWidgetItem* TextTable::addRow(const QStringList& cells, const QString& toolTip)
{
    auto* item = new QTreeWidgetItem(this, cells);
    for (int column = 0; column < columnCount(); ++column) {
        item->setToolTip(column, plainToolTip(toolTip));
        item->setSizeHint(column, {fontMetrics().horizontalAdvance(cells.value(column)) + 18 +
                                       (column == 0 ? 18 : 0),
                                   fontMetrics().height() + 8});
        if (column >= firstFigure_)
            item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    return item;
}

void TextTable::paintEvent(QPaintEvent* event)
{
    QTreeWidget::paintEvent(event);
    if (topLevelItemCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(colorsOf(palette()).muted);
    painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     emptyText_);
}

} // namespace kernelpad::ui
