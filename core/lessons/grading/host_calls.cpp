#include <kernelpad/io/files.h>
#include <kernelpad/lessons/grading/exam.h>
#include <kernelpad/lessons/grading/host_calls.h>
#include <kernelpad/model/basics/bytes.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/protocol/drivers.h>

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>

namespace kernelpad {
namespace {

constexpr std::size_t mostCapturedMiB = 512;

/// Whether one of the launch's buffers holds the result afterwards, and none held it before.
bool hasMade(const CapturedLaunch& launch, std::span<const std::byte> result)
{
    const std::string_view wanted = bytesAsText(result);
    const auto isIn = [&](const char* moment) {
        for (std::size_t i = 0; i < launch.memories.size(); ++i)
            // A buffer that a launch leaves as it was has no file afterwards.
            if (const std::filesystem::path file = launch.fileOf(i, moment);
                std::filesystem::exists(file) &&
                io::readFile(file, mostCapturedMiB << 20).starts_with(wanted))
                return true;
        return false;
    };
    // A single number may have been in a buffer by chance, so then either moment counts.
    return result.size() <= sizeof(double) ? isIn("after") || isIn("before")
                                           : isIn("after") && !isIn("before");
}

bool isAnInput(const RunReport& report, std::span<const std::byte> result)
{
    return std::ranges::any_of(report.arrays, [&](const ArrayResult& array) {
        return array.before && std::ranges::equal(array.before->array.bytes(), result);
    });
}

} // namespace

std::uint64_t HostCalls::Activity::transferredBytes() const
{
    return valueAt(calls, "uploaded_bytes").value_or(0) + valueAt(calls, "read_bytes").value_or(0);
}

HostCalls::HostCalls(bool simulates) : records_(QDir::temp().filePath("kernelpad-calls-XXXXXX"))
{
    if (!records_.isValid())
        throw deviceError("There is no room for temporary files: {}.",
                          records_.errorString().toStdString());
    const QProcessEnvironment environment = captureEnvironment(
        {.count = intercept::mostLaunches,
         .limit = mostCapturedMiB,
         .countsCalls = true,
         .drivers = simulates ? std::vector{simulatorDriver()} : std::vector<std::string>()},
        records_.path().toStdString());
    QJsonObject variables;
    for (const QString& name : environment.keys())
        if (environment.value(name) != qEnvironmentVariable(name.toLocal8Bit()))
            variables[name] = environment.value(name);
    if (simulates)
        variables["PYOPENCL_CTX"] = "0";
    // The JSON is given in hexadecimal, so that a quote in a path can't end Python's string.
    setUp_ = fmt::format(
        "__import__('os').environ.pop('OCL_ICD_FILENAMES', None)\n"
        "__import__('os').environ.update(__import__('json').loads(bytes.fromhex('{}')))\n",
        QJsonDocument(variables).toJson().toHex().toStdString());
}

void HostCalls::watch(RunRequest& request) const
{
    const std::string file = records_.filePath("set_up.py").toStdString();
    request.overlays[file] = setUp_;
    std::vector<std::string>& files = request.notebook.python.files;
    files.insert(files.begin(), file);
}

HostCalls::Activity HostCalls::takeActivity()
{
    const Captured before = std::exchange(seen_, readRecords(records_.path().toStdString()));
    Activity activity;
    for (const auto& [name, count] : seen_.calls)
        activity.calls[name] = count - valueAt(before.calls, name).value_or(0);
    for (const CapturedLaunch& launch : seen_.launches)
        if (!findBy(before.launches, launch.folder, &CapturedLaunch::folder))
            activity.launches.push_back(launch);
    return activity;
}

std::optional<Fault> judgeOrigin(const Lesson& lesson, const RunReport& report,
                                 const HostCalls::Activity& activity)
try {
    // Past the capture's limits, the launch that made it may be missing.
    if (activity.launches.size() < valueAt(activity.calls, "launches").value_or(0))
        return std::nullopt;
    for (const Check& check : lesson.notebook.checks) {
        const ArrayResult* array = findNamed(report.arrays, check.array);
        if (array && array->after && !isAnInput(report, array->after->array.bytes()) &&
            std::none_of(
                activity.launches.rbegin(), activity.launches.rend(),
                [&](const auto& launch) { return hasMade(launch, array->after->array.bytes()); }))
            return Fault{
                ErrorKind::Check, "Right, but not from the device",
                fmt::format("No kernel that the program launched has made '{}'.", check.array),
                "Let a kernel compute it, and return what you read back from its buffer."};
    }
    return std::nullopt;
} catch (const Error& error) {
    return Fault{ErrorKind::Device, "Could not be run", error.what()};
}

std::optional<Fault> judgeKernelTime(const Lesson& lesson, const RunReport& report,
                                     const HostCalls::Activity& activity)
{
    const auto countOf = [&](const char* call) {
        return static_cast<double>(valueAt(activity.calls, call).value_or(0));
    };
    const ArrayResult* array = findNamed(report.arrays, lesson.kernelTime);
    // If the program reads no event's times, the lesson's limits report that.
    if (!array || !array->after || countOf("timed_launches") == 0)
        return std::nullopt;
    const double given = array->after->summary.mean.value_or(0);
    const double measured = countOf("timed_nanoseconds") / countOf("timed_launches") * 1e-9;
    // With several launches the program may return the time of any, so only the unit is tested.
    const double factor = countOf("launches") == 1 ? 1.01 : 100;
    if (given <= measured * factor && given >= measured / factor)
        return std::nullopt;
    return Fault{ErrorKind::Check, "Wrong result",
                 fmt::format("'{}' is {:.3g}, but by its event the kernel took {:.3g} seconds.",
                             array->name, given, measured),
                 adviceOn(lesson, "result", "")};
}

} // namespace kernelpad
