#pragma once

#include <kernelpad/protocol/report.h>

#include <QWidget>

class QLabel;
class QTreeView;

namespace kernelpad::ui {

class DistributionChart;
class SpeedTracker;
class TimingModel;

/// Shows where the last run's time went, and whether it was faster than before.
class TimingPanel : public QWidget {
    Q_OBJECT

public:
    explicit TimingPanel(SpeedTracker& tracker);

    /// Null for no run. An outdated one is dimmed.
    void setReport(const RunReport* report, bool outdated);
    /// Shows only the kernel time and the verdict on it, to leave room for the plots.
    void setBrief(bool brief);

signals:
    void costRequested();

private:
    const SpeedTracker& tracker_;
    TimingModel* model_;
    DistributionChart* distribution_;
    QLabel* verdict_;
    QLabel* method_;
    QLabel* headline_;
    QLabel* note_;
    QTreeView* phases_;
    QLabel* empty_;
    QWidget* details_ = nullptr;
};

} // namespace kernelpad::ui
