#pragma once

#include <kernelpad/model/devices/device_info.h>

#include <QComboBox>

namespace kernelpad::ui {

/// A compact list of devices, best first, for a tool bar. Those that can't be used are disabled.
class DevicePicker : public QComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(QWidget* parent = nullptr);

    /// Disables the list until the next setDevices.
    void setSearching();
    void setDevices(const std::vector<PlatformInfo>& platforms,
                    const std::vector<DriverProblem>& problems = {});
    /// May come before or after setDevices, and emits nothing.
    void setCurrentDevice(const QString& id);
    /// Empty unless a listed device is current.
    QString currentDevice() const { return currentData().toString(); }

    /// For lists from which a device is chosen only to be looked at. Call it before setDevices.
    void allowUnusable() { allowUnusable_ = true; }

    /// For the list from which a notebook gets its device. Call it before setDevices.
    void offerSimulator() { offersSimulator_ = true; }

    void showPopup() override;

signals:
    /// The user picked another device.
    void deviceChosen(QString id);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString current_;
    bool allowUnusable_ = false;
    bool offersSimulator_ = false;
};

} // namespace kernelpad::ui
