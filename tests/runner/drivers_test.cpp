#include "support/worker.h"

#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/protocol/drivers.h>
#include <kernelpad/runner/device_search.h>
#include <kernelpad/runner/examples.h>

using namespace kernelpad;
using namespace kernelpad::test;

class DriversTest : public QObject {
    Q_OBJECT

    const std::vector<std::string> installed_ = installedDrivers();
    const QProcessEnvironment usual_ = QProcessEnvironment::systemEnvironment();

    static std::string fake(const std::string& fault)
    {
        return QCoreApplication::applicationDirPath().toStdString() + "/driver-" + fault + ".so";
    }

    /// Searches where the loader finds these drivers, and perhaps the machine's own.
    DeviceList search(Worker& worker, std::vector<std::string> drivers, bool alone = false) const
    {
        if (!alone)
            drivers.insert(drivers.end(), installed_.begin(), installed_.end());
        for (std::size_t i = 0; i < drivers.size(); ++i)
            worker.folder.put(fmt::format("{}.icd", i), drivers[i] + '\n');
        qputenv("OCL_ICD_VENDORS", (worker.folder.path() / "").c_str());
        qunsetenv("OCL_ICD_FILENAMES");

        DeviceList list;
        QEventLoop loop;
        DeviceSearch deviceSearch(worker.client);
        deviceSearch.start({}, [&](const DeviceList& found) {
            list = found;
            loop.quit();
        });
        loop.exec();
        return list;
    }

    static std::string runHello(Worker& worker)
    {
        return worker.run({.notebook = loadExample("hello").notebook});
    }

private slots:
    void cleanup()
    {
        for (const char* name :
             {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "KERNELPAD_DRIVER_TIMEOUT"}) {
            qunsetenv(name);
            if (usual_.contains(name))
                qputenv(name, usual_.value(name).toLocal8Bit());
        }
    }

    void aDriverThatIsNamedTwiceIsListedOnce()
    {
        Worker worker;
        QCOMPARE(search(worker, {installed_.front(), installed_.front()}, true).platforms.size(),
                 1U);
    }

    void driversThatAbortOrHangAreNamedAndHideNoOther()
    {
        qputenv("KERNELPAD_DRIVER_TIMEOUT", "5");
        Worker worker;
        const DeviceList list = search(worker, {fake("hangs"), fake("aborts")});
        QCOMPARE(list.problems.size(), 2U);
        QCOMPARE(list.problems[0].library, fake("aborts"));
        VERIFY_CONTAINS(list.problems[0].message, "SIGABRT");
        VERIFY_CONTAINS(list.problems[0].message, "It said: firmware too old");
        QCOMPARE(list.problems[1].library, fake("hangs"));
        VERIFY_CONTAINS(list.problems[1].message, "no answer in 5");
        QVERIFY(!allDevices(list.platforms).empty());

        // A fresh worker leaves them out as well.
        worker.client.stop();
        QCOMPARE(runHello(worker), "");
    }

    void theOnlyDriverIsNamedIfItHangs()
    {
        qputenv("KERNELPAD_DRIVER_TIMEOUT", "1");
        Worker worker;
        const DeviceList list = search(worker, {fake("hangs")}, true);
        QVERIFY(list.platforms.empty());
        QCOMPARE(list.problems.at(0).library, fake("hangs"));
        VERIFY_CONTAINS(runHello(worker), "device: ");
    }

    void theTemporaryFilesOfAKilledDriverGoWithOurOwn()
    {
        qputenv("KERNELPAD_DRIVER_TIMEOUT", "1");
        Worker worker;
        search(worker, {fake("hangs")}, true);
        QTRY_VERIFY(QDir(worker.scratch.path()).exists("hung-driver.tmp"));
    }

    void emptyPlatformsAndFailingPropertiesHideNothing()
    {
        Worker worker;
        const DeviceList list = search(worker, {fake("faulty")});
        QVERIFY(list.problems.empty());
        VERIFY_CONTAINS(findNamed(list.platforms, "Fake empty")->problem, "finds no device");
        const DeviceInfo& card = findNamed(list.platforms, "Fake faulty")->devices.at(0);
        QCOMPARE(card.name, "Busy card");
        QCOMPARE(card.globalMemSize, 0U);

        // That GPU would be the first choice, but it refuses a context.
        QCOMPARE(runHello(worker), "");
        QVERIFY(worker.outcome.report.device->platform != "Fake faulty");
        VERIFY_CONTAINS(worker.run({.device = "Busy card"}), "device: Busy card can't be used");
    }

    void aDriverThatWontLoadComesWithTheLoadersReason()
    {
        Worker worker;
        const std::string text = worker.folder.put("text.so", std::string(2000, 'x')).string();
        const DeviceList list =
            search(worker, {"/no/such/driver.so", text, "libm.so.6", fake("needy")});
        std::map<std::string, std::string> reasons;
        for (const DriverProblem& problem : list.problems)
            reasons[problem.library] = problem.message;
        QCOMPARE(reasons.size(), 4U);
        VERIFY_CONTAINS(reasons["/no/such/driver.so"],
                        "No such file or directory. Install the driver again");
        VERIFY_CONTAINS(reasons[text], "invalid ELF header");
        VERIFY_CONTAINS(reasons["libm.so.6"], "no OpenCL driver");
        VERIFY_CONTAINS(reasons[fake("needy")], "driver-aborts.so: cannot open");
        VERIFY_CONTAINS(reasons[fake("needy")], "LD_LIBRARY_PATH");
        QCOMPARE(runHello(worker), "");
    }

    void withNoPlatformARunSaysWhatToInstall()
    {
        Worker worker;
        const DeviceList list = search(worker, {}, true);
        QVERIFY(list.platforms.empty() && list.problems.empty());
        VERIFY_CONTAINS(runHello(worker), "Install");
        QCOMPARE(worker.outcome.report.errors.at(0).kind, ErrorKind::Device);
    }
};

KERNELPAD_TEST(DriversTest)
#include "drivers_test.moc"
