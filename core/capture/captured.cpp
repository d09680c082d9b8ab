#include <kernelpad/capture/captured.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/system/processes.h>
#include <kernelpad/model/system/system.h>
#include <kernelpad/protocol/drivers.h>

#include <QDir>

#include <fmt/ranges.h>

#include <cstring>

namespace kernelpad {
namespace {

/// Empty if the file doesn't exist.
std::string textIn(const std::filesystem::path& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
}

template <typename T>
std::vector<T> valuesIn(const std::filesystem::path& path)
{
    const std::string bytes = textIn(path);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::ranges::copy_n(reinterpret_cast<const std::byte*>(bytes.data()),
                        std::ssize(std::as_bytes(std::span(values))),
                        std::as_writable_bytes(std::span(values)).begin());
    return values;
}

} // namespace

QProcessEnvironment captureEnvironment(const CaptureChoice& choice,
                                       const std::filesystem::path& records)
{
    using namespace intercept;
    const std::filesystem::path library = ownFolder() / libraryFileName("kernelpad-intercept");
    if (!std::filesystem::exists(library))
        throw deviceError("This needs {}, which isn't there. Install Kernelpad again.",
                          library.string());

    QProcessEnvironment environment =
        environmentWith({library.string()}, QString::fromStdString(records.string()));
    const auto set = [&](const char* variable, const auto& value) {
        environment.insert(variable, QString::fromStdString(fmt::format("{}", value)));
    };
    set(folderVariable, records.string());
    set(driversVariable, fmt::to_string(fmt::join(
                             choice.drivers.empty() ? installedDrivers() : choice.drivers, "\n")));
    set(callsVariable, choice.countsCalls ? 1 : 0);
    set(kernelVariable, choice.kernel);
    set(skipVariable, choice.skip);
    set(countVariable, choice.count);
    set(limitVariable, std::min<std::size_t>(choice.limit, SIZE_MAX >> 21) << 20);
    // PyOpenCL would build from its cached binaries, whose source can't be captured.
    set("PYOPENCL_NO_CACHE", 1);
    return environment;
}

std::filesystem::path CapturedLaunch::fileOf(std::size_t index, std::string_view kind) const
{
    return folder / fmt::format("{}.{}", index, kind);
}

Captured readRecords(const std::filesystem::path& records)
{
    using namespace intercept;
    Captured all{std::filesystem::exists(records / "bytes")};
    for (const std::string name : callNames)
        if (const auto count = valuesIn<std::uint64_t>(records / ("calls-" + name)); !count.empty())
            all.calls[name] = count[0];
    for (const QString& name : QDir(records).entryList({"kernel-*"})) {
        const std::filesystem::path folder = records / name.toStdString();
        if (const auto launches = valuesIn<std::uint64_t>(folder / "launches"); !launches.empty())
            all.kernels.push_back({name.toStdString(), textIn(folder / "name"), launches[0],
                                   textIn(folder / "problem")});
    }
    for (const QString& name : QDir(records).entryList({"launch-*"})) {
        const std::filesystem::path folder = records / name.toStdString();
        const auto range = valuesIn<RecordedLaunch>(folder / "launch");
        const SeenKernel* kernel = findBy(all.kernels, textIn(folder / "kernel"), &SeenKernel::id);
        if (kernel && !range.empty())
            all.launches.push_back({folder, *kernel, textIn(folder / "device"),
                                    textIn(folder / "options"), textIn(folder / "notes"), range[0],
                                    valuesIn<RecordedArgument>(folder / "arguments"),
                                    valuesIn<RecordedMemory>(folder / "memories"),
                                    std::filesystem::exists(folder / "ended")});
    }
    return all;
}

} // namespace kernelpad
