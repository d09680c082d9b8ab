#include "support/test.h"

#include <kernelpad/model/devices/device_catalogue.h>
#include <kernelpad/model/devices/device_decode.h>
#include <kernelpad/model/devices/device_report.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/model/devices/device_table.h>

#include <map>
#include <random>
#include <set>

using namespace kernelpad;

namespace {

using Answers = std::map<std::string, std::string>;

template <typename T>
std::string bytesOf(std::initializer_list<T> values)
{
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

std::string padded(std::string text, std::size_t size)
{
    text.resize(size);
    return text;
}

/// The keys are property names without "CL_DEVICE_".
DeviceInfo decodeAnswers(const Answers& answers)
{
    return decodeDevice([&](std::uint32_t code) -> std::optional<std::string> {
        for (const auto& [name, bytes] : answers)
            if (findPropertySpec("CL_DEVICE_" + name)->code == code)
                return bytes;
        return std::nullopt;
    });
}

std::string shown(const DeviceInfo& device, const std::string& name)
{
    const PropertyValue* value = findProperty(device.properties, name);
    return value ? formatProperty({"", *value}) : "left out";
}

} // namespace

class DeviceDecodeTest : public QObject {
    Q_OBJECT

private slots:
    void everyEntryHasItsOwnNameAndASentence()
    {
        for (const auto specs : {deviceProperties(), platformProperties()}) {
            std::set<std::string> names;
            for (const PropertySpec& spec : specs) {
                QVERIFY2(names.insert(shortPropertyName(spec.name)).second, spec.name.data());
                QVERIFY2(spec.meaning.ends_with('.'), spec.name.data());
                QVERIFY2(spec.condition.since != 0 || !spec.condition.extension.empty(),
                         spec.name.data());
            }
        }
    }

    void propertiesAreAskedOnlyWhereTheyApply()
    {
        Answers answers{{"VERSION", "OpenCL 1.2 "},
                        {"WARP_SIZE_NV", bytesOf({32})},
                        {"PIPE_SUPPORT", bytesOf({1})},
                        {"QUEUE_PROPERTIES", bytesOf<std::uint64_t>({2})}};
        const DeviceInfo old = decodeAnswers(answers);
        QCOMPARE(shown(old, "warp_size_nv"), "left out");
        QCOMPARE(shown(old, "pipe_support"), "left out");
        QCOMPARE(shown(old, "queue_properties"), "CL_QUEUE_PROFILING_ENABLE");

        answers["VERSION"] = "OpenCL 3.0 CUDA";
        answers["EXTENSIONS"] = "cl_khr_fp64  cl_nv_device_attribute_query ";
        const DeviceInfo recent = decodeAnswers(answers);
        QCOMPARE(shown(recent, "warp_size_nv"), "32");
        QCOMPARE(shown(recent, "pipe_support"), "yes");
        QCOMPARE(shown(recent, "queue_properties"), "left out");
        QVERIFY(recent.fp64 && !recent.fp16);
    }

    void vendorsStructsAreRead()
    {
        const DeviceInfo device = decodeAnswers(
            {{"EXTENSIONS", "cl_khr_pci_bus_info cl_khr_device_uuid cl_amd_device_attribute_query "
                            "cl_intel_command_queue_families cl_khr_integer_dot_product"},
             {"TYPE", bytesOf<std::uint64_t>({0x104})},
             {"PCI_BUS_INFO_KHR", bytesOf({0, 0x3B, 0, 1})},
             {"UUID_KHR", bytesOf<std::uint8_t>({255, 1, 2, 3, 4, 5, 6, 7}) + std::string(8, 17)},
             {"TOPOLOGY_AMD", padded(bytesOf({1}), 21) + bytesOf<std::uint8_t>({0xC3, 0, 2})},
             {"INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR", bytesOf({0, 1, 0, 0, 0, 0})},
             {"QUEUE_FAMILY_PROPERTIES_INTEL", padded("", 16) + bytesOf({4}) + padded("ccs", 68)}});
        QCOMPARE(device.type, DeviceType::Gpu);
        QCOMPARE(shown(device, "type"), "CL_DEVICE_TYPE_GPU, 0x100");
        QCOMPARE(shown(device, "pci_bus_info_khr"), "0000:3b:00.1");
        QCOMPARE(shown(device, "uuid_khr"), "ff010203-0405-0607-1111-111111111111");
        QCOMPARE(shown(device, "topology_amd"), "c3:00.2");
        QCOMPARE(shown(device, "integer_dot_product_acceleration_properties_8bit_khr"), "unsigned");
        QCOMPARE(shown(device, "queue_family_properties_intel"), "ccs (4)");
    }

    void anAnswerOfTheWrongSizeHidesNothingElse()
    {
        const DeviceInfo device = decodeAnswers({{"NAME", padded("  Odd one ", 40)},
                                                 {"MAX_COMPUTE_UNITS", "abc"},
                                                 {"MAX_WORK_ITEM_SIZES", bytesOf({1, 2, 3})},
                                                 {"LOCAL_MEM_SIZE", bytesOf<std::uint64_t>({64})}});
        QCOMPARE(device.properties.size(), 2U);
        QCOMPARE(device.name, "Odd one");
        QCOMPARE(device.localMemSize, 64U);
        QVERIFY(device.usable());
    }

    void aSimulatorThatClaimsEveryTypeIsNoGpu()
    {
        QCOMPARE(decodeAnswers({{"TYPE", bytesOf<std::uint64_t>({0xF})}}).type, DeviceType::Other);
        QCOMPARE(decodeAnswers({{"TYPE", bytesOf<std::uint64_t>({0x3})}}).type, DeviceType::Cpu);
    }

    void unusableDevicesSayWhy()
    {
        VERIFY_CONTAINS(decodeAnswers({{"AVAILABLE", bytesOf({0})}}).unusableReason, "unavailable");
        VERIFY_CONTAINS(decodeAnswers({{"COMPILER_AVAILABLE", bytesOf({0})}}).unusableReason,
                        "no compiler");
        VERIFY_CONTAINS(decodeAnswers({{"VERSION", "OpenCL 1.1 Mesa"}}).unusableReason,
                        "It has OpenCL 1.1, and Kernelpad needs 1.2");
    }

    void noiseFromADriverCanStillBeReported()
    {
        std::string extensions;
        for (const PropertySpec& spec : deviceProperties())
            extensions.append(spec.condition.extension).append(" ");
        const std::uint32_t extensionsCode = findPropertySpec("CL_DEVICE_EXTENSIONS")->code;
        std::mt19937 random(7);
        const auto noise = [&](std::uint32_t code) {
            constexpr std::array sizes{0, 3, 4, 8, 16, 24, 68, 88};
            std::string bytes(sizes.at(random() % sizes.size()), '\0');
            std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
            return code == extensionsCode ? extensions : bytes;
        };
        for (int i = 0; i < 50; ++i) {
            const DeviceInfo device = decodeDevice(noise);
            VERIFY_CONTAINS(deviceReport(device), "Double precision");
            VERIFY_CONTAINS(tableText(propertyTable({device.properties})), "CL_DEVICE_NAME");
        }
    }
};

KERNELPAD_TEST(DeviceDecodeTest)
#include "device_decode_test.moc"
