#include "support/test.h"
#include "window_driver.h"

#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/timing/speed_tracker.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QDialog>
#include <QTabWidget>
#include <QTreeWidget>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

ui::SpeedTracker& trackerOf(WindowDriver& driver)
{
    return driver.window().page().speed();
}

bool runAndTime(WindowDriver& driver)
{
    return driver.run() &&
           QTest::qWaitFor([&] { return !trackerOf(driver).isMeasuring(); }, patience);
}

void showSpeed(WindowDriver& driver, int page)
{
    driver.window().findChild<QTabWidget*>("views")->setCurrentIndex(1);
    driver.window().findChild<QTabWidget*>("speedPages")->setCurrentIndex(page);
}

/// Whether a verdict and its interval are on show. Which verdict it is depends on the noise.
bool comparesWith(WindowDriver& driver, const QString& other)
{
    return QString::fromStdString(driver.shown())
        .contains(QRegularExpression("(from|than) " + other + R"(( shows in this noise)? \(\d)"));
}

} // namespace

class SpeedTest : public QObject {
    Q_OBJECT

private slots:
    void aKernelIsRacedAgainstTheBuiltInWithTheSameResult()
    {
        const Folder folder;
        WindowDriver driver(folder.put("a.kpad", loadExample("matmul").text));
        QVERIFY(runAndTime(driver));
        showSpeed(driver, 0);
        QVERIFY(driver.click("Race"));
        QTRY_VERIFY_WITH_TIMEOUT(!trackerOf(driver).raceResult().isEmpty(), patience);
        VERIFY_CONTAINS(driver.shown(),
                        "% of the built-in matmul's speed. It makes the same 'C' from 'A'");
        QVERIFY(runAndTime(driver));
        QCOMPARE(trackerOf(driver).raceResult(), "");
    }

    void eachRunIsTimedAndAChangeGetsAVerdict()
    {
        WindowDriver driver;
        QVERIFY(runAndTime(driver));
        VERIFY_CONTAINS(driver.shown(), "samples, warm cache");
        VERIFY_CONTAINS(driver.shown(), "Change something and run again");
        QCOMPARE(driver.verdict(), "1 of 1 checks hold");
        const double median =
            estimate(trackerOf(driver).current()->timing->subjects[0].total.seconds).median;
        VERIFY_CONTAINS(driver.shown(), "Kernel time " + formatDuration(median));
        QCOMPARE(cellStatus({Place::Section::Steps, {0}}, driver.notebook(), driver.state(),
                            trackerOf(driver).stepTimes())
                     .figure.toStdString(),
                 formatDuration(median));

        driver.retype("2 * a[i]", "a[i] + a[i]");
        QVERIFY(runAndTime(driver));
        QVERIFY2(comparesWith(driver, "run 1"), driver.shown().c_str());
        driver.retype("a[i] + a[i]", "3 * a[i]");
        QVERIFY(runAndTime(driver));
        VERIFY_CONTAINS(driver.shown(), "No verdict, as the results aren't those of run 2");

        showSpeed(driver, 0);
        auto* history = driver.window().findChild<QTreeWidget*>("history");
        QCOMPARE(history->topLevelItemCount(), 3);
        QCOMPARE(history->topLevelItem(0)->text(1) + ", " + history->topLevelItem(0)->text(3),
                 "source, wrong");
        history->setCurrentItem(history->topLevelItem(2));
        QVERIFY(driver.click("Restore"));
        QCOMPARE(driver.notebook().program, loadExample("hello").notebook.program);
        driver.press(QKeySequence::Undo);
        VERIFY_CONTAINS(driver.notebook().program.source, "3 * a[i]");
    }

    void thePinnedBaselineKeepsItsSourceAcrossEditsAndRestarts()
    {
        const Folder folder;
        Notebook notebook = loadExample("hello").notebook;
        folder.put("k.cl", notebook.program.source);
        notebook.program = {.files = {"k.cl"}};
        const std::filesystem::path file = folder.put("a.kpad", formatNotebook(notebook));
        {
            WindowDriver driver(file);
            QVERIFY(runAndTime(driver));
            driver.press(Qt::CTRL | Qt::Key_B);
            VERIFY_CONTAINS(driver.shown(), "This is the baseline");
        }
        folder.put("k.cl", "__kernel void twice(__global float *a) { a[get_global_id(0)] *= 2; }");
        WindowDriver driver(file);
        QVERIFY(runAndTime(driver));
        QVERIFY2(comparesWith(driver, "the baseline"), driver.shown().c_str());

        showSpeed(driver, 0);
        auto* history = driver.window().findChild<QTreeWidget*>("history");
        history->setCurrentItem(history->topLevelItem(1));
        QVERIFY(driver.click("Show Source"));
        const auto* source = driver.window().findChild<QDialog*>()->findChild<ui::KernelEditor*>();
        VERIFY_CONTAINS(std::string(source->contents()), "2 * a[i]");
        QVERIFY(source->isReadOnly());
        QVERIFY(driver.click("Unpin"));
        WindowDriver later(file);
        QVERIFY(!trackerOf(later).history().baseline());
    }

    void aKernelThatPrintsIsRepeatedOnlyOnRequest()
    {
        WindowDriver driver;
        driver.retype("a[i] = ", R"(if (i == 0) printf("once"); a[i] = )");
        QVERIFY(runAndTime(driver));
        VERIFY_CONTAINS(driver.shown(), "printf distorts");
        driver.press(Qt::CTRL | Qt::Key_M);
        QVERIFY(trackerOf(driver).isMeasuring());
        driver.press(Qt::SHIFT | Qt::Key_F5);
        QVERIFY(!trackerOf(driver).isMeasuring() && !trackerOf(driver).current()->timing);
        QVERIFY(driver.click("Measure"));
        QTRY_VERIFY_WITH_TIMEOUT(trackerOf(driver).current()->timing.has_value(), patience);
    }

    void theRooflineMeasuresTheDeviceAndPlacesTheStep()
    {
        WindowDriver driver;
        QVERIFY(runAndTime(driver));
        showSpeed(driver, 1);
        QVERIFY(driver.click("Measure This Device"));
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(driver.shown(), "twice: ");
        VERIFY_CONTAINS(driver.shown(), " % of ");
    }

    void timingLeavesASearchForDevicesAlone()
    {
        WindowDriver driver;
        QVERIFY(runAndTime(driver));
        driver.window().session().findDevices();
        trackerOf(driver).runOnEveryDevice();
        trackerOf(driver).measureRoofs();
        trackerOf(driver).measure();
        QVERIFY(driver.settle());
        QCOMPARE(trackerOf(driver).current()->number, 2U);
        QVERIFY(trackerOf(driver).current()->timing);
    }

    void oneKeyRunsOnEveryDevice()
    {
        qputenv("POCL_DEVICES", "pthread basic");
        WindowDriver driver;
        QVERIFY(driver.settle());
        driver.press(Qt::CTRL | Qt::Key_F5);
        QVERIFY(driver.settle());
        auto* devices = driver.window().findChild<QTreeWidget*>("deviceRuns");
        QVERIFY(devices->isVisible() && devices->topLevelItemCount() >= 2);
        QCOMPARE(devices->findItems("fastest", Qt::MatchExactly, 2).size(), 1);
        QCOMPARE(devices->findItems("as long", Qt::MatchEndsWith, 2).size(),
                 devices->topLevelItemCount() - 1);
    }
};

KERNELPAD_TEST(SpeedTest)
#include "speed_test.moc"
