#pragma once

#include <kernelpad/runner/sweep/sweep_result.h>

#include <QAbstractTableModel>

#include <memory>

namespace kernelpad::ui {

/// Never null.
using SharedSweep = std::shared_ptr<const SweepResult>;

/// The trial's label and its figures, or why it has none.
QString explain(const SweepTrial& trial, bool flops);

/// A row for each trial, in the order in which they were tried.
class TrialModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Label, Time, Spread, Rate, ColumnCount };
    static constexpr int sortRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    /// Rows stay put while a sweep goes on.
    void setSweep(const SharedSweep& sweep);
    void setDimmed(bool dimmed) { dimmed_ = dimmed; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString text(const SweepTrial& trial, int column) const;

    SharedSweep sweep_ = std::make_shared<SweepResult>();
    bool flops_ = false;
    bool dimmed_ = false;
};

} // namespace kernelpad::ui
