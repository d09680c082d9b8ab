#pragma once

#include <kernelpad/model/devices/device_advice.h>

#include <QWidget>

class QLabel;
class QSplitter;
class QStackedLayout;
class QToolButton;
class QTreeView;

namespace kernelpad::ui {

class CardColumn;
class DeviceDetails;
class DeviceFilterBar;
class DeviceTreeModel;

/// The device browser. It shows the values that it is given, and asks for changes by signal.
class DevicesPage : public QWidget {
    Q_OBJECT

public:
    /// `pciFolder` tells which GPUs are in the machine, for the advice on drivers.
    explicit DevicesPage(QWidget* parent = nullptr,
                         std::filesystem::path pciFolder = systemPciFolder);

    /// Shows that a search is under way, until the next setDevices. Devices that are already listed
    /// stay in view.
    void setSearching();
    void setDevices(std::vector<PlatformInfo> platforms, std::vector<DriverProblem> problems);
    /// Marks the device as in use. It may come before or after setDevices.
    void setCurrentDevice(const QString& id);

signals:
    /// The user chose a device. The "In use" mark moves only when setCurrentDevice is called.
    void useRequested(QString id);
    void refreshRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeSidebar();
    QWidget* makeFooter();
    void showNotice(const QString& title, const QString& text);
    void showNoDevices(const std::vector<DriverAdvice>& advice);
    void restoreSelection();
    void showSelection();

    std::filesystem::path pciFolder_;
    QString chosen_; ///< the key of the row that the user last went to
    bool updating_ = false;
    DeviceTreeModel* model_;
    DeviceFilterBar* filters_;
    QTreeView* tree_;
    QLabel* status_;
    QToolButton* showAll_;
    QToolButton* refresh_;
    DeviceDetails* details_;
    QSplitter* browser_;
    CardColumn* notice_;
    QStackedLayout* pages_;
};

} // namespace kernelpad::ui
