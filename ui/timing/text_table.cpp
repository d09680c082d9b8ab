#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/text_table.h>

#include <QHeaderView>

namespace kernelpad::ui {

TextTable::TextTable(const QString& name, const QStringList& headers, int stretched,
                     int firstFigure)
    : firstFigure_(firstFigure)
{
    setAccessibleName(name);
    setHeaderLabels(headers);
    setFrameShape(QFrame::NoFrame);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setProperty("role", "rows");
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(stretched, QHeaderView::Stretch);
    for (int column = firstFigure; column < columnCount(); ++column)
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
}

QTreeWidgetItem* TextTable::addRow(const QStringList& cells, const QString& toolTip)
{
    auto* item = new QTreeWidgetItem(this, cells);
    for (int column = 0; column < columnCount(); ++column) {
        item->setToolTip(column, toolTip.isEmpty() ? toolTip : plainToolTip(toolTip));
        item->setSizeHint(column, {fontMetrics().horizontalAdvance(cells.value(column)) + 16 +
                                       (column == 0 ? 18 : 0),
                                   fontMetrics().height() + 8});
        if (column >= firstFigure_)
            item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    return item;
}

} // namespace kernelpad::ui
