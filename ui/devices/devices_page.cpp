#include <kernelpad/ui/devices/devices_page.h>

#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_report.h>
#include <kernelpad/ui/devices/cards.h>
#include <kernelpad/ui/devices/device_details.h>
#include <kernelpad/ui/devices/device_filter_bar.h>
#include <kernelpad/ui/devices/two_line_delegate.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QShowEvent>
#include <QSplitter>
#include <QStackedLayout>
#include <QToolButton>
#include <QTreeView>

namespace kernelpad::ui {

DevicesPage::DevicesPage(QWidget* parent, std::filesystem::path pciFolder)
    : QWidget(parent), pciFolder_(std::move(pciFolder)), model_(new DeviceTreeModel(this)),
      filters_(new DeviceFilterBar), tree_(makeTwoLineView(model_, tr("Platforms and devices"))),
      status_(makeLabel({}, "muted")), showAll_(new QToolButton),
      refresh_(makeIconButton("stale", tr("Look for devices again"))),
      details_(new DeviceDetails(*model_)), browser_(new QSplitter), notice_(new CardColumn(720)),
      pages_(new QStackedLayout(this))
{
    browser_->addWidget(makeSidebar());
    browser_->addWidget(details_);
    browser_->setHandleWidth(1);
    browser_->setChildrenCollapsible(false);
    browser_->setStretchFactor(1, 1);
    browser_->setSizes({330, 600});
    pages_->addWidget(notice_);
    pages_->addWidget(browser_);

    connect(details_, &DeviceDetails::useRequested, this, &DevicesPage::useRequested);
    connect(filters_, &DeviceFilterBar::changed, this, [this] {
        const QScopedValueRollback guard(updating_, true);
        model_->setFilter(filters_->filter());
        restoreSelection();
    });
    connect(tree_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) {
                if (updating_)
                    return;
                chosen_ = index.data(KeyRole).toString();
                showSelection();
            });
    connect(tree_, &QTreeView::activated, this, [this](const QModelIndex& index) {
        const DeviceInfo* device = model_->subject(index).device;
        if (device && device->usable() && qt(device->id) != model_->currentDevice())
            emit useRequested(qt(device->id));
    });
    new QShortcut(QKeySequence::Find, browser_, details_, &DeviceDetails::focusSearch,
                  Qt::WidgetWithChildrenShortcut);
    setSearching();
}

QWidget* DevicesPage::makeSidebar()
{
    QToolButton* copy = makeIconButton("copy", tr("Copy a report on all listed devices"));
    connect(copy, &QToolButton::clicked, this, [this] {
        QApplication::clipboard()->setText(qt(devicesReport(
            model_->platforms(), model_->problems(), model_->filter(), ReportDetail::Properties)));
    });
    connect(refresh_, &QToolButton::clicked, this, &DevicesPage::refreshRequested);
    QFrame* bar = makeBar({{makeLabel(tr("Devices"), "heading"), 1}, copy, refresh_});
    tree_->setHeaderHidden(true);
    return makeColumn({bar, filters_, {tree_, 1}, makeFooter()});
}

QWidget* DevicesPage::makeFooter()
{
    showAll_->setText(tr("Show All"));
    showAll_->setAccessibleName(showAll_->text());
    connect(showAll_, &QToolButton::clicked, filters_, &DeviceFilterBar::showAll);
    QWidget* footer = widgetWith(rowLayout({{status_, 1}, showAll_}, {.margins = {8, 0, 6, 0}}));
    footer->setMinimumHeight(showAll_->sizeHint().height() + 6);
    return footer;
}

void DevicesPage::showEvent(QShowEvent* event)
{
    if (!event->spontaneous() && pages_->currentWidget() == browser_)
        tree_->setFocus();
}

void DevicesPage::setSearching()
{
    refresh_->setEnabled(false);
    status_->setText(tr("Looking for devices…"));
    if (pages_->currentWidget() == notice_)
        showNotice(status_->text(), tr("Each OpenCL driver is asked what it can run kernels on."));
}

void DevicesPage::setDevices(std::vector<PlatformInfo> platforms,
                             std::vector<DriverProblem> problems)
{
    const QScopedValueRollback guard(updating_, true);
    const std::vector<DeviceInfo> devices = allDevices(platforms);
    const std::vector<DriverAdvice> advice = driverAdvice(platforms, pciFolder_);
    refresh_->setEnabled(true);
    filters_->setChoices(devices);
    details_->setAdvice(advice);
    model_->setFilter(filters_->filter());
    model_->setDevices(std::move(platforms), std::move(problems));
    restoreSelection();
    if (devices.empty())
        showNoDevices(advice);
    else
        pages_->setCurrentWidget(browser_);
}

void DevicesPage::setCurrentDevice(const QString& id)
{
    const QScopedValueRollback guard(updating_, true);
    model_->setCurrentDevice(id);
    restoreSelection();
}

void DevicesPage::showNotice(const QString& title, const QString& text)
{
    notice_->clear();
    QLabel* heading = makeParagraph(title, "title");
    heading->setContentsMargins(0, 28, 0, 0);
    notice_->add(heading);
    notice_->add(makeParagraph(text, "muted"));
    pages_->setCurrentWidget(notice_);
}

void DevicesPage::showNoDevices(const std::vector<DriverAdvice>& advice)
{
    showNotice(tr("No OpenCL device was found"),
               tr("Kernels need a driver to run. Install one as shown below, then look again. "
                  "You can open and edit notebooks in the meantime."));
    for (const DriverProblem& problem : model_->problems())
        notice_->add(makeProblemCard(problem));
    for (const PlatformInfo& platform : model_->platforms())
        notice_->add(makeEmptyPlatformCard(platform));
    for (const DriverAdvice& item : advice)
        notice_->add(makeAdviceCard(item));

    auto* again = new QPushButton(tr("Look Again"));
    again->setAccessibleName(again->text());
    again->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setRole(again, "primary");
    connect(again, &QPushButton::clicked, this, &DevicesPage::refreshRequested);
    notice_->add(again);
}

void DevicesPage::restoreSelection()
{
    const QModelIndex first = model_->index(0, 0);
    for (const QModelIndex& index : {model_->find(chosen_), model_->find(model_->currentDevice()),
                                     model_->index(0, 0, first), first}) {
        if (index.isValid()) {
            tree_->setCurrentIndex(index);
            break;
        }
    }
    tree_->expandAll();
    showSelection();

    const std::size_t total = allDevices(model_->platforms()).size();
    const std::size_t hidden = model_->hiddenCount();
    showAll_->setVisible(hidden > 0);
    if (refresh_->isEnabled())
        status_->setText(hidden == 0 ? qt(formatCount(total, "device"))
                                     : tr("The filters hide %1 of %2.").arg(hidden).arg(total));
}

void DevicesPage::showSelection()
{
    details_->showSubject(model_->subject(tree_->currentIndex()));
}

} // namespace kernelpad::ui
