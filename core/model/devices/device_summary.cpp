#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/devices/device_summary.h>

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_catalogue.h>
#include <kernelpad/model/devices/device_filter.h>

#include <fmt/core.h>

#include <algorithm>
#include <regex>

namespace kernelpad {
namespace {

using Names = std::vector<std::string>;

std::string formatNumber(std::uint64_t number, PropertyUnit unit)
{
    switch (unit) {
    case PropertyUnit::Bytes:
        if (number < 1024)
            return formatCount(number, "byte");
        return fmt::format("{} ({})", formatBytes(number), formatCount(number, "byte"));
    case PropertyUnit::Kibibytes:
        return formatBytes(number * 1024);
    case PropertyUnit::Bits:
        return formatCount(number, "bit");
    case PropertyUnit::Megahertz:
        return formatCount(number) + " MHz";
    case PropertyUnit::Nanoseconds:
        return formatCount(number) + " ns";
    case PropertyUnit::Pixels:
        return formatCount(number, "pixel");
    case PropertyUnit::Celsius:
        return formatCount(number) + " °C";
    case PropertyUnit::Hexadecimal:
        return fmt::format("{:#x}", number);
    case PropertyUnit::None:
        break;
    }
    return formatCount(number);
}

/// Leaves out the empty parts.
std::string join(const Names& parts, std::string_view separator = " ")
{
    std::string text;
    for (const std::string& part : parts)
        if (!part.empty())
            text.append(text.empty() ? "" : separator).append(part);
    return text;
}

std::string joinNumbers(const std::vector<std::uint64_t>& numbers, PropertyUnit unit,
                        std::string_view separator)
{
    Names parts;
    for (const std::uint64_t number : numbers)
        parts.push_back(formatNumber(number, unit));
    return join(parts, separator);
}

std::string formatSizes(const std::vector<std::uint64_t>& sizes)
{
    return joinNumbers(sizes, PropertyUnit::None, " × ");
}

std::uint64_t number(const DeviceInfo& device, std::string_view name)
{
    return propertyOr<std::uint64_t>(device.properties, name);
}

bool lists(const DeviceInfo& device, std::string_view name, std::string_view part)
{
    return std::ranges::any_of(propertyOr<Names>(device.properties, name),
                               [&](const auto& item) { return containsIgnoringCase(item, part); });
}

/// The sentence with its "{}" filled in, or nothing if the driver didn't give the figure.
std::string sentence(std::string_view pattern, std::uint64_t figure,
                     std::string (*format)(std::uint64_t) = formatCount)
{
    return figure == 0 ? "" : fmt::format(fmt::runtime(pattern), format(figure));
}

/// "3.0" for "OpenCL 3.0 CUDA" and "OpenCL C 3.0"
std::string versionIn(const std::string& text)
{
    const std::size_t start = text.find_first_of("0123456789");
    return start == std::string::npos ? "" : text.substr(start, text.find(' ', start) - start);
}

SummaryLine computeUnits(const DeviceInfo& device)
{
    return {"Compute units", sentence("{}", device.computeUnits),
            join({sentence("They run at up to {} MHz.", number(device, "max_clock_frequency")),
                  "Give each one several work-groups."})};
}

SummaryLine workGroup(const DeviceInfo& device)
{
    std::uint64_t multiple = 0;
    for (const char* name :
         {"warp_size_nv", "wavefront_width_amd", "preferred_work_group_size_multiple"})
        if (multiple == 0)
            multiple = number(device, name);
    const std::string axes = formatSizes(device.maxWorkItemSizes);
    return {"Work-group size", sentence("up to {}", device.maxWorkGroupSize),
            join({axes.empty() ? "" : "Its sides are at most " + axes + ".",
                  sentence("Multiples of {} are best.", multiple)})};
}

SummaryLine vectorWidth(const DeviceInfo& device)
{
    const std::uint64_t width = number(device, "native_vector_width_float");
    return {"Vector width", width == 0 ? "" : formatCount(width, "float"),
            width > 1 ? "One instruction works on a whole vector of this length."
                      : "Arithmetic is scalar, but vector loads can still be faster."};
}

SummaryLine version(const DeviceInfo& device)
{
    std::string language =
        versionIn(propertyOr<std::string>(device.properties, "opencl_c_version"));
    for (const std::string& other : propertyOr<Names>(device.properties, "opencl_c_all_versions"))
        language = std::max(language, versionIn(other).substr(0, 3));
    return {
        "OpenCL version", versionIn(propertyOr<std::string>(device.properties, "version")),
        join({language.empty() ? "" : "It builds OpenCL C up to " + language + ".",
              device.driverVersion.empty() ? "" : "The driver is " + device.driverVersion + "."})};
}

SummaryLine globalMemory(const DeviceInfo& device)
{
    const bool shared = propertyOr<bool>(device.properties, "host_unified_memory");
    return {"Global memory", sentence("{}", device.globalMemSize, formatBytes),
            join({sentence("One buffer can take {}.", device.maxAllocSize, formatBytes),
                  shared ? "It is the host's memory too." : ""})};
}

SummaryLine localMemory(const DeviceInfo& device)
{
    const auto type = propertyOr<std::string>(device.properties, "local_mem_type");
    const char* kind = type == "CL_GLOBAL"  ? " It is ordinary memory, so tiling in it seldom pays."
                       : type == "CL_LOCAL" ? " It is on the chip, and much faster than global."
                                            : "";
    return {"Local memory", sentence("{}", device.localMemSize, formatBytes),
            std::string("For each work-group.") + kind};
}

SummaryLine constantMemory(const DeviceInfo& device)
{
    return {"Constant memory", sentence("{}", device.maxConstantBufferSize, formatBytes),
            join({"For one __constant buffer.",
                  sentence("A kernel can take {} of them.", number(device, "max_constant_args"))})};
}

SummaryLine cache(const DeviceInfo& device)
{
    return {"Cache", sentence("{}", number(device, "global_mem_cache_size"), formatBytes),
            sentence("Global memory is fetched in lines of {} bytes.",
                     number(device, "global_mem_cacheline_size"))};
}

SummaryLine feature(std::string title, bool supported, std::string with, std::string without)
{
    return {std::move(title), supported ? "yes" : "no", std::move(supported ? with : without),
            supported};
}

std::string imageLimits(const DeviceInfo& device)
{
    const std::vector flat{number(device, "image2d_max_width"),
                           number(device, "image2d_max_height")};
    if (flat[0] == 0 || flat[1] == 0)
        return "Kernels can take images and samplers.";
    return fmt::format("A 2-D image can have {} pixels.", formatSizes(flat));
}

} // namespace

std::string formatProperty(const Property& property)
{
    const PropertySpec* spec = findPropertySpec(property.name);
    const PropertyUnit unit = spec ? spec->unit : PropertyUnit::None;
    std::string text;
    if (const auto* flag = std::get_if<bool>(&property.value))
        text = *flag ? "yes" : "no";
    else if (const auto* figure = std::get_if<std::uint64_t>(&property.value))
        text = formatNumber(*figure, unit);
    else if (const auto* figures = std::get_if<std::vector<std::uint64_t>>(&property.value))
        text = property.name == "CL_DEVICE_MAX_WORK_ITEM_SIZES" ? formatSizes(*figures)
                                                                : joinNumbers(*figures, unit, ", ");
    else if (const auto* names = std::get_if<Names>(&property.value))
        text = join(*names, ", ");
    else
        text = std::get<std::string>(property.value);
    return text.empty() ? "none" : text;
}

std::string deviceTitle(std::string_view name)
{
    // PoCL puts its own driver and LLVM's name for the processor in front.
    static const std::regex ofPocl(R"(^(pthread|cpu|basic)-(([a-z0-9_]+-)+(?=[A-Z0-9][^-]* ))?)");
    static const std::regex clutter(R"(\((R|TM|tm)\)| CPU\b| ?@ [\d.]+ ?GHz| \w+-Cores?\b)"
                                    R"(| Processor\b| with Radeon.*| \((LLVM|radeonsi).*\))");
    constexpr std::size_t longest = 200;
    std::string title(trim(name.substr(0, longest)));
    std::string kind;
    if (std::smatch start; std::regex_search(title, start, ofPocl)) {
        kind = start[1] == "basic" || title.starts_with("cpu-minimal") ? " (one core)" : " (CPU)";
        title = start.suffix();
    }
    title = std::regex_replace(std::regex_replace(title, clutter, ""), std::regex(" +"), " ");
    return trim(title).empty() ? std::string(name) : std::string(trim(title)) + kind;
}

std::string deviceTitle(const DeviceInfo& device)
{
    const auto card = propertyOr<std::string>(device.properties, "board_name_amd");
    return deviceTitle(card.empty() ? device.name : card);
}

bool measuresPrivateMemory(const DeviceInfo& device)
{
    return device.platform != poclPlatform;
}

std::string deviceTypeTitle(DeviceType type)
{
    switch (type) {
    case DeviceType::Gpu:
        return "GPU";
    case DeviceType::Accelerator:
        return "Accelerator";
    case DeviceType::Cpu:
        return "CPU";
    case DeviceType::Other:
        break;
    }
    return "Other device";
}

std::string deviceBrief(const DeviceInfo& device)
{
    return join({deviceTypeTitle(device.type),
                 device.computeUnits == 0 ? "" : formatCount(device.computeUnits, "compute unit"),
                 sentence("{}", device.globalMemSize, formatBytes)},
                ", ");
}

std::vector<SummaryLine> deviceSummary(const DeviceInfo& device)
{
    const bool subGroups = number(device, "max_num_sub_groups") > 0 ||
                           hasExtension(device, "cl_khr_subgroups") ||
                           hasExtension(device, "cl_intel_subgroups");
    std::vector<SummaryLine> lines{
        computeUnits(device),
        workGroup(device),
        vectorWidth(device),
        version(device),
        globalMemory(device),
        localMemory(device),
        constantMemory(device),
        cache(device),
        feature("Double precision (fp64)", device.fp64, "Kernels can compute with double.",
                "Use float, and write constants as 1.0f."),
        feature("Half precision (fp16)", device.fp16,
                "Enable cl_khr_fp16 in a kernel to compute with half.",
                "Data can still be stored as half, with vload_half and vstore_half."),
        feature("Images", device.images, imageLimits(device), "Keep pictures in buffers."),
        feature("Sub-groups", subGroups, "Work-items that run together can exchange values.",
                "Work-items exchange values through local memory."),
        feature("64-bit atomics", hasExtension(device, "cl_khr_int64_base_atomics"),
                "atom_add and its kin work on long and ulong.", "Atomics work on 32 bits only."),
        feature("Shared virtual memory", lists(device, "svm_capabilities", "GRAIN"),
                lists(device, "svm_capabilities", "FINE_GRAIN")
                    ? "Fine grain: host and kernels share pointers without mapping."
                    : "Coarse grain: the host maps the memory before it uses it.",
                "Host and kernels can't share pointers."),
    };
    std::erase_if(lines, [](const SummaryLine& line) { return line.value.empty(); });
    return lines;
}

std::vector<SummaryLine> platformSummary(const PlatformInfo& platform)
{
    const Names names = listOf(platform.devices, &DeviceInfo::name);
    std::vector<SummaryLine> lines{{"Devices", formatCount(names.size()), joinWords(names)}};
    if (const std::string found = versionIn(platform.version); !found.empty())
        lines.push_back({"OpenCL version", found, platform.version});
    return lines;
}

} // namespace kernelpad
