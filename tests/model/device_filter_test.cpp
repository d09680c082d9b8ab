#include "support/example_devices.h"
#include "support/test.h"

#include <kernelpad/model/devices/device_filter.h>

using namespace kernelpad;

class DeviceFilterTest : public QObject {
    Q_OBJECT

    static std::string ids(const std::vector<DeviceInfo>& devices)
    {
        std::string text;
        for (const DeviceInfo& device : devices)
            text += (text.empty() ? "" : " ") + device.id;
        return text;
    }

    std::string filtered(const DeviceFilter& filter) const
    {
        return ids(filterDevices(devices_, filter));
    }

    std::string selected(std::string_view selector) const
    {
        return ids(selectDevices(devices_, selector));
    }

    std::vector<DeviceInfo> devices_ = allDevices(test::examplePlatforms());

private slots:
    void gpusComeFirstThenLargerMemories()
    {
        QCOMPARE(filtered({}), "1:1 1:0 3:0 3:1 0:0");
        QCOMPARE(filtered({.preferGpus = false}), "0:0 1:1 3:1 1:0 3:0");
    }

    void aGraphicsCardBeatsAnIntegratedGpuAndASoftwareOneComesLast()
    {
        const auto device = [](const char* id, const char* name, DeviceType type, int log2GiB,
                               bool unified) {
            DeviceInfo made;
            made.id = id;
            made.name = name;
            made.type = type;
            made.globalMemSize = std::uint64_t{1} << 30 << log2GiB;
            made.properties = {{"CL_DEVICE_HOST_UNIFIED_MEMORY", unified},
                               {"CL_DEVICE_GLOBAL_MEM_SIZE", made.globalMemSize}};
            return made;
        };
        QCOMPARE(ids(selectDevices({device("0:0", "llvmpipe (LLVM 15)", DeviceType::Gpu, 6, true),
                                    device("1:0", "pthread", DeviceType::Cpu, 5, true),
                                    device("2:0", "Iris Xe", DeviceType::Gpu, 4, true),
                                    device("3:0", "GeForce", DeviceType::Gpu, 2, false)},
                                   "")),
                 "3:0 2:0 1:0 0:0");
    }

    void eachConditionNarrowsTheList()
    {
        QCOMPARE(filtered({.type = DeviceType::Accelerator}), "3:1");
        QCOMPARE(filtered({.vendor = "INTEL"}), "3:0 3:1 0:0");
        QCOMPARE(filtered({.type = DeviceType::Gpu, .vendor = "intel"}), "3:0");
        QCOMPARE(filtered({.name = "rtx"}), "1:0");
        QCOMPARE(filtered({.excludePlatforms = {"cuda", "portable", ""}}), "3:0 3:1");
        QCOMPARE(filtered({.excludeVendors = {"intel"}}), "1:1 1:0");
        QCOMPARE(filtered({.predicate = &DeviceInfo::fp64}), "0:0");
    }

    void anyNumericPropertyOrdersInEitherSpelling()
    {
        QCOMPARE(filtered({.orderBy = "max_compute_units"}), "1:1 3:0 1:0 3:1 0:0");
        QCOMPARE(filtered({.orderBy = "CL_DEVICE_MAX_COMPUTE_UNITS", .preferGpus = false}),
                 "1:1 3:0 1:0 0:0 3:1");
    }

    void computeUnitsBreakATie()
    {
        QCOMPARE(filtered({.orderBy = "local_mem_size"}), "1:1 3:0 1:0 3:1 0:0");
        QCOMPARE(filtered({.orderBy = "warp_size_nv"}), "1:1 3:0 1:0 3:1 0:0");
    }

    void aWrongOrderIsRefusedEvenWithoutDevices()
    {
        VERIFY_ERROR(Usage, "Did you mean 'global_mem_size'?",
                     filterDevices({}, {.orderBy = "global_memsize"}));
        VERIFY_ERROR(Usage, "isn't a numeric property", filtered({.orderBy = "name"}));
    }

    void selectorsGiveUsableDevicesBestFirst()
    {
        QCOMPARE(selected(""), "1:0 3:0 3:1 0:0");
        QCOMPARE(selected("0:0"), "0:0");
        QCOMPARE(selected("3"), "3:0 3:1");
        QCOMPARE(selected(" GPU "), "1:0 3:0");
        QCOMPARE(selected("3080"), "1:0");
        QCOMPARE(selected("portable"), "0:0");
        QCOMPARE(selected("genuine"), "0:0");
        QCOMPARE(selected("intel:fpga"), "3:1");
        QCOMPARE(selected("3:1,0"), "3:1 3:0");
    }

    void aNameMayHoldAColon()
    {
        const DeviceInfo amd =
            test::exampleDevice("0:0", "ROCm", "gfx90a:xnack-", "AMD", DeviceType::Gpu, 104, 64);
        QCOMPARE(ids(selectDevices({amd}, "gfx90a:xnack-")), "0:0");
    }

    void aFailedChoiceListsWhatThereIs()
    {
        VERIFY_ERROR(Device, "3:0  Arc A380 (gpu, Intel(R) OpenCL)", selected("radeon"));
        VERIFY_ERROR(Device, "No device matches '8'", selected("8"));
        VERIFY_ERROR(Device, "No device matches '3:0,7'", selected("3:0,7"));
        VERIFY_ERROR(Device, "can't be used: Another program has it.", selected("h100"));
        VERIFY_ERROR(Device, "pocl-opencl-icd", selectDevices({}));
    }

    void theEnvironmentIsReadAsPyOpenclReadsIt()
    {
        qunsetenv("KERNELPAD_DEVICE");
        qunsetenv("PYOPENCL_CTX");
        QCOMPARE(selectorFromEnvironment(), "");
        // A lone word is a platform there, so it doesn't find the GenuineIntel processor.
        for (const auto& [context, want] : {std::pair{"intel", "3:0 3:1"}, std::pair{":0", "0:0"},
                                            std::pair{"1", "1:0"}, std::pair{"3:1", "3:1"}}) {
            qputenv("PYOPENCL_CTX", context);
            QCOMPARE(selected(selectorFromEnvironment()), want);
        }
        qputenv("KERNELPAD_DEVICE", "cpu");
        QCOMPARE(selectorFromEnvironment(), "cpu");
        qunsetenv("KERNELPAD_DEVICE");
        qunsetenv("PYOPENCL_CTX");
    }

    void aMakersCpuDriverBeatsPoclWhichBeatsASimulator()
    {
        const auto cpu = [](const char* id, const char* platform) {
            return test::exampleDevice(id, platform, "Xeon", "Intel", DeviceType::Cpu, 8, 8);
        };
        std::vector all{cpu("0:0", "Oclgrind"), cpu("1:0", "Portable Computing Language"),
                        cpu("2:0", "Intel(R) OpenCL")};
        QCOMPARE(bestCpuDevice(all).value().id, "2:0");
        all[2].unusableReason = "It is broken.";
        QCOMPARE(bestCpuDevice(all).value().id, "1:0");
        QVERIFY(!bestCpuDevice({devices_[1]}));
    }

    void typesAreNamedAndRead()
    {
        QCOMPARE(parseDeviceType("GPU"), DeviceType::Gpu);
        QCOMPARE(parseDeviceType(deviceTypeName(DeviceType::Accelerator)), DeviceType::Accelerator);
        QVERIFY(!parseDeviceType("all"));
        VERIFY_ERROR(Usage, "gpu, accelerator, cpu or all", parseDeviceType("tpu"));
    }
};

KERNELPAD_TEST(DeviceFilterTest)
#include "device_filter_test.moc"
