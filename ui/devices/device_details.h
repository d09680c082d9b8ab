#pragma once

#include <kernelpad/model/devices/device_advice.h>
#include <kernelpad/ui/devices/device_tree_model.h>

#include <QWidget>

class QLabel;
class QPushButton;
class QTabWidget;

namespace kernelpad::ui {

class CardColumn;
class DevicePicker;
class PropertyView;

/// All about one row of the tree: its summary, its properties, and a comparison with another
/// device.
class DeviceDetails : public QWidget {
    Q_OBJECT

public:
    /// `devices` must outlive the widget.
    explicit DeviceDetails(const DeviceTreeModel& devices);

    /// Shown above every summary, from the next showSubject on.
    void setAdvice(std::vector<DriverAdvice> advice) { advice_ = std::move(advice); }
    void showSubject(const DeviceTreeModel::Subject& subject);
    /// Focuses the search field of the Compare tab if that is open, and otherwise of Properties.
    void focusSearch();

signals:
    void useRequested(QString id);

private:
    QWidget* makeHeader();
    void showDevice(const DeviceInfo& device);
    void showPlatform(const PlatformInfo& platform);
    void showProblem(const DriverProblem& problem);
    void showNothing();
    void offerComparisons();
    void compare();
    QString text() const;

    const DeviceTreeModel& devices_;
    std::vector<DriverAdvice> advice_;
    QString id_; ///< of the device that is shown, if one is
    std::string report_;
    QLabel* title_;
    QLabel* subtitle_;
    QPushButton* use_;
    QTabWidget* tabs_;
    CardColumn* summary_;
    PropertyView* properties_;
    DevicePicker* other_;
    PropertyView* comparison_;
};

/// Names the driver, says what it did, and what to do about it.
QWidget* makeProblemCard(const DriverProblem& problem);
QWidget* makeEmptyPlatformCard(const PlatformInfo& platform);

} // namespace kernelpad::ui
