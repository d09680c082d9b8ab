#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/devices/device_catalogue.h>

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_catalogue_tables.h>

#include <algorithm>
#include <vector>

namespace kernelpad {

std::span<const PropertySpec> deviceProperties()
{
    static const std::vector<PropertySpec> all = [] {
        std::vector<PropertySpec> specs;
        for (const auto table : {catalogue::hardwareProperties, catalogue::featureProperties,
                                 catalogue::khronosProperties, catalogue::vendorProperties})
            specs.insert(specs.end(), table.begin(), table.end());
        std::ranges::stable_sort(specs, {}, &PropertySpec::group);
        return specs;
    }();
    return all;
}

std::span<const PropertySpec> platformProperties()
{
    return catalogue::platformProperties;
}

const PropertySpec* findPropertySpec(std::string_view name)
{
    const auto specs = name.starts_with("CL_PLATFORM_") ? platformProperties() : deviceProperties();
    return findBy(specs, name, &PropertySpec::name);
}

std::string_view propertyGroupTitle(PropertyGroup group)
{
    constexpr std::array titles{"Identity",         "Work-groups and execution",
                                "Memory",           "Arithmetic",
                                "Images",           "Language and extensions",
                                "Queues and pipes", "Sharing with the host and other APIs",
                                "Sub-devices",      "Vendor's details",
                                "Platform"};
    return titles.at(static_cast<std::size_t>(group));
}

std::string shortPropertyName(std::string_view name)
{
    std::string lower = toLower(name);
    for (const std::string_view prefix : {"cl_device_", "cl_platform_", "cl_"})
        if (lower.starts_with(prefix))
            return lower.substr(prefix.size());
    return lower;
}

bool namesProperty(std::string_view spelling, std::string_view name)
{
    const std::string lower = toLower(spelling);
    return lower == (lower.starts_with("cl_") ? toLower(name) : shortPropertyName(name));
}

} // namespace kernelpad
