#pragma once

#include <kernelpad/ui/tuning/sweep_views.h>
#include <kernelpad/ui/tuning/trial_model.h>

#include <QSplitter>

class QComboBox;
class QLabel;
class QSortFilterProxyModel;
class QTreeView;

namespace kernelpad::ui {

class SweepChart;

/// A sweep's results: a bar for each variant, a plot, and a table, which share one selection.
class SweepDisplay : public QSplitter {
    Q_OBJECT

public:
    SweepDisplay();

    /// Takes a later state of the sweep on show, or an empty sweep to start afresh.
    void setSweep(const SharedSweep& sweep);
    void setDimmed(bool dimmed);

signals:
    /// The user double-clicked a trial, or pressed Enter on it.
    void activated(std::size_t trial);

private:
    std::optional<std::size_t> selected() const;
    void showSelection();
    void showViewOf(std::size_t trial);
    void showView();

    SharedSweep sweep_ = std::make_shared<SweepResult>();
    std::vector<SweepView> views_;
    bool follows_ = true; ///< the plot goes to the best, until the user chooses
    QWidget* charts_;
    SweepChart* bars_;
    QComboBox* choice_;
    QLabel* hint_;
    SweepChart* plot_;
    TrialModel* model_;
    QSortFilterProxyModel* sorted_;
    QTreeView* table_;
    QLabel* detail_;
};

} // namespace kernelpad::ui
