#include <kernelpad/model/devices/device_decode.h>

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_catalogue.h>
#include <kernelpad/model/devices/device_filter.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace kernelpad {
namespace {

using Names = std::vector<std::string>;
using Constants = std::span<const NamedConstant>;
using Decoded = std::optional<PropertyValue>;

// The layouts of OpenCL's structs.

struct NamedVersion {
    std::uint32_t version;
    std::array<char, 64> name;
};

struct PciAddress {
    std::uint32_t domain, bus, device, function;
};

struct AmdTopology {
    std::uint32_t type;
    std::array<std::uint8_t, 17> unused;
    std::uint8_t bus, device, function;
};

struct QueueFamily {
    std::uint64_t properties, capabilities;
    std::uint32_t count;
    std::array<char, 64> name;
};

template <typename T>
T readAs(std::string_view bytes)
{
    T value;
    std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
}

template <typename T, typename Convert>
Decoded one(std::string_view bytes, Convert convert)
{
    if (bytes.size() != sizeof(T))
        return std::nullopt;
    return convert(readAs<T>(bytes));
}

template <typename T, typename Convert>
Decoded each(std::string_view bytes, Convert convert)
{
    if (bytes.size() % sizeof(T) != 0)
        return std::nullopt;
    std::vector<decltype(convert(T{}))> values;
    for (; !bytes.empty(); bytes.remove_prefix(sizeof(T)))
        values.push_back(convert(readAs<T>(bytes)));
    return values;
}

std::string textOf(std::span<const char> bytes)
{
    return std::string(trim({bytes.begin(), std::ranges::find(bytes, '\0')}));
}

Names wordsOf(std::string_view text)
{
    constexpr std::string_view separators = " ;\t\n";
    Names words;
    for (std::size_t start = text.find_first_not_of(separators); start < text.size();) {
        const std::size_t end = text.find_first_of(separators, start);
        words.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return words;
}

std::string nameOf(std::uint64_t value, Constants constants)
{
    const auto found = std::ranges::find(constants, value, &NamedConstant::value);
    return found == constants.end() ? fmt::format("{:#x}", value) : std::string(found->name);
}

Names flagsOf(std::uint64_t bits, Constants constants)
{
    Names names;
    for (; bits != 0; bits &= bits - 1)
        names.push_back(nameOf(std::uint64_t{1} << std::countr_zero(bits), constants));
    return names;
}

/// Zeros end or divide such lists, and name nothing.
template <typename T>
Decoded choicesOf(std::string_view bytes, Constants constants)
{
    Decoded names = each<T>(bytes, [&](T value) { return value ? nameOf(value, constants) : ""; });
    if (names)
        std::erase(std::get<Names>(*names), "");
    return names;
}

Decoded switchesOf(std::string_view bytes, Constants constants)
{
    if (bytes.size() != constants.size() * sizeof(std::uint32_t))
        return std::nullopt;
    Names names;
    for (const NamedConstant& constant : constants)
        if (readAs<std::uint32_t>(bytes.substr(constant.value * sizeof(std::uint32_t))) != 0)
            names.emplace_back(constant.name);
    return names;
}

std::string versionOf(std::uint32_t packed)
{
    return fmt::format("{}.{}.{}", packed >> 22, (packed >> 12) & 0x3FF, packed & 0xFFF);
}

Decoded identifierOf(std::string_view bytes)
{
    const bool uuid = bytes.size() == 16;
    if (!uuid && bytes.size() != 8)
        return std::nullopt;
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const bool dash = uuid && (i == 4 || i == 6 || i == 8 || i == 10);
        text += fmt::format("{}{:02x}", dash ? "-" : "", static_cast<std::uint8_t>(bytes[i]));
    }
    return text;
}

Decoded decode(const PropertySpec& spec, std::string_view bytes)
{
    const auto number = [](std::uint64_t value) { return value; };
    const auto flags = [&](std::uint64_t bits) { return flagsOf(bits, spec.constants); };
    switch (spec.encoding) {
    case PropertyEncoding::Bool:
        return one<std::uint32_t>(bytes, [](std::uint32_t value) { return value != 0; });
    case PropertyEncoding::UInt:
        return one<std::uint32_t>(bytes, number);
    case PropertyEncoding::ULong:
        return one<std::uint64_t>(bytes, number);
    case PropertyEncoding::Size:
        return one<std::size_t>(bytes, number);
    case PropertyEncoding::UInts:
        return each<std::uint32_t>(bytes, number);
    case PropertyEncoding::Sizes:
        return each<std::size_t>(bytes, number);
    case PropertyEncoding::Text:
        return textOf(bytes);
    case PropertyEncoding::Words:
        return wordsOf(textOf(bytes));
    case PropertyEncoding::Choice:
        return one<std::uint32_t>(bytes, [&](auto value) { return nameOf(value, spec.constants); });
    case PropertyEncoding::Choices:
        return choicesOf<std::uint32_t>(bytes, spec.constants);
    case PropertyEncoding::WideChoices:
        return choicesOf<std::uint64_t>(bytes, spec.constants);
    case PropertyEncoding::Partitions:
        return choicesOf<std::uintptr_t>(bytes, spec.constants);
    case PropertyEncoding::Flags:
        // Bit fields have 64 bits, but PoCL gives some of them as 32.
        return bytes.size() == sizeof(std::uint32_t) ? one<std::uint32_t>(bytes, flags)
                                                     : one<std::uint64_t>(bytes, flags);
    case PropertyEncoding::Switches:
        return switchesOf(bytes, spec.constants);
    case PropertyEncoding::Version:
        return one<std::uint32_t>(bytes, versionOf);
    case PropertyEncoding::NamedVersions:
        return each<NamedVersion>(bytes, [](const NamedVersion& item) {
            return textOf(item.name) + ' ' + versionOf(item.version);
        });
    case PropertyEncoding::Identifier:
        return identifierOf(bytes);
    case PropertyEncoding::PciAddress:
        return one<PciAddress>(bytes, [](const PciAddress& at) {
            return fmt::format("{:04x}:{:02x}:{:02x}.{}", at.domain, at.bus, at.device,
                               at.function);
        });
    case PropertyEncoding::AmdTopology:
        return one<AmdTopology>(bytes, [](const AmdTopology& at) {
            return at.type == 1 ? fmt::format("{:02x}:{:02x}.{}", at.bus, at.device, at.function)
                                : "";
        });
    case PropertyEncoding::QueueFamilies:
        return each<QueueFamily>(bytes, [](const QueueFamily& family) {
            return fmt::format("{} ({})", textOf(family.name), family.count);
        });
    }
    return std::nullopt;
}

/// 120 for "OpenCL 1.2 ...". A driver that doesn't say is taken to be new, so nothing is hidden.
int versionNumber(std::string_view text)
{
    constexpr std::string_view prefix = "OpenCL ";
    const auto digit = [&](std::size_t i) { return text[prefix.size() + i] - '0'; };
    if (!text.starts_with(prefix) || text.size() < prefix.size() + 3 || digit(0) < 1 ||
        digit(0) > 9 || digit(2) < 0 || digit(2) > 9)
        return 300;
    return digit(0) * 100 + digit(2) * 10;
}

std::vector<Property> readProperties(std::span<const PropertySpec> specs, const std::string& prefix,
                                     const PropertySource& source)
{
    const auto text = [&](const char* name) {
        const auto bytes = source(findPropertySpec(prefix + name)->code);
        return bytes ? textOf(*bytes) : "";
    };
    const int version = versionNumber(text("VERSION"));
    const Names extensions = wordsOf(text("EXTENSIONS"));

    std::vector<Property> properties;
    for (const PropertySpec& spec : specs) {
        const PropertyCondition& when = spec.condition;
        const bool offered = (when.since != 0 && version >= when.since) ||
                             std::ranges::find(extensions, when.extension) != extensions.end();
        if (!offered || (when.before != 0 && version >= when.before))
            continue;
        if (const auto bytes = source(spec.code))
            if (Decoded value = decode(spec, *bytes))
                properties.push_back({std::string(spec.name), std::move(*value)});
    }
    return properties;
}

/// A simulator such as Oclgrind claims every type, and must not be preferred as a GPU.
DeviceType typeOf(const Names& flags)
{
    std::vector<DeviceType> claimed;
    for (const auto type : {DeviceType::Gpu, DeviceType::Accelerator, DeviceType::Cpu})
        for (const std::string& flag : flags)
            if (containsIgnoringCase(flag, deviceTypeName(type)))
                claimed.push_back(type);
    return claimed.size() == 1 ? claimed.front() : DeviceType::Other;
}

std::string reasonAgainst(const std::vector<Property>& properties)
{
    if (!propertyOr(properties, "available", true))
        return "Its driver reports that it is unavailable. Another program may have sole use of "
               "it.";
    if (!propertyOr(properties, "compiler_available", true))
        return "Its driver has no compiler, so it can't build kernels from source.";
    if (const int version = versionNumber(propertyOr<std::string>(properties, "version"));
        version < 120)
        return fmt::format("It has OpenCL 1.{}, and Kernelpad needs 1.2 or later. A newer driver "
                           "may have that.",
                           version / 10 % 10);
    return {};
}

} // namespace

DeviceInfo decodeDevice(const PropertySource& source)
{
    DeviceInfo device;
    device.properties = readProperties(deviceProperties(), "CL_DEVICE_", source);
    const std::vector<Property>& all = device.properties;
    device.name = propertyOr<std::string>(all, "name");
    device.vendor = propertyOr<std::string>(all, "vendor");
    device.driverVersion = propertyOr<std::string>(all, "driver_version");
    device.type = typeOf(propertyOr<Names>(all, "type"));
    device.computeUnits = propertyOr<std::uint64_t>(all, "max_compute_units");
    device.maxWorkGroupSize = propertyOr<std::uint64_t>(all, "max_work_group_size");
    device.maxWorkItemSizes = propertyOr<std::vector<std::uint64_t>>(all, "max_work_item_sizes");
    device.globalMemSize = propertyOr<std::uint64_t>(all, "global_mem_size");
    device.maxAllocSize = propertyOr<std::uint64_t>(all, "max_mem_alloc_size");
    device.localMemSize = propertyOr<std::uint64_t>(all, "local_mem_size");
    device.maxConstantBufferSize = propertyOr<std::uint64_t>(all, "max_constant_buffer_size");
    device.fp64 =
        hasExtension(device, "cl_khr_fp64") || !propertyOr<Names>(all, "double_fp_config").empty();
    device.fp16 = hasExtension(device, "cl_khr_fp16");
    device.images = propertyOr<bool>(all, "image_support");
    device.unusableReason = reasonAgainst(all);
    return device;
}

PlatformInfo decodePlatform(const PropertySource& source)
{
    PlatformInfo platform;
    platform.properties = readProperties(platformProperties(), "CL_PLATFORM_", source);
    platform.name = propertyOr<std::string>(platform.properties, "name");
    platform.vendor = propertyOr<std::string>(platform.properties, "vendor");
    platform.version = propertyOr<std::string>(platform.properties, "version");
    return platform;
}

} // namespace kernelpad
