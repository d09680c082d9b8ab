#include <kernelpad/ui/devices/device_picker.h>

#include <kernelpad/model/devices/device_report.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/runner/simulation.h>
#include <kernelpad/ui/devices/device_tree_model.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QAbstractItemView>
#include <QStylePainter>

namespace kernelpad::ui {

DevicePicker::DevicePicker(QWidget* parent) : QComboBox(parent)
{
    setAccessibleName(tr("Device"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(20);
    connect(this, &QComboBox::activated, this, [this] {
        if (currentDevice() == current_)
            return;
        setCurrentDevice(currentDevice());
        emit deviceChosen(current_);
    });
    setSearching();
}

void DevicePicker::setSearching()
{
    setPlaceholderText(tr("Looking for devices…"));
    setEnabled(false);
}

void DevicePicker::setDevices(const std::vector<PlatformInfo>& platforms,
                              const std::vector<DriverProblem>& problems)
{
    clear();
    auto* items = static_cast<QStandardItemModel*>(model());
    const std::vector<DeviceInfo> devices = filterDevices(allDevices(platforms));
    for (const DeviceInfo& device : devices) {
        const std::string title = deviceTitle(device);
        const bool twin = std::ranges::count(devices, title, [](const DeviceInfo& other) {
                              return deviceTitle(other);
                          }) > 1;
        auto* item =
            new QStandardItem(deviceIcon(device), qt(twin ? device.id + "  " + title : title));
        item->setData(qt(device.id), Qt::UserRole);
        item->setEnabled(device.usable() || allowUnusable_);
        item->setToolTip(
            plainToolTip(qt(device.name + '\n' + deviceBrief(device) + '\n' +
                            (device.usable() ? device.platform + ", device " + device.id
                                             : device.unusableReason))));
        items->appendRow(item);
    }
    if (const DeviceInfo simulated = simulatedDevice(); offersSimulator_) {
        addItem(deviceIcon(simulated), qt(simulated.name), qt(simulated.id));
        setItemData(count() - 1,
                    plainToolTip(tr("Runs kernels as a GPU would, on any computer.") + '\n' +
                                 simulatedTimes),
                    Qt::ToolTipRole);
    }
    setEnabled(count() > 0);
    setPlaceholderText(devices.empty() ? tr("No OpenCL device") : tr("Choose a device"));
    setCurrentDevice(QString(current_));
    if (devices.empty() && currentIndex() < 0)
        setToolTip(plainToolTip(qt(devicesReport(platforms, problems)).trimmed()));
}

void DevicePicker::setCurrentDevice(const QString& id)
{
    current_ = id;
    setCurrentIndex(findData(id));
    if (count() > 0)
        setToolTip(currentData(Qt::ToolTipRole).toString());
}

void DevicePicker::showPopup()
{
    view()->setMinimumWidth(view()->sizeHintForColumn(0));
    QComboBox::showPopup();
}

/// QComboBox would cut a long name off in the middle of a letter.
void DevicePicker::paintEvent(QPaintEvent*)
{
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QRect field =
        style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    const int room = field.width() - (option.currentIcon.isNull() ? 0 : iconSize().width() + 6);
    option.currentText = fontMetrics().elidedText(
        currentIndex() < 0 ? placeholderText() : option.currentText, Qt::ElideRight, room);
    QStylePainter painter(this);
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

} // namespace kernelpad::ui
