#include "connection.h"
#include "json.h"
#include "verb.h"

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_advice.h>
#include <kernelpad/model/devices/device_report.h>

namespace kernelpad::cli {
namespace {

struct DevicesOptions {
    std::string type = "all";
    std::string vendor;
    std::string name;
    std::vector<std::string> excludeVendors;
    std::vector<std::string> excludePlatforms;
    std::string orderBy;
    bool properties = false;
};

void listDevices(const DevicesOptions& options, Result& result)
{
    DeviceFilter filter{.type = parseDeviceType(options.type),
                        .vendor = options.vendor,
                        .name = options.name,
                        .excludePlatforms = options.excludePlatforms,
                        .excludeVendors = options.excludeVendors};
    if (!options.orderBy.empty())
        filter.orderBy = options.orderBy;

    Connection connection(result, DevicesRequest{DevicesRequest::Test::All});
    const std::vector<PlatformInfo>& platforms = connection.devices().platforms;
    const auto withProperties = [&](const DeviceInfo& device) {
        return merged(toJson(device),
                      {{"properties", toJson(propertiesWithPlatform(device, platforms))}});
    };
    result.json["devices"] = listJson(filterDevices(allDevices(platforms), filter), withProperties);
    if (!platforms.empty())
        result.text =
            devicesReport(platforms, {}, filter,
                          options.properties ? ReportDetail::Properties : ReportDetail::Summary);
    connection.requireDevice();
    for (const DriverAdvice& advice : driverAdvice(platforms))
        result.warnings.emplace_back(
            trim(advice.title + ". " + advice.text + " " + advice.command));
}

} // namespace

void addDevices(Verb& program)
{
    Verb& verb = program.add("devices", "List the OpenCL devices, best first");
    DevicesOptions& options = verb.does(listDevices);
    verb.text("--type", options.type, "TYPE", "cpu, gpu, accelerator or all");
    verb.text("--vendor", options.vendor, "TEXT", "Only vendors with this in their name");
    verb.text("--name", options.name, "TEXT", "Only devices with this in their name");
    verb.texts("--exclude-vendor", options.excludeVendors, "TEXT", "Leave a vendor out");
    verb.texts("--exclude-platform", options.excludePlatforms, "TEXT", "Leave a platform out");
    verb.text("--order-by", options.orderBy, "PROPERTY",
              "Largest first within a type, such as max_compute_units");
    verb.toggle("--properties", options.properties, "List every property");
}

} // namespace kernelpad::cli
