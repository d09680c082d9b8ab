#include <kernelpad/ui/devices/device_filter_bar.h>

#include <kernelpad/model/devices/device_catalogue.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace kernelpad::ui {

DeviceFilterBar::DeviceFilterBar()
    : text_(new QLineEdit), type_(new QComboBox), order_(new QComboBox),
      more_(makeMenuButton("filter", tr("Leave out platforms or vendors"))),
      gpusFirst_(new QAction(tr("List GPUs First"), this))
{
    setProperty("role", "bar");
    text_->setPlaceholderText(tr("Filter by name or vendor"));
    text_->setAccessibleName(text_->placeholderText());
    text_->addAction(icon("search"), QLineEdit::LeadingPosition);
    text_->setClearButtonEnabled(true);
    type_->setAccessibleName(tr("Type of device"));
    type_->addItem(tr("All types"), "all");
    type_->addItem(tr("GPUs"), "gpu");
    type_->addItem(tr("Accelerators"), "accelerator");
    type_->addItem(tr("CPUs"), "cpu");
    order_->setAccessibleName(tr("Order"));
    order_->setToolTip(tr("The device with the largest value comes first"));
    order_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    order_->setMaxVisibleItems(16);
    gpusFirst_->setCheckable(true);
    gpusFirst_->setChecked(true);
    setLayout(columnLayout({rowLayout({text_, more_}), rowLayout({type_, {order_, 1}})},
                           {.margins = {8, 6, 6, 8}, .spacing = 6}));

    setChoices({});
    connect(text_, &QLineEdit::textChanged, this, &DeviceFilterBar::changed);
    connect(type_, &QComboBox::currentIndexChanged, this, &DeviceFilterBar::changed);
    connect(order_, &QComboBox::currentIndexChanged, this, &DeviceFilterBar::changed);
    connect(gpusFirst_, &QAction::toggled, this, &DeviceFilterBar::changed);
}

void DeviceFilterBar::setChoices(const std::vector<DeviceInfo>& devices)
{
    fillOrders(devices);
    QStringList platforms;
    QStringList vendors;
    for (const DeviceInfo& device : devices) {
        platforms << qt(device.platform);
        vendors << qt(device.vendor);
    }
    more_->menu()->clear();
    more_->menu()->addAction(gpusFirst_);
    addExclusions(tr("Platforms shown"), platforms, excludedPlatforms_);
    addExclusions(tr("Vendors shown"), vendors, excludedVendors_);
}

DeviceFilter DeviceFilterBar::filter() const
{
    // Exclusions are whole names: one platform's name can be part of another's.
    const auto wanted = [text = text_->text().trimmed(), platforms = excludedPlatforms_,
                         vendors = excludedVendors_](const DeviceInfo& device) {
        return qt(device.vendor + ' ' + device.name + ' ' + deviceTitle(device))
                   .contains(text, Qt::CaseInsensitive) &&
               !platforms.contains(qt(device.platform)) && !vendors.contains(qt(device.vendor));
    };
    return {.type = parseDeviceType(type_->currentData().toString().toStdString()),
            .predicate = wanted,
            .orderBy = order_->currentData().toString().toStdString(),
            .preferGpus = gpusFirst_->isChecked()};
}

void DeviceFilterBar::showAll()
{
    text_->clear();
    type_->setCurrentIndex(0);
    for (QAction* action : more_->menu()->actions())
        if (action != gpusFirst_)
            action->setChecked(true);
}

void DeviceFilterBar::fillOrders(const std::vector<DeviceInfo>& devices)
{
    const QSignalBlocker quiet(order_);
    const QVariant chosen = order_->currentData();
    order_->clear();
    order_->addItem(tr("Most memory"), "global_mem_size");
    order_->addItem(tr("Most compute units"), "max_compute_units");
    order_->addItem(tr("Fastest clock"), "max_clock_frequency");
    order_->addItem(tr("Most local memory"), "local_mem_size");
    order_->insertSeparator(order_->count());

    QStringList others;
    for (const DeviceInfo& device : devices)
        for (const Property& entry : device.properties)
            if (const PropertySpec* spec = findPropertySpec(entry.name); spec && spec->isNumeric())
                others << qt(shortPropertyName(entry.name));
    others.sort();
    for (const QString& name : others)
        if (order_->findData(name) < 0)
            order_->addItem(name, name);
    order_->view()->setMinimumWidth(order_->view()->sizeHintForColumn(0) + 16);
    order_->setCurrentIndex(chosen.isValid() ? std::max(0, order_->findData(chosen)) : 0);
}

void DeviceFilterBar::addExclusions(const QString& title, QStringList names,
                                    QSet<QString>& excluded)
{
    names.removeDuplicates();
    more_->menu()->addSection(title);
    for (const QString& name : names) {
        QAction* action = more_->menu()->addAction(plainCaption(name));
        action->setCheckable(true);
        action->setChecked(!excluded.contains(name));
        connect(action, &QAction::toggled, this, [this, name, &excluded](bool shown) {
            if (shown)
                excluded.remove(name);
            else
                excluded.insert(name);
            emit changed();
        });
    }
}

} // namespace kernelpad::ui
