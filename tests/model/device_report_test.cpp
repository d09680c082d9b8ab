#include "support/example_devices.h"
#include "support/folder.h"
#include "support/test.h"

#include <kernelpad/model/devices/device_advice.h>
#include <kernelpad/model/devices/device_report.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/model/devices/device_table.h>

#include <QTemporaryDir>

using namespace kernelpad;
using Names = std::vector<std::string>;

namespace {

std::string rowNames(const std::vector<PropertyRow>& groups)
{
    std::string text;
    for (const PropertyRow& group : groups)
        for (const PropertyRow& row : group.children)
            text += (text.empty() ? "" : " ") + row.name.substr(std::size("CL_DEVICE"));
    return text;
}

} // namespace

class DeviceReportTest : public QObject {
    Q_OBJECT

    std::vector<PlatformInfo> platforms_ = test::examplePlatforms();
    DeviceInfo cpu_ = platforms_[0].devices[0];
    DeviceInfo gpu_ = platforms_[1].devices[0];

private slots:
    void valuesAreShownWithTheirUnits()
    {
        const auto figure = [](const char* name, std::uint64_t value) {
            return formatProperty({name, value});
        };
        QCOMPARE(figure("CL_DEVICE_LOCAL_MEM_SIZE", 49152), "48.0 KiB (49,152 bytes)");
        QCOMPARE(figure("CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", 64), "64 bytes");
        QCOMPARE(figure("CL_DEVICE_MEM_BASE_ADDR_ALIGN", 1024), "1,024 bits");
        QCOMPARE(figure("CL_DEVICE_MAX_CLOCK_FREQUENCY", 1980), "1,980 MHz");
        QCOMPARE(figure("CL_DEVICE_VENDOR_ID", 0x10DE), "0x10de");
        QCOMPARE(formatProperty({"CL_DEVICE_MAX_WORK_ITEM_SIZES", gpu_.maxWorkItemSizes}),
                 "1,024 × 1,024 × 64");
        QCOMPARE(formatProperty({"CL_DEVICE_EXTENSIONS", Names{}}), "none");
    }

    void theSummaryLeavesOutFiguresThatTheDriverWithheld()
    {
        VERIFY_CONTAINS(deviceReport(gpu_), "10.0 GiB     One buffer can take 2.50 GiB.");
        VERIFY_CONTAINS(deviceReport(gpu_), "Double precision (fp64)  no");
        VERIFY_CONTAINS(deviceReport(cpu_), "Double precision (fp64)  yes");
        const std::string text = deviceReport(gpu_);
        QVERIFY(text.find("MHz") == std::string::npos && text.find("Cache") == std::string::npos);
        for (const SummaryLine& line : deviceSummary({}))
            QCOMPARE(line.supported, false);
    }

    void theSummaryGivesTheNewestLanguageVersion()
    {
        DeviceInfo device = gpu_;
        device.properties.push_back({"CL_DEVICE_OPENCL_C_VERSION", std::string("OpenCL C 1.2")});
        VERIFY_CONTAINS(deviceReport(device), "OpenCL C up to 1.2.");
        device.properties.push_back(
            {"CL_DEVICE_OPENCL_C_ALL_VERSIONS", Names{"OpenCL C 3.0.0", "OpenCL C 1.1.0"}});
        VERIFY_CONTAINS(deviceReport(device), "OpenCL C up to 3.0.");
    }

    void theReportNamesEverythingThatIsWrong()
    {
        const std::string text = devicesReport(platforms_, {{"libbad.so", "It crashed."}});
        QVERIFY(text.starts_with("1:1  NVIDIA H100\n  Can't be used"));
        QVERIFY(text.ends_with("The platform Clover has no device. It found no card.\n\n"
                               "The driver libbad.so was left out. It crashed.\n"));
        VERIFY_CONTAINS(devicesReport(platforms_, {}, {.name = "radeon"}), "leave out 5 devices");
        QCOMPARE(devicesReport({}, {}), "There is no OpenCL device.\n");
    }

    void theFullReportHasTheDevicesAndItsPlatformsProperties()
    {
        const QString text = QString::fromStdString(
            devicesReport(platforms_, {}, {.name = "rtx"}, ReportDetail::Properties));
        QVERIFY(text.simplified().contains("CL_DEVICE_MAX_COMPUTE_UNITS 68"));
        QVERIFY(text.simplified().contains("CL_PLATFORM_NAME NVIDIA CUDA"));
        QCOMPARE(text.count("CL_PLATFORM_NAME"), 1);
    }

    void searchingLooksAtNamesValuesAndMeanings()
    {
        const auto table = propertyTable({cpu_.properties});
        QCOMPARE(rowNames(narrowTable(table, "SIZE local")), "LOCAL_MEM_SIZE");
        QCOMPARE(rowNames(narrowTable(table, "49152")), "LOCAL_MEM_SIZE");
        QCOMPARE(rowNames(narrowTable(table, "multiprocessors")), "MAX_COMPUTE_UNITS");
        QVERIFY(narrowTable(table, "no such thing").empty());

        const PropertyRow extensions = narrowTable(table, "fp64").at(0).children.at(0);
        QVERIFY(extensions.matchesInside);
        QCOMPARE(extensions.children.size(), 1U);
        QCOMPARE(extensions.children[0].name, "cl_khr_fp64");
    }

    void aComparisonFindsWhatDiffersDownToListItems()
    {
        const auto table = narrowTable(propertyTable({cpu_.properties, gpu_.properties}), "", true);
        QCOMPARE(rowNames(table), "NAME VENDOR MAX_COMPUTE_UNITS GLOBAL_MEM_SIZE EXTENSIONS");
        const std::vector<PropertyRow>& items = table.back().children.back().children;
        QCOMPARE(items.size(), 1U);
        QCOMPARE(items[0].values, (Names{"yes", "no"}));
        VERIFY_CONTAINS(tableText(table, {"Xeon", "RTX"}),
                        "* CL_DEVICE_MAX_COMPUTE_UNITS\n    Xeon  64\n    RTX   68\n");
    }

    void aMissingPropertyDiffersButAnotherOrderDoesNot()
    {
        const auto table = propertyTable(
            {{{"CL_DEVICE_EXTENSIONS", Names{"a", "b"}}},
             {{"CL_DEVICE_EXTENSIONS", Names{"b", "a"}}, {"CL_DEVICE_PIPE_SUPPORT", true}}});
        QCOMPARE(rowNames(narrowTable(table, "", true)), "PIPE_SUPPORT");
        QCOMPARE(table.back().children.back().values, (Names{"not reported", "yes"}));
    }

    void adviceFitsTheGpusInTheMachine()
    {
        const QTemporaryDir folder;
        const std::filesystem::path pci = folder.path().toStdString();
        test::addPciDevice(pci, "0x10de", "0x030200");
        test::addPciDevice(pci, "0x1002", "0x030000");
        test::addPciDevice(pci, "0x8086", "0x060000"); // a bridge
        test::addPciDevice(pci, "0x1a03", "0x030000"); // a server's console
        test::addPciDevice(pci, "garbled", "");

        const std::vector<DriverAdvice> none = driverAdvice({}, pci, 13);
        QCOMPARE(none.size(), 3U);
        VERIFY_CONTAINS(none[0].command, "nvidia-opencl-icd");
        VERIFY_CONTAINS(none[1].command, "mesa-opencl-icd");
        VERIFY_CONTAINS(adviceText(none), "\n    sudo apt install pocl-opencl-icd\n");

        const std::vector<DriverAdvice> some = driverAdvice(platforms_, pci);
        QCOMPARE(some.size(), 1U);
        VERIFY_CONTAINS(some[0].title, "AMD");
    }

    void onlyAKnownReleaseGetsACommand()
    {
        const test::Folder folder;
        QCOMPARE(debianRelease(folder.put("a", "VERSION_ID=\"12\"\nID=debian\n")), 12);
        QCOMPARE(debianRelease(folder.put("b", "ID=debian\nVERSION_ID=\"13\"")), 13);
        QCOMPARE(debianRelease(folder.put("c", "ID=other\nID_LIKE=debian\nVERSION_ID=12\n")), 0);
        QCOMPARE(debianRelease(folder / "missing"), 0);

        for (const char* vendor : {"0x10de", "0x1002", "0x8086"})
            test::addPciDevice(folder / "pci", vendor, "0x030000");
        const std::vector<DriverAdvice> elsewhere = driverAdvice({}, folder / "pci", 0);
        QCOMPARE(std::ranges::count(elsewhere, "", &DriverAdvice::command), 4);
        QCOMPARE(driverAdvice({}, folder / "pci", 12).at(1).command, "");
    }

    void rusticlIsSwitchedOnAndNotInstalledAgain()
    {
        const test::Folder pci;
        test::addPciDevice(pci.path(), "0x1002", "0x030000");
        const auto command = [&](int debian) {
            return driverAdvice({{.name = "rusticl"}}, pci.path(), debian).at(0).command;
        };
        qunsetenv("RUSTICL_ENABLE");
        VERIFY_CONTAINS(whyPlatformIsEmpty("rusticl"),
                        "not set. Start Kernelpad with RUSTICL_ENABLE=");
        QCOMPARE(command(13), "RUSTICL_ENABLE=radeonsi kernelpad");
        QCOMPARE(command(12), ""); // its rusticl can't run that card
        qputenv("RUSTICL_ENABLE", "radeonsi");
        VERIFY_CONTAINS(whyPlatformIsEmpty("rusticl"), "that is 'radeonsi'");
        VERIFY_CONTAINS(command(13), "apt install");
        qunsetenv("RUSTICL_ENABLE");
    }

    void aMakersProcessorIsNotItsGpu()
    {
        const QTemporaryDir folder;
        test::addPciDevice(folder.path().toStdString(), "0x8086", "0x030000");
        VERIFY_CONTAINS(adviceText(driverAdvice({platforms_[0]}, folder.path().toStdString(), 12)),
                        "intel-opencl-icd");
    }

    void anOldDriverCallsForAdviceButABusyGpuDoesNot()
    {
        const QTemporaryDir folder;
        const std::filesystem::path pci = folder.path().toStdString();
        test::addPciDevice(pci, "0x10de", "0x030000");
        PlatformInfo platform{.devices = {cpu_, gpu_}};
        platform.devices[1].unusableReason = "It has OpenCL 1.1.";
        VERIFY_CONTAINS(adviceText(driverAdvice({platform}, pci)), "NVIDIA");
        platform.devices[1].properties.push_back({"CL_DEVICE_AVAILABLE", false});
        QVERIFY(driverAdvice({platform}, pci).empty());
    }

    void withoutAPciFolderThereIsStillPocl()
    {
        VERIFY_CONTAINS(adviceText(driverAdvice({}, "no/such/folder", 12)), "pocl-opencl-icd");
        QVERIFY(driverAdvice(platforms_, "no/such/folder").empty());
    }
};

KERNELPAD_TEST(DeviceReportTest)
#include "device_report_test.moc"
