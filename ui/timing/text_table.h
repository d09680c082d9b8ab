#pragma once

#include <QTreeWidget>

namespace kernelpad::ui {

/// A frameless list of rows of text, of which one column takes the spare width.
class TextTable : public QTreeWidget {
public:
    /// The columns from `firstFigure` on hold figures, and are aligned to the right.
    TextTable(const QString& name, const QStringList& headers, int stretched, int firstFigure);

    /// The row's tool tip is plain text.
    QTreeWidgetItem* addRow(const QStringList& cells, const QString& toolTip = {});
    /// What it says while it has no rows.
    void setEmptyText(const QString& text) { emptyText_ = text; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString emptyText_;
    int firstFigure_;
};

} // namespace kernelpad::ui
