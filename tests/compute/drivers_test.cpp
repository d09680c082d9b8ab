#include "fixtures.h"

#include <kernelpad/compute/compute.h>

#include <QTemporaryDir>

#include <fstream>

using namespace kernelpad;

class DriversTest : public QObject {
    Q_OBJECT

    /// Runs the test where the loader finds the drivers of these libraries, and no others.
    static bool withDrivers(const std::vector<std::string>& libraries)
    {
        const QTemporaryDir vendors;
        for (std::size_t i = 0; i < libraries.size(); ++i)
            std::ofstream(vendors.filePath(QString("%1.icd").arg(i)).toStdString())
                << libraries[i] << '\n';
        return test::inOwnProcess(
            "drivers", {{"OCL_ICD_VENDORS", vendors.path() + '/'}, {"OCL_ICD_FILENAMES", ""}});
    }

    static bool besidePocl()
    {
        return withDrivers(
            {QCoreApplication::applicationDirPath().toStdString() + "/driver-faulty.so",
             "libpocl.so.2"});
    }

    static Device named(const char* name) { return findDevices({.name = name}).at(0); }

private slots:
    void withoutADriverTheListIsEmptyAndTheErrorSaysWhatToInstall()
    {
        if (!withDrivers({}))
            return;
        QVERIFY(describePlatforms().empty());
        QVERIFY(findDevices().empty());
        VERIFY_ERROR(Device, "Install", Context());
        VERIFY_ERROR(Device, "Install PoCL", Context::onAllCpus());
    }

    void aFailingPlatformHidesNoOther()
    {
        if (!besidePocl())
            return;
        std::map<std::string, PlatformInfo> platforms;
        for (const PlatformInfo& platform : describePlatforms())
            platforms[platform.name] = platform;
        QCOMPARE(platforms.size(), 4U);
        VERIFY_CONTAINS(platforms["Fake empty"].problem, "finds no device");
        VERIFY_CONTAINS(platforms["Fake broken"].problem, "CL_OUT_OF_HOST_MEMORY");
        QCOMPARE(platforms["Fake faulty"].devices.size(), 2U);
        QCOMPARE(platforms["Portable Computing Language"].problem, "");
    }

    void aTrialRunGivesTheReasonAgainstADevice()
    {
        if (!besidePocl())
            return;
        std::map<std::string, std::string> reasons;
        for (const DeviceInfo& device : allDevices(describePlatforms(DeviceCheck::Run)))
            reasons[device.platform.starts_with("Fake") ? device.name : "PoCL"] =
                device.unusableReason;
        VERIFY_CONTAINS(reasons.at("Busy card"), "CL_DEVICE_NOT_AVAILABLE");
        VERIFY_CONTAINS(reasons.at("Plain chip"), "Making a queue failed");
        QCOMPARE(reasons.at("PoCL"), "");
    }

    void theDefaultPassesOverAGpuThatRefusesAContext()
    {
        if (!besidePocl())
            return;
        QCOMPARE(candidateDevices().front().name(), "Busy card");
        QCOMPARE(Context().device().info().platform, "Portable Computing Language");
        VERIFY_ERROR(Device, "Making a context on Busy card failed", Context::select("gpu"));
        VERIFY_ERROR(Device, "Busy card", Context::onAllGpus());
    }

    void aContextStaysOnOnePlatform()
    {
        if (!besidePocl())
            return;
        const Device plain = named("Plain chip");
        QVERIFY(bestCpuDevice() == plain);
        QVERIFY(Context::onAllCpus().devices() == std::vector{plain});
        const Context largest = Context::onAll({.type = DeviceType::Cpu});
        QCOMPARE(std::ranges::count(largest.devices(), plain), 0);
        VERIFY_ERROR(Argument, "different platforms",
                     Context(std::vector{plain, largest.device()}));
    }

    void missingFeaturesAreNamed()
    {
        if (!besidePocl())
            return;
        const Context context(named("Plain chip"));
        QVERIFY(!context.device().hasSvm());
        QVERIFY(!hasImages(context));
        VERIFY_ERROR(Device, "Plain chip has no shared virtual memory", Allocator::svm(context));
        VERIFY_ERROR(Device, "Plain chip has no images", Image(context, {4, 4}));
        VERIFY_ERROR(Device, "Plain chip has no images", Sampler(context));
    }
};

KERNELPAD_TEST(DriversTest)
#include "drivers_test.moc"
