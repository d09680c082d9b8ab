#include <kernelpad/ui/devices/device_tree_model.h>

#include <kernelpad/model/devices/device_catalogue.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/ui/devices/two_line_delegate.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QFileInfo>

namespace kernelpad::ui {
namespace {

QString platformKey(std::size_t number)
{
    return "platform " + QString::number(number);
}

QString problemKey(const DriverProblem& problem)
{
    return "driver " + qt(problem.library);
}

QStandardItem* makeItem(const QString& key, const QString& text, const QString& detail, bool alert)
{
    auto* item = new QStandardItem(text);
    item->setData(key, KeyRole);
    item->setData(detail, DetailRole);
    item->setData(alert, AlertRole);
    item->setAccessibleDescription(detail);
    item->setToolTip(plainToolTip((text + '\n' + detail).trimmed()));
    if (alert)
        item->setIcon(icon("warning"));
    return item;
}

/// A device shows the figure that it is ordered by.
QString detailOf(const DeviceInfo& device, const std::string& orderBy)
{
    if (!device.usable())
        return DeviceTreeModel::tr("Can't be used: %1").arg(qt(device.unusableReason));
    if (!namesProperty(orderBy, "CL_DEVICE_GLOBAL_MEM_SIZE") &&
        !namesProperty(orderBy, "CL_DEVICE_MAX_COMPUTE_UNITS"))
        for (const Property& property : device.properties)
            if (namesProperty(orderBy, property.name))
                return qt(deviceTypeTitle(device.type) + ", " + formatProperty(property));
    return qt(deviceBrief(device));
}

} // namespace

QIcon deviceIcon(const DeviceInfo& device)
{
    if (!device.usable())
        return icon("warning");
    return icon(device.type == DeviceType::Gpu ? "gpu" : "chip");
}

void DeviceTreeModel::setDevices(std::vector<PlatformInfo> platforms,
                                 std::vector<DriverProblem> problems)
{
    platforms_ = std::move(platforms);
    problems_ = std::move(problems);
    rebuild();
}

void DeviceTreeModel::setFilter(DeviceFilter filter)
{
    filter_ = std::move(filter);
    rebuild();
}

void DeviceTreeModel::setCurrentDevice(const QString& id)
{
    if (QStandardItem* old = itemFromIndex(find(std::exchange(current_, id)))) {
        old->setData({}, BadgeRole);
        old->setData({}, Qt::AccessibleTextRole);
    }
    if (QStandardItem* item = itemFromIndex(find(id))) {
        item->setData(tr("In use"), BadgeRole);
        item->setAccessibleText(tr("%1, in use").arg(item->text()));
    }
}

DeviceTreeModel::Subject DeviceTreeModel::subject(const QModelIndex& index) const
{
    const QString key = index.data(KeyRole).toString();
    for (std::size_t i = 0; i < platforms_.size(); ++i) {
        if (platformKey(i) == key)
            return {.platform = &platforms_[i]};
        for (const DeviceInfo& device : platforms_[i].devices)
            if (qt(device.id) == key)
                return {.device = &device};
    }
    for (const DriverProblem& problem : problems_)
        if (problemKey(problem) == key)
            return {.problem = &problem};
    return {};
}

QModelIndex DeviceTreeModel::find(const QString& key) const
{
    return match(index(0, 0), KeyRole, key, 1, Qt::MatchExactly | Qt::MatchRecursive).value(0);
}

void DeviceTreeModel::rebuild()
{
    clear();
    const std::vector<DeviceInfo> all = allDevices(platforms_);
    const std::vector<DeviceInfo> shown = filterDevices(all, filter_);
    hidden_ = all.size() - shown.size();

    const auto platformItem = [&](std::size_t number) {
        QStandardItem* item = itemFromIndex(find(platformKey(number)));
        if (!item) {
            const PlatformInfo& platform = platforms_[number];
            const bool empty = platform.devices.empty();
            item = makeItem(platformKey(number), qt(platform.name),
                            empty ? tr("This platform has no device.") : QString(), empty);
            item->setData(true, HeadingRole);
            appendRow(item);
        }
        return item;
    };
    for (const DeviceInfo& device : shown) {
        const auto platform = std::ranges::find_if(platforms_, [&](const PlatformInfo& candidate) {
            return std::ranges::count(candidate.devices, device.id, &DeviceInfo::id) > 0;
        });
        QStandardItem* item = makeItem(qt(device.id), qt(deviceTitle(device)),
                                       detailOf(device, filter_.orderBy), !device.usable());
        item->setIcon(deviceIcon(device));
        platformItem(static_cast<std::size_t>(platform - platforms_.begin()))->appendRow(item);
    }
    for (std::size_t i = 0; i < platforms_.size(); ++i)
        if (platforms_[i].devices.empty())
            platformItem(i);
    for (const DriverProblem& problem : problems_) {
        QStandardItem* item =
            makeItem(problemKey(problem), QFileInfo(qt(problem.library)).fileName(),
                     tr("This driver failed, and was left out."), true);
        item->setData(true, HeadingRole);
        appendRow(item);
    }
    setCurrentDevice(QString(current_));
}

} // namespace kernelpad::ui
