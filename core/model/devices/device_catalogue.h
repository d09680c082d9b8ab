#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Every property that a platform or device can report: how to ask for it, read it and explain it.

namespace kernelpad {

/// How the driver lays out its answer, and so which kind of PropertyValue it becomes.
enum class PropertyEncoding {
    Bool,
    UInt,          ///< a number of 32 bits
    ULong,         ///< a number of 64 bits
    Size,          ///< a size_t
    UInts,         ///< a list of UInt
    Sizes,         ///< a list of Size
    Text,          ///< one string
    Words,         ///< a list in one string, parted by spaces or semicolons
    Choice,        ///< one of the constants
    Choices,       ///< a list of 32-bit constants
    WideChoices,   ///< a list of 64-bit constants
    Partitions,    ///< a list of pointer-sized constants
    Flags,         ///< a bit field of the constants
    Switches,      ///< one Bool for each constant
    Version,       ///< a packed version, which becomes "3.0.0"
    NamedVersions, ///< a list, which becomes "cl_khr_fp64 1.0.0", ...
    Identifier,    ///< a UUID or LUID
    PciAddress,
    AmdTopology,
    QueueFamilies,
};

enum class PropertyUnit {
    None,
    Bytes,
    Kibibytes,
    Bits,
    Megahertz,
    Nanoseconds,
    Pixels,
    Celsius,
    Hexadecimal, ///< a code, not a quantity
};

/// In the order in which they are shown.
enum class PropertyGroup {
    Identity,
    Execution,
    Memory,
    Arithmetic,
    Images,
    Language,
    Queues,
    Sharing,
    Partitioning,
    Hardware,
    Platform,
};

/// An OpenCL constant or flag that a property can hold.
struct NamedConstant {
    std::uint64_t value;
    std::string_view name;
};

/// Which devices or platforms have a property. Versions are written as 120 for OpenCL 1.2.
struct PropertyCondition {
    int since = 0;              ///< the first version that has it; 0 if only an extension does
    std::string_view extension; ///< an extension that also gives it
    int before = 0;             ///< the version that dropped it, or 0
};

/// The catalogue's entry for one property.
struct PropertySpec {
    std::string_view name;
    std::uint32_t code;
    PropertyEncoding encoding;
    PropertyGroup group;
    PropertyCondition condition;
    std::string_view meaning; ///< one sentence for someone who writes kernels
    PropertyUnit unit = PropertyUnit::None;
    std::span<const NamedConstant> constants;

    bool isNumeric() const
    {
        return encoding == PropertyEncoding::UInt || encoding == PropertyEncoding::ULong ||
               encoding == PropertyEncoding::Size;
    }
};

/// Sorted by group.
std::span<const PropertySpec> deviceProperties();
std::span<const PropertySpec> platformProperties();
/// The entry with this full name, or null.
const PropertySpec* findPropertySpec(std::string_view name);

std::string_view propertyGroupTitle(PropertyGroup group);

/// "global_mem_size" for "CL_DEVICE_GLOBAL_MEM_SIZE", and "driver_version" for "CL_DRIVER_VERSION"
std::string shortPropertyName(std::string_view name);
/// Whether `spelling` is the full or the short name, in any case, of the property `name`.
bool namesProperty(std::string_view spelling, std::string_view name);

} // namespace kernelpad
