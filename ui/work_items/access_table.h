#pragma once

#include <kernelpad/ui/work_items/trace_model.h>

#include <QAbstractTableModel>
#include <QPalette>

namespace kernelpad::ui {

/// A row for each access of a selection.
class AccessTable : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Line, Item, Verb, Target, Value, ColumnCount };

    /// `model` must outlive it. Its colours are those of `view`.
    AccessTable(const TraceModel& model, QWidget* view);

    void setAccesses(std::vector<Access> accesses);
    const Access& at(int row) const { return accesses_.at(row); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString text(const Access& access, int column) const;

    const TraceModel& model_;
    const QWidget* view_;
    std::vector<Access> accesses_;
};

} // namespace kernelpad::ui
