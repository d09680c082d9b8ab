#include "support/test.h"

#include <kernelpad/compute/device_query.h>
#include <kernelpad/model/devices/device_catalogue.h>
#include <kernelpad/model/devices/device_filter.h>

#include <QProcess>
#include <QRegularExpression>

using namespace kernelpad;

namespace {

std::vector<cl_platform_id> platformHandles()
{
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);
    std::vector<cl_platform_id> platforms(count);
    clGetPlatformIDs(count, platforms.data(), nullptr);
    return platforms;
}

std::vector<cl_device_id> deviceHandles(cl_platform_id platform)
{
    cl_uint count = 0;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    std::vector<cl_device_id> devices(count);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
    return devices;
}

/// From before the first OpenCL call, at which some loaders cut OCL_ICD_FILENAMES short in place.
const QProcessEnvironment startingEnvironment = QProcessEnvironment::systemEnvironment();

QString clinfo(const QStringList& arguments)
{
    QProcess process;
    process.setProcessEnvironment(startingEnvironment);
    process.start("clinfo", arguments);
    process.waitForFinished(120'000);
    return process.readAllStandardOutput();
}

/// "0x401000" for "1.1.0"
QString packedVersion(const QString& version)
{
    const QStringList parts = version.split('.');
    return QString::asprintf("%#x", parts.value(0).toUInt() << 22 | parts.value(1).toUInt() << 12 |
                                        parts.value(2).toUInt());
}

/// The value as `clinfo --raw` spells it, with spaces between the items of a list.
QString rawText(const PropertySpec& spec, const PropertyValue& value)
{
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? "CL_TRUE" : "CL_FALSE";
    if (const auto* number = std::get_if<std::uint64_t>(&value))
        return QString::number(*number);
    if (const auto* text = std::get_if<std::string>(&value))
        return spec.encoding == PropertyEncoding::Version ? packedVersion(text->c_str())
                                                          : text->c_str();
    QStringList items;
    if (const auto* numbers = std::get_if<std::vector<std::uint64_t>>(&value)) {
        for (const std::uint64_t number : *numbers)
            items << QString::number(number);
        return items.join(' ');
    }
    for (const std::string& name : std::get<std::vector<std::string>>(value)) {
        const QString item = name.c_str();
        items << (spec.encoding == PropertyEncoding::NamedVersions
                      ? item.section(' ', 0, -2) + ':' + packedVersion(item.section(' ', -1))
                      : item);
    }
    return items.join(' ');
}

/// clinfo has an order of its own for some flags, and a word for an empty list.
QStringList wordsOf(const QString& text)
{
    QStringList words = text.split(' ', Qt::SkipEmptyParts);
    words.removeAll("CL_NONE");
    if (text.startsWith("CL_"))
        words.sort();
    return words;
}

/// A line for each property that clinfo shows and `properties` lack or disagree on.
QString disagreements(const QString& output, const std::vector<Property>& properties)
{
    // These change from one moment to the next, or clinfo has a notation of its own for them.
    static const QRegularExpression nameOnly("FREE_MEMORY|TIMER_OFFSET|TEMPERATURE|PCI_BUS_INFO|"
                                             "TOPOLOGY|LUID_KHR|QUEUE_FAMILY|INTEROPS|"
                                             "FP_ATOMIC");
    static const QRegularExpression line(R"(\b(CL_(?:DEVICE|DRIVER|PLATFORM)_\w+) *(.*))");
    static const QRegularExpression separators("[ |;]+");
    QStringList found;
    for (const QRegularExpressionMatch& match : line.globalMatch(output)) {
        const std::string name = match.captured(1).toStdString();
        QString want = match.captured(2).replace(separators, " ").trimmed();
        if (want.startsWith('<')) // the driver refused
            continue;
        const PropertyValue* value = findProperty(properties, name);
        if (!value) {
            found << match.captured(1) + " is missing";
            continue;
        }
        const PropertySpec& spec = *findPropertySpec(name);
        if (spec.isNumeric())
            want = QString::number(want.toULongLong(nullptr, 0));
        QString got = rawText(spec, *value).replace(separators, " ");
        if (name != "CL_DEVICE_SINGLE_FP_CONFIG") // clinfo shows this flag for float alone
            got.remove(" CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
        if (wordsOf(got) != wordsOf(want) && !match.captured(1).contains(nameOnly))
            found << QString("%1 is '%2', not '%3'").arg(match.captured(1), got, want);
    }
    return found.join('\n');
}

} // namespace

class DeviceQueryTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { QVERIFY(!platformHandles().empty()); }

    void everyPlatformPropertyThatClinfoShowsHasTheSameValue()
    {
        // The report opens with a paragraph for each platform.
        const QStringList paragraphs = clinfo({"--raw"}).split("\n\n");
        qsizetype index = 0;
        for (cl_platform_id platform : platformHandles()) {
            const QString output = paragraphs.value(index++);
            QVERIFY(output.contains("CL_PLATFORM_VERSION"));
            QCOMPARE(disagreements(output, queryPlatform(platform).properties), "");
        }
    }

    void everyDevicePropertyThatClinfoShowsHasTheSameValue()
    {
        const std::vector<cl_platform_id> platforms = platformHandles();
        for (std::size_t p = 0; p < platforms.size(); ++p) {
            const std::vector<cl_device_id> devices = deviceHandles(platforms[p]);
            for (std::size_t d = 0; d < devices.size(); ++d) {
                const QString output = clinfo({"--raw", "-d", QString("%1:%2").arg(p).arg(d)});
                QVERIFY(output.count("CL_DEVICE_") > 60);
                DeviceInfo device = queryDevice(devices[d], "");
                device.properties.push_back({"CL_PLATFORM_NAME", device.platform});
                const QString wrong = disagreements(output, device.properties);
                QVERIFY2(wrong.isEmpty(), qPrintable(wrong));
            }
        }
    }

    void theMainFactsAreFilledIn()
    {
        std::vector<DeviceInfo> devices;
        for (cl_platform_id platform : platformHandles())
            for (cl_device_id device : deviceHandles(platform))
                devices.push_back(queryDevice(device, "4:2"));
        const DeviceInfo pocl = selectDevices(devices, "Portable Computing Language").front();
        QCOMPARE(pocl.id, "4:2");
        QCOMPARE(pocl.type, DeviceType::Cpu);
        QVERIFY(pocl.fp64 && pocl.images && !pocl.driverVersion.empty());
        QCOMPARE(pocl.maxWorkItemSizes.size(), 3U);
        QCOMPARE(pocl.computeUnits, numericProperty(pocl, "max_compute_units"));
        QVERIFY(pocl.localMemSize > 0 && pocl.localMemSize < pocl.maxAllocSize);
        QVERIFY(pocl.maxAllocSize <= pocl.globalMemSize);
    }
};

KERNELPAD_TEST(DeviceQueryTest)
#include "device_query_test.moc"
