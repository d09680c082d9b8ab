#pragma once

#include <QWidget>

class QLabel;
class QPushButton;
class QTabWidget;

namespace kernelpad::ui {

class DistributionChart;
class RooflineChart;
class SpeedTracker;
class TextTable;

/// The Speed tab, which shows whether a change helped, and how near the device's limits the kernels
/// are.
class SpeedPanel : public QWidget {
public:
    explicit SpeedPanel(SpeedTracker& tracker);

    /// Dims the figures while they are out of date.
    void setOutdated(bool outdated);
    void runOnEveryDevice();

private:
    QWidget* makeControls();
    QWidget* makeSummary();
    QWidget* makeRooflinePage();
    QWidget* makeDevicesPage();
    void showTiming();
    void showRoofline();
    void showDevices();

    SpeedTracker& tracker_;
    QWidget* summary_ = nullptr;
    QLabel* headline_;
    QLabel* method_;
    DistributionChart* distribution_;
    TextTable* steps_;
    QTabWidget* pages_;
    QLabel* bounds_;
    RooflineChart* roofline_;
    QPushButton* measureRoofs_;
    TextTable* devices_;
};

} // namespace kernelpad::ui
