#pragma once

#include <kernelpad/trace/replay/replay.h>
#include <kernelpad/ui/debugger/value_grid.h>

#include <QTreeWidget>

#include <deque>
#include <set>

namespace kernelpad::ui {

class Debugger;

/// The values at the debugger's moment: those that the line writes and reads, each with its origin;
/// the variables in scope; and the group's local memory.
class VariableTree : public QTreeWidget {
    Q_OBJECT

public:
    enum Column { Name, Value, Origin };

    explicit VariableTree(Debugger& debugger);

    /// Keeps which rows are open, and which is chosen.
    void refresh();
    /// The chosen row across the work-group, or for local memory its elements.
    GridValues gridValues() const;
    /// Goes to the work-item of a cell of `gridValues`, or for local memory to its last write.
    void chooseCell(std::size_t index);

signals:
    void rowChosen();

protected:
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Row {
        ValueUse use;
        bool isOfLine = false; ///< in the section "This line"
        QString key;           ///< identifies the row from one stop to the next
    };

    const Row* rowOf(const QTreeWidgetItem* item) const;
    QTreeWidgetItem* addSection(const QString& title);
    QTreeWidgetItem* addRow(QTreeWidgetItem* parent, Row row, const QString& last);
    void addLine();
    void addParts(QTreeWidgetItem* item);
    void restoreRows(QTreeWidgetItem* parent);
    QString originText(const ValueUse& use) const;
    void followRow(const QTreeWidgetItem* item);
    bool isLocalArray(const Row& row) const;
    Datum valueOfPeer(const Row& row, const Peer& peer) const;

    Debugger& debugger_;
    std::deque<Row> rows_;
    QList<QTreeWidgetItem*> sections_; ///< while they are being made
    std::set<QString> openKeys_;
    QString chosenKey_;
};

} // namespace kernelpad::ui
