#pragma once

#include <kernelpad/protocol/report.h>

#include <QWidget>

class QLabel;
class QTreeView;

namespace kernelpad::ui {

class TimingModel;

/// Where the last run's time went, by the device's own clock.
class TimingPanel : public QWidget {
public:
    TimingPanel();

    /// Null for no run. An outdated one is dimmed.
    void setReport(const RunReport* report, bool outdated);

private:
    TimingModel* model_;
    QLabel* headline_;
    QLabel* note_;
    QTreeView* phases_;
    QLabel* empty_;
};

} // namespace kernelpad::ui
