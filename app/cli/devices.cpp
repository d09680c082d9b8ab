#include "connection.h"
#include "json.h"
#include "verbs.h"

#include <kernelpad/model/device_advice.h>
#include <kernelpad/model/device_report.h>

namespace kernelpad::cli {

void listDevices(const DevicesOptions& options, Result& result)
{
    DeviceFilter filter{.type = parseDeviceType(options.type),
                        .vendor = options.vendor,
                        .name = options.name,
                        .excludePlatforms = options.excludePlatforms,
                        .excludeVendors = options.excludeVendors};
    if (!options.orderBy.empty())
        filter.orderBy = options.orderBy;

    const Connection connection(result, true);
    const std::vector<PlatformInfo>& platforms = connection.devices().platforms;
    QJsonArray devices;
    for (const DeviceInfo& device : filterDevices(allDevices(platforms), filter)) {
        QJsonObject json = toJson(device);
        json["properties"] = toJson(propertiesWithPlatform(device, platforms));
        devices.append(json);
    }
    result.json["devices"] = devices;
    if (!platforms.empty())
        result.text =
            devicesReport(platforms, {}, filter,
                          options.properties ? ReportDetail::Properties : ReportDetail::Summary);
    connection.requireDevice();
    for (const DriverAdvice& advice : driverAdvice(platforms))
        result.warnings.push_back(advice.title + ". " + advice.text + " " + advice.command);
}

} // namespace kernelpad::cli
