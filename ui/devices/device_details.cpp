#include <kernelpad/ui/devices/device_details.h>

#include <kernelpad/model/devices/device_report.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/ui/devices/cards.h>
#include <kernelpad/ui/devices/device_picker.h>
#include <kernelpad/ui/devices/property_view.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QTabWidget>
#include <QTimer>

namespace kernelpad::ui {
namespace {

enum Tab { SummaryTab, PropertiesTab, CompareTab };

} // namespace

DeviceDetails::DeviceDetails(const DeviceTreeModel& devices)
    : devices_(devices), title_(makeParagraph({}, "title")), subtitle_(makeParagraph({}, "muted")),
      use_(new QPushButton), tabs_(new QTabWidget), summary_(new CardColumn),
      properties_(new PropertyView), other_(new DevicePicker), comparison_(new PropertyView(other_))
{
    other_->allowUnusable();
    other_->setAccessibleName(tr("Device to compare with"));
    summary_->setAccessibleName(tr("Summary"));
    tabs_->addTab(summary_, tr("Summary"));
    tabs_->addTab(properties_, tr("Properties"));
    tabs_->addTab(comparison_, tr("Compare"));
    tabs_->setStyleSheet("QTabWidget::tab-bar { left: 6px; }");
    setLayout(columnLayout({makeHeader(), {tabs_, 1}}, tight));

    connect(use_, &QPushButton::clicked, this, [this] { emit useRequested(id_); });
    connect(other_, &DevicePicker::deviceChosen, this, &DeviceDetails::compare);
}

QWidget* DeviceDetails::makeHeader()
{
    const QString copyText = tr("Copy as Text");
    auto* copy = new QPushButton(icon("copy"), copyText);
    copy->setAccessibleName(copyText);
    copy->setToolTip(tr("Copy what the open tab shows"));
    copy->setMinimumWidth(copy->sizeHint().width());
    connect(copy, &QPushButton::clicked, this, [this, copy, copyText] {
        QApplication::clipboard()->setText(text());
        copy->setText(tr("Copied"));
        QTimer::singleShot(1500, copy, [copy, copyText] { copy->setText(copyText); });
    });
    setRole(use_, "primary");
    use_->setAccessibleName(tr("Use This Device"));
    use_->setToolTip(tr("Build and run notebooks on this device"));

    QLayout* names = columnLayout({title_, subtitle_}, {.spacing = 2});
    return widgetWith(
        rowLayout({{names, 1}, copy, use_}, {.margins = {16, 12, 16, 6}, .spacing = 8}));
}

void DeviceDetails::showSubject(const DeviceTreeModel::Subject& subject)
{
    id_ = subject.device ? qt(subject.device->id) : QString();
    use_->setVisible(subject.device != nullptr);
    summary_->clear();
    for (const DriverAdvice& advice : advice_)
        summary_->add(makeAdviceCard(advice));

    if (subject.device)
        showDevice(*subject.device);
    else if (subject.platform)
        showPlatform(*subject.platform);
    else if (subject.problem)
        showProblem(*subject.problem);
    else
        showNothing();

    const bool hasProperties = subject.device || subject.platform;
    if (!hasProperties)
        tabs_->setCurrentIndex(SummaryTab);
    tabs_->setTabVisible(PropertiesTab, hasProperties);
    offerComparisons();
}

void DeviceDetails::focusSearch()
{
    if (tabs_->currentIndex() == SummaryTab && tabs_->isTabVisible(PropertiesTab))
        tabs_->setCurrentIndex(PropertiesTab);
    if (auto* view = qobject_cast<PropertyView*>(tabs_->currentWidget()))
        view->focusSearch();
}

void DeviceDetails::showDevice(const DeviceInfo& device)
{
    title_->setText(qt(deviceTitle(device)));
    QStringList facts{qt(deviceTypeTitle(device.type)), qt(device.vendor), qt(device.platform),
                      tr("device %1").arg(id_)};
    facts.removeAll("");
    subtitle_->setText(facts.join("  ·  "));
    const bool inUse = id_ == devices_.currentDevice();
    use_->setText(inUse ? tr("In Use") : tr("Use This Device"));
    use_->setEnabled(device.usable() && !inUse);

    if (!device.usable())
        summary_->add(makeWarningCard(tr("This device can't be used"), qt(device.unusableReason)));
    summary_->add(makeSummaryCards(deviceSummary(device)));
    properties_->setColumns(
        {{deviceTitle(device), propertiesWithPlatform(device, devices_.platforms())}});
    report_ = deviceReport(device);
}

void DeviceDetails::showPlatform(const PlatformInfo& platform)
{
    title_->setText(qt(platform.name));
    subtitle_->setText(tr("Platform  ·  %1").arg(qt(platform.vendor)));
    if (platform.devices.empty())
        summary_->add(makeEmptyPlatformCard(platform));
    summary_->add(makeSummaryCards(platformSummary(platform)));
    properties_->setColumns({{platform.name, platform.properties}});
    report_ = platformReport(platform);
}

void DeviceDetails::showProblem(const DriverProblem& problem)
{
    title_->setText(QFileInfo(qt(problem.library)).fileName());
    subtitle_->setText(tr("Driver"));
    summary_->add(makeProblemCard(problem));
    report_ = problemReport(problem);
}

void DeviceDetails::showNothing()
{
    title_->setText(tr("No device passes the filters"));
    subtitle_->setText(tr("Change them, or choose Show All under the list."));
    report_.clear();
}

void DeviceDetails::offerComparisons()
{
    std::vector<PlatformInfo> others = devices_.platforms();
    for (PlatformInfo& platform : others)
        std::erase_if(platform.devices, [&](const auto& device) { return qt(device.id) == id_; });
    other_->setDevices(others);
    if (other_->currentDevice().isEmpty())
        other_->setCurrentDevice(other_->itemData(0).toString());
    tabs_->setTabVisible(CompareTab, !id_.isEmpty() && other_->count() > 0);
    compare();
}

void DeviceDetails::compare()
{
    const std::vector<DeviceInfo> all = allDevices(devices_.platforms());
    std::vector<PropertyModel::Column> columns;
    for (const QString& id : {id_, other_->currentDevice()})
        if (const auto device = std::ranges::find(all, id.toStdString(), &DeviceInfo::id);
            device != all.end())
            columns.push_back({device->id + "  " + deviceTitle(*device),
                               propertiesWithPlatform(*device, devices_.platforms())});
    if (columns.size() == 2)
        comparison_->setColumns(columns);
}

QString DeviceDetails::text() const
{
    if (tabs_->currentIndex() == CompareTab)
        return comparison_->text();
    if (tabs_->currentIndex() == PropertiesTab)
        return title_->text() + "\n\n" + properties_->text();
    return qt(report_);
}

QWidget* makeProblemCard(const DriverProblem& problem)
{
    return makeWarningCard(DeviceDetails::tr("The driver %1 was left out").arg(qt(problem.library)),
                           qt(problem.message));
}

QWidget* makeEmptyPlatformCard(const PlatformInfo& platform)
{
    return makeWarningCard(
        DeviceDetails::tr("The platform %1 has no device").arg(qt(platform.name)),
        platform.problem.empty()
            ? DeviceDetails::tr("Its driver is installed, but found no hardware that it serves.")
            : qt(platform.problem));
}

} // namespace kernelpad::ui
