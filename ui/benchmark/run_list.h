#pragma once

#include <kernelpad/benchmark/results.h>

#include <QAbstractListModel>

class QTreeView;

namespace kernelpad::ui {

/// Benchmark runs, of which a few are ticked to be shown.
class RunList : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    const std::vector<BenchRun>& runs() const { return runs_; }
    /// Runs that are still there stay ticked.
    void setRuns(std::vector<BenchRun> runs);
    /// Puts the run that has no id yet first in the list, or updates it there.
    void setLiveRun(const BenchRun& run);

    /// In the order in which they were ticked.
    std::vector<BenchRun> shown() const;
    const std::vector<std::int64_t>& shownIds() const { return shown_; }
    /// Ticks these runs, up to `mostComparedRuns` of them.
    void setShown(const std::vector<std::int64_t>& ids);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

signals:
    /// Other runs are shown, or one of them has changed.
    void shownChanged();

private:
    std::vector<BenchRun> runs_;
    std::vector<std::int64_t> shown_;
};

/// A click or the space bar ticks a run.
QTreeView* makeRunView(RunList* list);

} // namespace kernelpad::ui
