#pragma once

#include <kernelpad/model/devices/device_filter.h>

#include <QFrame>
#include <QSet>

class QAction;
class QComboBox;
class QLineEdit;
class QToolButton;

namespace kernelpad::ui {

/// The controls that make a DeviceFilter.
class DeviceFilterBar : public QFrame {
    Q_OBJECT

public:
    DeviceFilterBar();

    /// Offers these devices' platforms, vendors and numeric properties, and keeps what was chosen.
    void setChoices(const std::vector<DeviceInfo>& devices);
    DeviceFilter filter() const;
    /// Clears the filters, but keeps the order.
    void showAll();

signals:
    void changed();

private:
    void fillOrders(const std::vector<DeviceInfo>& devices);
    void addExclusions(const QString& title, QStringList names, QSet<QString>& excluded);

    QLineEdit* text_;
    QComboBox* type_;
    QComboBox* order_;
    QToolButton* more_;
    QAction* gpusFirst_;
    QSet<QString> excludedPlatforms_;
    QSet<QString> excludedVendors_;
};

} // namespace kernelpad::ui
