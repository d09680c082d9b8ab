#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/notebook/mentions.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

[[noreturn]] void refuseLaunch(const std::string& message, std::string_view code,
                               std::vector<Fix> fixes = {})
{
    throw ProblemError(
        {ErrorKind::Launch, fmt::format("{} ({})", message, code), {}, std::move(fixes)});
}

Fix localSizeFix(Step step, const Shape& local)
{
    step.as<KernelStep>()->local = lengthsAsTexts(local);
    return {local.empty() ? "Let the driver choose" : "Use " + formatRange(local), {}, step};
}

/// The driver doesn't say what it will choose, so such a step needs a local size of its own.
bool usesLocalSize(Step step)
{
    bool found = false;
    visitTexts(step, [&](const std::string& text) {
        for (const char* name : {"local0", "local1", "local2"})
            found = found || !findMentions(text, name).empty();
    });
    return found;
}

/// Halves the longest side until the work-group fits.
Shape shrunk(Shape local, std::size_t limit)
{
    while (elementCount(local) > limit) {
        std::size_t& longest = *std::ranges::max_element(local);
        longest = divUp(longest, 2);
    }
    return local;
}

/// Whether the device has non-uniform work-groups. All of OpenCL 2 do, and later ones report it.
bool hasNonUniformGroups(const DeviceInfo& device)
{
    return propertyOr<bool>(
        device.properties, "non_uniform_work_group_support",
        propertyOr<std::string>(device.properties, "version").starts_with("OpenCL 2."));
}

/// From OpenCL C 2.0 on, a device may let the last work-group along a dimension be smaller.
bool allowsNonUniformGroups(const Workspace& workspace)
{
    const auto has = [&](const char* option) {
        return workspace.notebook().program.options.find(option) != std::string::npos;
    };
    return (has("-cl-std=CL2") || has("-cl-std=CL3")) && !has("-cl-uniform-work-group-size") &&
           hasNonUniformGroups(workspace.device());
}

} // namespace

std::string formatRange(const Shape& range)
{
    std::string text;
    for (const std::size_t length : range)
        text += (text.empty() ? "" : " × ") + formatCount(length);
    return text;
}

void checkLocalSize(const Step& step, const Launch& launch, const DeviceInfo& device)
{
    constexpr std::string_view code = "CL_INVALID_WORK_GROUP_SIZE";
    const Shape& local = launch.local;
    const KernelSignature& kernel = *launch.kernel;
    const KernelStep& written = *step.as<KernelStep>();
    if (!written.global.empty() && local.size() != written.global.size())
        refuseLaunch(
            fmt::format("The local size has {} and the global size has {}. Give both the same "
                        "number.",
                        formatCount(local.size(), "dimension"), written.global.size()),
            code);
    if (elementCount(local) == 0)
        refuseLaunch("A local size can't be 0. Leave it out to let the driver choose.", code,
                     {localSizeFix(step, usesLocalSize(step) ? Shape(local.size(), 8) : Shape())});

    Shape full = local;
    full.resize(3, 1);
    if (!kernel.requiredLocalSize.empty() && full != kernel.requiredLocalSize) {
        Fix fix = localSizeFix(step, {});
        fix.label = "Use the required size";
        refuseLaunch(
            fmt::format("The kernel's reqd_work_group_size is {}, but the step gives it {}.",
                        formatRange(kernel.requiredLocalSize), formatRange(full)),
            code, written.local.empty() ? std::vector<Fix>() : std::vector{fix});
    }

    const std::size_t items = elementCount(local);
    const bool kernelIsTighter =
        kernel.maxWorkGroupSize != 0 &&
        (device.maxWorkGroupSize == 0 || kernel.maxWorkGroupSize < device.maxWorkGroupSize);
    const std::size_t limit = kernelIsTighter ? kernel.maxWorkGroupSize : device.maxWorkGroupSize;
    if (limit != 0 && items > limit)
        refuseLaunch(
            fmt::format("Local size {} makes work-groups of {}, and {} allows at most {}. Use a "
                        "smaller local size.",
                        formatRange(local), formatCount(items, "work-item"),
                        kernelIsTighter ? "this kernel on this device" : "this device",
                        formatCount(limit)),
            code, {localSizeFix(step, shrunk(local, limit))});

    for (std::size_t axis = 0; axis < std::min(local.size(), device.maxWorkItemSizes.size());
         ++axis) {
        if (local[axis] <= device.maxWorkItemSizes[axis])
            continue;
        Shape smaller = local;
        smaller[axis] = device.maxWorkItemSizes[axis];
        refuseLaunch(
            fmt::format("The local size is {} in dimension {}, where this device allows {}.",
                        formatCount(local[axis]), axis, formatCount(smaller[axis])),
            "CL_INVALID_WORK_ITEM_SIZE", {localSizeFix(step, smaller)});
    }
}

void checkGlobalSize(const Step& step, const Launch& launch, const Workspace& workspace)
{
    if (launch.global.empty())
        refuseLaunch("The step needs a global size: how many work-items run, such as a.size.",
                     "CL_INVALID_GLOBAL_WORK_SIZE");
    Shape rounded = launch.global;
    Step roundedStep = step;
    for (std::size_t axis = 0; axis < launch.local.size(); ++axis) {
        rounded[axis] = roundUp(rounded[axis], launch.local[axis]);
        if (std::string& entry = roundedStep.as<KernelStep>()->global[axis];
            rounded[axis] != launch.global[axis])
            entry = fmt::format("roundup({}, local{})", entry, axis);
    }
    if (rounded == launch.global || elementCount(launch.global) == 0 ||
        allowsNonUniformGroups(workspace))
        return;
    std::vector<Fix> fixes{{"Round up to " + formatRange(rounded), {}, roundedStep}};
    const bool driverMayChoose = launch.kernel->requiredLocalSize.empty() && !usesLocalSize(step);
    if (driverMayChoose)
        fixes.push_back(localSizeFix(step, {}));
    refuseLaunch(
        fmt::format("Local size {} does not divide global size {}. Round the global size up to "
                    "{} and add a bounds test{}.{}",
                    formatRange(launch.local), formatRange(launch.global), formatRange(rounded),
                    driverMayChoose ? ", or let the driver choose" : "",
                    hasNonUniformGroups(workspace.device()) && !isSimulator(workspace.device())
                        ? " With the option -cl-std=CL2.0 or CL3.0, this device also allows a "
                          "smaller last work-group."
                    : workspace.notebook().program.options.find("-cl-std=CL2") != std::string::npos
                        ? " This device has no non-uniform work-groups."
                        : ""),
        "CL_INVALID_WORK_GROUP_SIZE", fixes);
}

void checkLocalMemory(const Launch& launch, const DeviceInfo& device)
{
    std::size_t total = launch.kernel->localMemory;
    std::vector<std::string> parts;
    if (total != 0)
        parts.push_back(formatBytes(total) + " in the kernel's own variables");
    for (std::size_t i = 0; i < launch.args.size(); ++i) {
        if (const auto* local = std::get_if<LocalBinding>(&launch.args[i])) {
            total = std::min<std::size_t>(total + local->bytes, PTRDIFF_MAX);
            parts.push_back(formatBytes(local->bytes) + " for " + launch.kernel->args[i].name);
        }
    }
    if (device.localMemSize != 0 && total > device.localMemSize)
        refuseLaunch(
            fmt::format("Each work-group asks for {} bytes of local memory ({}), and this device "
                        "has {}. Use smaller local arrays: the size is for one work-group, not "
                        "for all.",
                        formatCount(total), joinWords(parts), formatCount(device.localMemSize)),
            "CL_OUT_OF_RESOURCES");
}

void checkDeviceMemory(const std::set<std::string>& arrays, const Workspace& workspace)
{
    const DeviceInfo& device = workspace.device();
    std::size_t total = 0;
    for (const std::string& name : arrays) {
        const ArrayDef& array = workspace.definition(name);
        const std::size_t bytes = workspace.layout(array).bytes();
        total += bytes;
        std::string message;
        if (device.maxAllocSize != 0 && bytes > device.maxAllocSize)
            message = fmt::format(
                "'{}' takes {}, and the largest buffer that {} allows is {}. Make "
                "it smaller, or split it. (CL_INVALID_BUFFER_SIZE)",
                name, formatBytes(bytes), deviceTitle(device), formatBytes(device.maxAllocSize));
        else if (device.globalMemSize != 0 && total > device.globalMemSize)
            message = fmt::format("With '{}' the arrays take {}, and {} has {} of global memory. "
                                  "Make them smaller. (CL_MEM_OBJECT_ALLOCATION_FAILURE)",
                                  name, formatBytes(total), deviceTitle(device),
                                  formatBytes(device.globalMemSize));
        if (!message.empty())
            throw ProblemError({ErrorKind::Device, message, workspace.placeOf(array, "shape")});
    }
}

} // namespace kernelpad
