#include <kernelpad/model/devices/device_report.h>

#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/model/devices/device_table.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

std::string line(std::string_view title, std::string_view value, std::string_view detail = {})
{
    if (detail.empty())
        return fmt::format("  {:<24} {}\n", title, value);
    return fmt::format("  {:<24} {:<12} {}\n", title, value, detail);
}

} // namespace

std::vector<Property> propertiesWithPlatform(const DeviceInfo& device,
                                             const std::vector<PlatformInfo>& platforms)
{
    std::vector<Property> all = device.properties;
    for (const PlatformInfo& platform : platforms)
        if (std::ranges::count(platform.devices, device.id, &DeviceInfo::id) > 0)
            all.insert(all.end(), platform.properties.begin(), platform.properties.end());
    return all;
}

std::string deviceReport(const DeviceInfo& device)
{
    std::string text = fmt::format("{}  {}\n", device.id, device.name);
    if (!device.usable())
        text += line("Can't be used", device.unusableReason);
    text += line("Type", deviceTypeTitle(device.type)) + line("Vendor", device.vendor) +
            line("Platform", device.platform);
    for (const SummaryLine& item : deviceSummary(device))
        text += line(item.title, item.value, item.detail);
    return text;
}

std::string platformReport(const PlatformInfo& platform)
{
    std::string text = fmt::format(
        "The platform {} has {}.", platform.name,
        platform.devices.empty() ? "no device" : formatCount(platform.devices.size(), "device"));
    return text + (platform.problem.empty() ? "" : " ") + platform.problem + '\n';
}

std::string problemReport(const DriverProblem& problem)
{
    return fmt::format("The driver {} was left out. {}\n", problem.library, problem.message);
}

std::string devicesReport(const std::vector<PlatformInfo>& platforms,
                          const std::vector<DriverProblem>& problems, const DeviceFilter& filter,
                          ReportDetail detail)
{
    std::string text;
    const auto addParagraph = [&](const std::string& paragraph) {
        text += (text.empty() ? "" : "\n") + paragraph;
    };

    const std::vector<DeviceInfo> devices = allDevices(platforms);
    for (const DeviceInfo& device : filterDevices(devices, filter)) {
        addParagraph(deviceReport(device));
        if (detail == ReportDetail::Properties)
            addParagraph(tableText(propertyTable({propertiesWithPlatform(device, platforms)})));
    }
    if (devices.empty())
        addParagraph("There is no OpenCL device.\n");
    else if (text.empty())
        addParagraph(fmt::format("No device passes the filters, which leave out {}.\n",
                                 formatCount(devices.size(), "device")));

    for (const PlatformInfo& platform : platforms)
        if (platform.devices.empty())
            addParagraph(platformReport(platform));
    for (const DriverProblem& problem : problems)
        addParagraph(problemReport(problem));
    return text;
}

} // namespace kernelpad
