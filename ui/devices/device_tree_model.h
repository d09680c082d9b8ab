#pragma once

#include <kernelpad/model/devices/device_filter.h>

#include <QStandardItemModel>

namespace kernelpad::ui {

/// The icon of a chip or a graphics card, or a warning sign if the device can't be used.
QIcon deviceIcon(const DeviceInfo& device);

/// The tree of the device browser: platforms with their devices, best first, then platforms without
/// any, and drivers that failed.
class DeviceTreeModel : public QStandardItemModel {
    Q_OBJECT

public:
    using QStandardItemModel::QStandardItemModel;

    /// What a row stands for. At most one is set, and it is valid until the next setDevices.
    struct Subject {
        const DeviceInfo* device = nullptr;
        const PlatformInfo* platform = nullptr;
        const DriverProblem* problem = nullptr;
    };

    void setDevices(std::vector<PlatformInfo> platforms, std::vector<DriverProblem> problems);
    void setFilter(DeviceFilter filter);
    void setCurrentDevice(const QString& id);

    const std::vector<PlatformInfo>& platforms() const { return platforms_; }
    const std::vector<DriverProblem>& problems() const { return problems_; }
    const DeviceFilter& filter() const { return filter_; }
    const QString& currentDevice() const { return current_; }
    /// How many devices the filter leaves out.
    std::size_t hiddenCount() const { return hidden_; }

    Subject subject(const QModelIndex& index) const;
    /// The row with this KeyRole, which for a device is its id.
    QModelIndex find(const QString& key) const;

private:
    void rebuild();

    std::vector<PlatformInfo> platforms_;
    std::vector<DriverProblem> problems_;
    DeviceFilter filter_;
    QString current_;
    std::size_t hidden_ = 0;
};

} // namespace kernelpad::ui
