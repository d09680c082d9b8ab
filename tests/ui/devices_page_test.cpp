#include "support/example_devices.h"
#include "support/test.h"

#include <kernelpad/model/devices/device_advice.h>
#include <kernelpad/ui/devices/device_picker.h>
#include <kernelpad/ui/devices/devices_page.h>
#include <kernelpad/ui/devices/two_line_delegate.h>

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QSignalSpy>
#include <QTabWidget>
#include <QTemporaryDir>
#include <QToolButton>
#include <QTreeView>

using namespace kernelpad;
using namespace kernelpad::ui;

namespace {

/// The texts of the rows two levels deep: devices in the tree, properties in a table.
QStringList secondLevel(const QTreeView* view, int role = Qt::DisplayRole)
{
    QStringList texts;
    const QAbstractItemModel* model = view->model();
    for (int i = 0; i < model->rowCount(); ++i)
        for (int j = 0; j < model->rowCount(model->index(i, 0)); ++j)
            texts << model->index(j, 0, model->index(i, 0)).data(role).toString();
    return texts;
}

QModelIndex rowNamed(const QTreeView* view, const QString& text)
{
    const QAbstractItemModel* model = view->model();
    return model
        ->match(model->index(0, 0), Qt::DisplayRole, text, 1, Qt::MatchExactly | Qt::MatchRecursive)
        .value(0);
}

} // namespace

class DevicesPageTest : public QObject {
    Q_OBJECT

    template <typename Widget>
    Widget* named(const QString& accessibleName) const
    {
        for (Widget* widget : page_->findChildren<Widget*>())
            if (widget->accessibleName() == accessibleName)
                return widget;
        qFatal("There is no widget named '%s'.", qPrintable(accessibleName));
    }

    QTreeView* tree() const { return named<QTreeView>("Platforms and devices"); }
    QString listed() const { return secondLevel(tree(), KeyRole).join(' '); }

    void click(const QString& button) const
    {
        QTest::mouseClick(named<QAbstractButton>(button), Qt::LeftButton);
    }

    void clickRow(const QString& text) const
    {
        QTest::mouseClick(tree()->viewport(), Qt::LeftButton, {},
                          tree()->visualRect(rowNamed(tree(), text)).center());
    }

    void openTab(int number) const { page_->findChild<QTabWidget*>()->setCurrentIndex(number); }

    void toggle(const QString& menuItem) const
    {
        for (QAction* action :
             named<QToolButton>("Leave out platforms or vendors")->menu()->actions())
            if (action->text() == menuItem)
                action->trigger();
    }

    std::string visibleText() const
    {
        QCoreApplication::processEvents();
        QStringList texts;
        for (const QLabel* label : page_->findChildren<QLabel*>())
            if (label->isVisible())
                texts << label->text();
        return texts.join('\n').toStdString();
    }

    std::unique_ptr<QTemporaryDir> pci_;
    std::unique_ptr<DevicesPage> page_;

private slots:
    void init()
    {
        pci_ = std::make_unique<QTemporaryDir>();
        page_ = std::make_unique<DevicesPage>(nullptr, pci_->path().toStdString());
        for (const QTreeView* view : page_->findChildren<QTreeView*>())
            new QAbstractItemModelTester(view->model(), page_.get());
        page_->resize(1290, 680);
        page_->show();
        QVERIFY(QTest::qWaitForWindowActive(page_.get()));
        VERIFY_CONTAINS(visibleText(), "Looking for devices");
        page_->setDevices(test::examplePlatforms(), {{"/opt/libbad.so", "It crashed."}});
        page_->setCurrentDevice("1:0");
    }

    void cleanup() { page_.reset(); }

    void itOpensOnTheDeviceInUse()
    {
        QCOMPARE(listed(), "1:1 1:0 3:0 3:1 0:0");
        QCOMPARE(secondLevel(tree(), BadgeRole), (QStringList{"", "In use", "", "", ""}));
        VERIFY_CONTAINS(visibleText(), "GeForce RTX 3080");
        VERIFY_CONTAINS(visibleText(), "One buffer can take 2.50 GiB.");
        QVERIFY(!named<QAbstractButton>("Use This Device")->isEnabled());
        QVERIFY(page_->minimumSizeHint().width() < 1100);
    }

    void usingADeviceIsOnlyARequest()
    {
        QSignalSpy requests(page_.get(), &DevicesPage::useRequested);
        clickRow("Arc A380");
        click("Use This Device");
        QTest::keyClick(tree(), Qt::Key_Down);
        QTest::keyClick(tree(), Qt::Key_Return);
        QCOMPARE(requests.size(), 2);
        QCOMPARE(requests[0][0], "3:0");
        QCOMPARE(requests[1][0], "3:1");
        QCOMPARE(secondLevel(tree(), BadgeRole).indexOf("In use"), 1);
        page_->setCurrentDevice("3:1");
        QCOMPARE(secondLevel(tree(), BadgeRole), (QStringList{"", "", "", "In use", ""}));
    }

    void whatDoesNotWorkSaysWhy()
    {
        const QSignalSpy requests(page_.get(), &DevicesPage::useRequested);
        clickRow("NVIDIA H100");
        VERIFY_CONTAINS(visibleText(), "Another program has it.");
        click("Use This Device");
        QTest::keyClick(tree(), Qt::Key_Return);
        QVERIFY(requests.empty());
        clickRow("Clover");
        VERIFY_CONTAINS(visibleText(), "It found no card.");
        openTab(1);
        clickRow("libbad.so");
        VERIFY_CONTAINS(visibleText(), "The driver /opt/libbad.so was left out\nIt crashed.");
    }

    void filtersNarrowTheTreeAndCanBeUndone()
    {
        QTest::keyClicks(named<QLineEdit>("Filter by name or vendor"), "intel");
        QCOMPARE(listed(), "3:0 3:1 0:0");
        toggle("GenuineIntel");
        QCOMPARE(listed(), "3:0 3:1");
        named<QComboBox>("Type of device")->setCurrentText("GPUs");
        QCOMPARE(listed(), "3:0");
        toggle("Intel(R) OpenCL");
        QCOMPARE(listed(), "");
        VERIFY_CONTAINS(visibleText(), "The filters hide 5 of 5.");
        click("Show All");
        QCOMPARE(listed(), "1:1 1:0 3:0 3:1 0:0");
        QCOMPARE(tree()->currentIndex().data(), "GeForce RTX 3080");
    }

    void filteringEverythingAwayLeavesNoStaleDevice()
    {
        page_->setDevices({test::examplePlatforms()[0]}, {});
        QTest::keyClicks(named<QLineEdit>("Filter by name or vendor"), "radeon");
        VERIFY_CONTAINS(visibleText(), "No device passes the filters");
        QVERIFY(visibleText().find("GiB") == std::string::npos);
    }

    void orderAndSelectionSurviveARefresh()
    {
        toggle("List GPUs First");
        QCOMPARE(listed(), "0:0 1:1 1:0 3:1 3:0");
        named<QComboBox>("Order")->setCurrentText("Most compute units");
        clickRow("FPGA Emulator");
        const QSignalSpy refreshes(page_.get(), &DevicesPage::refreshRequested);
        click("Look for devices again");
        QCOMPARE(refreshes.size(), 1);
        page_->setSearching();
        QVERIFY(tree()->isVisible());
        page_->setDevices(test::examplePlatforms(), {});
        QCOMPARE(listed(), "1:1 1:0 3:0 3:1 0:0");
        QCOMPARE(tree()->currentIndex().data(), "FPGA Emulator");
    }

    void propertiesAreSearchedAndCopied()
    {
        clickRow("pthread-Xeon");
        QTest::keySequence(tree(), QKeySequence::Find);
        QTest::keyClicks(QApplication::focusWidget(), "fp64");
        auto* table = named<QTreeView>("Properties");
        QVERIFY(table->isVisible());
        QCOMPARE(secondLevel(table), QStringList{"CL_DEVICE_EXTENSIONS"});
        QVERIFY(table->isExpanded(rowNamed(table, "CL_DEVICE_EXTENSIONS")));
        click("Copy as Text");
        VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "cl_khr_fp64");

        named<QLineEdit>("Search properties")->setText("multiprocessors");
        table->setCurrentIndex(rowNamed(table, "CL_DEVICE_MAX_COMPUTE_UNITS"));
        QTest::keySequence(table, QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "CL_DEVICE_MAX_COMPUTE_UNITS\t64");
        named<QLineEdit>("Search properties")->setText("no such thing");
        VERIFY_CONTAINS(visibleText(), "No property matches.");
    }

    void twoDevicesAreComparedWithDifferencesMarked()
    {
        openTab(2);
        auto* table = named<QTreeView>("Comparison");
        const QModelIndex units = rowNamed(table, "CL_DEVICE_MAX_COMPUTE_UNITS");
        QCOMPARE(units.siblingAtColumn(1).data(), "68");
        QCOMPARE(units.siblingAtColumn(2).data(), "132");
        QCOMPARE(units.data(BadgeRole), "≠");
        QVERIFY(rowNamed(table, "CL_DEVICE_VENDOR").data(BadgeRole).isNull());

        for (QToolButton* button : page_->findChildren<QToolButton*>())
            if (button->isVisible() && button->text() == "Differences Only")
                QTest::mouseClick(button, Qt::LeftButton);
        QCOMPARE(secondLevel(table).size(), 3);
        QTest::keyClick(named<DevicePicker>("Device to compare with"), Qt::Key_Down);
        QCOMPARE(table->model()->headerData(2, Qt::Horizontal), "3:0  Arc A380");
        QVERIFY(secondLevel(table).contains("CL_DEVICE_VENDOR"));
        click("Copy as Text");
        VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "* CL_DEVICE_VENDOR\n");
    }

    void withoutDevicesItSaysWhatToInstall()
    {
        test::addPciDevice(pci_->path().toStdString(), "0x10de", "0x030000");
        page_->setDevices({}, {{"libbad.so", "It hung."}});
        for (const char* part : {"No OpenCL device was found", "libbad.so", "NVIDIA GPU", "PoCL"})
            VERIFY_CONTAINS(visibleText(), part);
        if (debianRelease() != 0) { // other systems get no command
            click("Copy the command");
            VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "nvidia-opencl-icd");
        }

        connect(page_.get(), &DevicesPage::refreshRequested, page_.get(),
                &DevicesPage::setSearching);
        click("Look Again");
        VERIFY_CONTAINS(visibleText(), "Looking for devices");
        page_->setDevices({test::examplePlatforms()[0]}, {});
        QCOMPARE(listed(), "0:0");
        QCOMPARE(QString::fromStdString(visibleText()).count("Compute units"), 1);
        VERIFY_CONTAINS(visibleText(), "The NVIDIA GPU has no working OpenCL driver");
    }

    void aDriversTextIsNeverMarkup()
    {
        std::vector<PlatformInfo> platforms = test::examplePlatforms();
        platforms[1].devices[0].name = "<b>Bold</b>";
        page_->setDevices(platforms, {});
        VERIFY_CONTAINS(visibleText(), "<b>Bold</b>");
        for (const QLabel* label : page_->findChildren<QLabel*>())
            QCOMPARE(label->textFormat(), Qt::PlainText);
        QVERIFY(tree()->currentIndex().data(Qt::ToolTipRole).toString().contains("&lt;b&gt;"));
    }

    void thePickerOffersUsableDevicesAndSpeaksOnlyForTheUser()
    {
        DevicePicker picker;
        const QAbstractItemModelTester tester(picker.model());
        QSignalSpy chosen(&picker, &DevicePicker::deviceChosen);
        QVERIFY(!picker.isEnabled());
        picker.setCurrentDevice("1:0");
        picker.setDevices(test::examplePlatforms());
        QCOMPARE(picker.currentText(), "GeForce RTX 3080");
        QTest::keyClick(&picker, Qt::Key_Up); // only the H100 is above it
        QVERIFY(chosen.empty());
        QTest::keyClick(&picker, Qt::Key_Down);
        QCOMPARE(chosen.size(), 1);
        QCOMPARE(chosen[0][0], "3:0");

        picker.setDevices({}, {{"libbad.so", "It crashed."}});
        QVERIFY(!picker.isEnabled() && picker.currentDevice().isEmpty());
        QVERIFY(picker.toolTip().contains("libbad.so"));
    }

    void thePickerTellsIdenticalCardsApart()
    {
        std::vector<PlatformInfo> platforms{test::examplePlatforms()[1]};
        platforms[0].devices[0].name = "NVIDIA H100";
        DevicePicker picker;
        picker.setDevices(platforms);
        QCOMPARE(picker.itemText(1), "1:0  NVIDIA H100");
    }
};

KERNELPAD_TEST(DevicesPageTest)
#include "devices_page_test.moc"
