#include "fixtures.h"

#include <kernelpad/compute/compute.h>

#include <sstream>

using namespace kernelpad;

class DevicesTest : public QObject {
    Q_OBJECT

    static bool withTwoCpus()
    {
        return test::inOwnProcess("devices", {{"POCL_DEVICES", "pthread basic"}});
    }

    /// PoCL's devices, in its own order.
    static std::vector<Device> cpus()
    {
        for (const Platform& platform : Platform::all())
            if (platform.name() == "Portable Computing Language")
                return platform.devices();
        return {};
    }

private slots:
    void theListingAgreesWithTheDriver()
    {
        const std::vector<Platform> platforms = Platform::all();
        QVERIFY(!platforms.empty());
        for (std::size_t index = 0; index < platforms.size(); ++index) {
            cl_device_id first = nullptr;
            clGetDeviceIDs(platforms[index].handle(), CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
            if (!first)
                continue;
            const Device wrapped(first);
            QVERIFY(wrapped == platforms[index].devices().at(0));
            QCOMPARE(wrapped.platformHandle(), platforms[index].handle());
            QCOMPARE(wrapped.info().id, std::to_string(index) + ":0");
            QCOMPARE(wrapped.name(), describePlatforms().at(index).devices.at(0).name);
        }
    }

    void theDefaultDeviceIsTheBestAndWorks()
    {
        const Device device = Context().device();
        qInfo("The default device is %s.", device.name().c_str());
        QVERIFY(device == candidateDevices().front());
        QCOMPARE(device.whyUnusable(), "");
        const std::size_t simd = device.simdGroupSize();
        QVERIFY(std::has_single_bit(simd) && simd <= device.info().maxWorkGroupSize);
    }

    void filtersNarrowAndOrderTheDevices()
    {
        if (!withTwoCpus())
            return;
        const std::vector<Device> two = cpus();
        QCOMPARE(two.size(), 2U);
        const auto second = [&](const DeviceInfo& info) { return info.id == two[1].info().id; };
        QVERIFY(findDevices({.predicate = second}) == std::vector{two[1]});
        QVERIFY(Context({.predicate = second}).devices() == std::vector{two[1]});
        QVERIFY(findDevices({.type = DeviceType::Cpu, .excludePlatforms = {"portable"}}).empty());

        const auto byUnits = findDevices({.type = DeviceType::Cpu, .orderBy = "max_compute_units"});
        QVERIFY(byUnits.at(0).info().computeUnits >= byUnits.at(1).info().computeUnits);
        VERIFY_ERROR(Device, two[0].name(), Context({.name = "abacus"}));
        VERIFY_ERROR(Device, "no usable accelerator",
                     Context::onAll({.type = DeviceType::Accelerator}));
    }

    void ourVariableGoesBeforePyOpenCls()
    {
        if (!withTwoCpus())
            return;
        const std::vector<Device> two = cpus();
        const std::string first = two.at(0).info().id;
        const std::string second = two.at(1).info().id;
        qputenv("PYOPENCL_CTX", first.c_str());
        QVERIFY(Context().devices() == std::vector{two[0]});
        qputenv("KERNELPAD_DEVICE", second.c_str());
        QVERIFY(Context().devices() == std::vector{two[1]});
        QVERIFY(Context({.type = DeviceType::Cpu}).device() == two[1]);
        QVERIFY(Context::select(first).device() == two[0]);
        QCOMPARE(Context::onAllCpus().devices().size(), 2U);
        VERIFY_ERROR(Device, "limits the choice", Context({.name = two[0].name()}));

        qputenv("KERNELPAD_DEVICE", (first + ",1").c_str());
        QVERIFY(Context().devices() == two);
        QVERIFY(Context::select(second + ",0").devices() == (std::vector{two[1], two[0]}));
        qputenv("KERNELPAD_DEVICE", "abacus");
        VERIFY_ERROR(Device, "KERNELPAD_DEVICE or PYOPENCL_CTX is set. No device matches 'abacus'",
                     Context());
    }

    void theUserChoosesByNumber()
    {
        if (!withTwoCpus())
            return;
        const std::vector<Device> two = cpus();
        std::ostringstream menu;
        const auto answer = [&](const std::vector<Device>& devices, const char* text) {
            std::istringstream in(text);
            return askForDevice(devices, in, menu);
        };
        QVERIFY(answer({two.at(1)}, "nonsense") == two[1]);
        QCOMPARE(menu.str(), "");
        QVERIFY(answer(two, " 2\n") == two[1]);
        VERIFY_CONTAINS(menu.str(), "2  " + two[1].name());
        QVERIFY(answer(two, "\n") == two[0]);
        VERIFY_ERROR(Usage, "from 1 to 2", answer(two, "3\n"));
        // This process reads from a pipe, so nobody is asked.
        QVERIFY(askForDevice() == candidateDevices().front());
    }

    void twoDevicesShareAContextWithAQueueEach()
    {
        if (!withTwoCpus())
            return;
        const Context context(cpus());
        const std::vector<Queue> queues = makeQueues(context);
        QCOMPARE(queues.size(), 2U);
        QVERIFY(queues[1].device() == context.devices()[1]);

        Kernel add(Program(context, "kernel void add(global int* a, int b)"
                                    "{ a[get_global_id(0)] = 10 * a[get_global_id(0)] + b; }"),
                   "add");
        const DeviceArray a(queues[0], std::vector{1, 2});
        queues[1].waitFor({add.launch(queues[0], {2}, a, 3)});
        add.launch(queues[1], {2}, a, 4);
        QCOMPARE(a.toVector<int>(queues[1]), (std::vector{134, 234}));

        const Device& first = context.device();
        VERIFY_ERROR(Argument, "isn't one of the context's",
                     Queue(Context(first), queues[1].device()));
        VERIFY_ERROR(Argument, "twice", Context(std::vector{first, first}));
        VERIFY_ERROR(Device, "empty", Context(std::vector<Device>()));
    }
};

KERNELPAD_TEST(DevicesTest)
#include "devices_test.moc"
