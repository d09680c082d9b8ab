#include <kernelpad/model/devices/device_catalogue_tables.h>

namespace kernelpad::catalogue {
namespace {

constexpr auto commandBufferFlags = std::to_array<NamedConstant>({
    {0x1, "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR"},
    {0x2, "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR"},
    {0x4, "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR"},
    {0x8, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR"},
});

constexpr auto mutableFlags = std::to_array<NamedConstant>({
    {0x1, "CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR"},
    {0x2, "CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR"},
    {0x4, "CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR"},
    {0x8, "CL_MUTABLE_DISPATCH_ARGUMENTS_KHR"},
    {0x10, "CL_MUTABLE_DISPATCH_EXEC_INFO_KHR"},
});

constexpr auto terminateFlags = std::to_array<NamedConstant>({
    {0x1, "CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR"},
});

constexpr auto memoryHandles = std::to_array<NamedConstant>({
    {0x2060, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"},
    {0x2061, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR"},
    {0x2062, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR"},
    {0x2063, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR"},
    {0x2064, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR"},
    {0x2065, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR"},
    {0x2066, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR"},
    {0x2067, "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR"},
});

constexpr auto semaphoreHandles = std::to_array<NamedConstant>({
    {0x2055, "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"},
    {0x2056, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR"},
    {0x2057, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR"},
    {0x2058, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR"},
    {0x2059, "CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR"},
});

constexpr auto semaphoreTypes = std::to_array<NamedConstant>({
    {0x1, "CL_SEMAPHORE_TYPE_BINARY_KHR"},
});

constexpr auto dotInputs = std::to_array<NamedConstant>({
    {0x1, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR"},
    {0x2, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR"},
});

constexpr auto dotForms = std::to_array<NamedConstant>({
    {0x0, "signed"},
    {0x1, "unsigned"},
    {0x2, "mixed_signedness"},
    {0x3, "accumulating_saturating_signed"},
    {0x4, "accumulating_saturating_unsigned"},
    {0x5, "accumulating_saturating_mixed_signedness"},
});

constexpr auto floatAtomics = std::to_array<NamedConstant>({
    {0x1, "CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT"},
    {0x2, "CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT"},
    {0x4, "CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT"},
    {0x10000, "CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT"},
    {0x20000, "CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT"},
    {0x40000, "CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT"},
});

constexpr auto fissions = std::to_array<NamedConstant>({
    {0x4050, "CL_DEVICE_PARTITION_EQUALLY_EXT"},
    {0x4051, "CL_DEVICE_PARTITION_BY_COUNTS_EXT"},
    {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_EXT"},
    {0x4053, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT"},
});

constexpr auto fissionDomains = std::to_array<NamedConstant>({
    {0x1, "CL_AFFINITY_DOMAIN_L1_CACHE_EXT"},
    {0x2, "CL_AFFINITY_DOMAIN_L2_CACHE_EXT"},
    {0x3, "CL_AFFINITY_DOMAIN_L3_CACHE_EXT"},
    {0x4, "CL_AFFINITY_DOMAIN_L4_CACHE_EXT"},
    {0x10, "CL_AFFINITY_DOMAIN_NUMA_EXT"},
    {0x100, "CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT"},
});

// clang-format off
constexpr auto deviceTable = std::to_array<PropertySpec>({
    {"CL_DEVICE_UUID_KHR", 0x106A, As::Identifier, In::Identity, {0, "cl_khr_device_uuid"},
     "Identifies this very device, in Vulkan and CUDA as well."},
    {"CL_DRIVER_UUID_KHR", 0x106B, As::Identifier, In::Identity, {0, "cl_khr_device_uuid"},
     "Identifies the driver, so that two APIs can tell whether they share it."},
    {"CL_DEVICE_LUID_VALID_KHR", 0x106C, As::Bool, In::Identity, {0, "cl_khr_device_uuid"},
     "Whether the Windows adapter id and the node mask mean anything."},
    {"CL_DEVICE_LUID_KHR", 0x106D, As::Identifier, In::Identity, {0, "cl_khr_device_uuid"},
     "The id by which Windows knows the adapter."},
    {"CL_DEVICE_NODE_MASK_KHR", 0x106E, As::UInt, In::Identity, {0, "cl_khr_device_uuid"},
     "Which node of a linked Direct3D adapter this device is.", Unit::Hexadecimal},
    {"CL_DEVICE_PCI_BUS_INFO_KHR", 0x410F, As::PciAddress, In::Identity, {0, "cl_khr_pci_bus_info"},
     "Where the card sits, as lspci shows it. It tells identical cards apart."},

    {"CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR", 0x2035, As::UInt, In::Execution,
     {0, "cl_khr_subgroup_named_barrier"},
     "How many barriers between chosen sub-groups a work-group can have."},
    {"CL_DEVICE_TERMINATE_CAPABILITY_KHR", 0x2031, As::Flags, In::Execution,
     {0, "cl_khr_terminate_context"},
     "Whether the host can end a context while its kernels still run.", Unit::None, terminateFlags},

    {"CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR", 0x1073, As::Flags, In::Arithmetic,
     {0, "cl_khr_integer_dot_product"},
     "The forms of 8-bit integer vector that dot accepts.", Unit::None, dotInputs},
    {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR", 0x1074, As::Switches,
     In::Arithmetic, {0, "cl_khr_integer_dot_product"},
     "Which dot products of char4 and uchar4 beat a hand-written one.", Unit::None, dotForms},
    {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR", 0x1075,
     As::Switches, In::Arithmetic, {0, "cl_khr_integer_dot_product"},
     "Which dot products of bytes packed in a uint beat a hand-written one.", Unit::None, dotForms},
    {"CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT", 0x4231, As::Flags, In::Arithmetic,
     {0, "cl_ext_float_atomics"},
     "The atomic operations on float, in global and in local memory.", Unit::None, floatAtomics},
    {"CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT", 0x4232, As::Flags, In::Arithmetic,
     {0, "cl_ext_float_atomics"},
     "The atomic operations on double, in global and in local memory.", Unit::None, floatAtomics},
    {"CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT", 0x4233, As::Flags, In::Arithmetic,
     {0, "cl_ext_float_atomics"},
     "The atomic operations on half, in global and in local memory.", Unit::None, floatAtomics},

    {"CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", 0x105F, As::Version, In::Language,
     {0, "cl_khr_extended_versioning", 300},
     "The OpenCL C version, without the driver's remarks."},
    {"CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT", 0x4230, As::Version, In::Language,
     {0, "cl_ext_cxx_for_opencl"},
     "The version of C++ for OpenCL that -cl-std=CLC++ gives."},
    {"CL_DEVICE_SPIR_VERSIONS", 0x40E0, As::Words, In::Language, {0, "cl_khr_spir"},
     "The versions of SPIR, the forerunner of SPIR-V, that can be loaded."},
    {"CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT", 0x4032, As::UInt, In::Language,
     {0, "cl_ext_atomic_counters_32"},
     "How many fast hardware counters one kernel can take."},

    {"CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", 0x12A9, As::Flags, In::Queues,
     {0, "cl_khr_command_buffer"},
     "What a recorded sequence of commands can do when it is replayed.",
     Unit::None, commandBufferFlags},
    {"CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", 0x12AA, As::Flags, In::Queues,
     {0, "cl_khr_command_buffer"},
     "The options that a queue must have for its commands to be recorded.",
     Unit::None, queueFlags},
    {"CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR", 0x12B0, As::Flags, In::Queues,
     {0, "cl_khr_command_buffer_mutable_dispatch"},
     "What can be changed in a recorded launch between replays.", Unit::None, mutableFlags},

    {"CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 0x204F, As::Choices, In::Sharing,
     {0, "cl_khr_external_memory"},
     "The kinds of memory from other APIs that can become buffers without a copy.",
     Unit::None, memoryHandles},
    {"CL_DEVICE_SEMAPHORE_TYPES_KHR", 0x204C, As::Choices, In::Sharing, {0, "cl_khr_semaphore"},
     "The kinds of semaphore that queues can signal and wait for.", Unit::None, semaphoreTypes},
    {"CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 0x204D, As::Choices, In::Sharing,
     {0, "cl_khr_external_semaphore"},
     "The kinds of semaphore that can be taken from other APIs.", Unit::None, semaphoreHandles},
    {"CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0x204E, As::Choices, In::Sharing,
     {0, "cl_khr_external_semaphore"},
     "The kinds of semaphore that can be given to other APIs.", Unit::None, semaphoreHandles},

    {"CL_DEVICE_PARTITION_TYPES_EXT", 0x4055, As::WideChoices, In::Partitioning,
     {0, "cl_ext_device_fission"},
     "The ways to split the device with the extension that came before OpenCL 1.2.",
     Unit::None, fissions},
    {"CL_DEVICE_AFFINITY_DOMAINS_EXT", 0x4056, As::WideChoices, In::Partitioning,
     {0, "cl_ext_device_fission"},
     "The caches and memory nodes along which that extension can split the device.",
     Unit::None, fissionDomains},
});

constexpr auto platformTable = std::to_array<PropertySpec>({
    {"CL_PLATFORM_NAME", 0x0902, As::Text, In::Platform, {100},
     "The driver's name; any part of it selects the driver's devices."},
    {"CL_PLATFORM_VENDOR", 0x0903, As::Text, In::Platform, {100},
     "Who wrote the driver."},
    {"CL_PLATFORM_VERSION", 0x0901, As::Text, In::Platform, {100},
     "The version of the host API. A device may have an older one."},
    {"CL_PLATFORM_NUMERIC_VERSION", 0x0906, As::Version, In::Platform, extendedVersioning,
     "The version of the host API, without the driver's remarks."},
    {"CL_PLATFORM_PROFILE", 0x0900, As::Text, In::Platform, {100},
     "Whether the driver has the whole of OpenCL, or the subset for embedded systems."},
    {"CL_PLATFORM_EXTENSIONS", 0x0904, As::Words, In::Platform, {100},
     "Additions to OpenCL that every device of the platform has."},
    {"CL_PLATFORM_EXTENSIONS_WITH_VERSION", 0x0907, As::NamedVersions, In::Platform,
     extendedVersioning,
     "The same extensions, each with its revision."},
    {"CL_PLATFORM_ICD_SUFFIX_KHR", 0x0920, As::Text, In::Platform, {0, "cl_khr_icd"},
     "The ending of the names of this driver's own extension functions."},
    {"CL_PLATFORM_HOST_TIMER_RESOLUTION", 0x0905, As::ULong, In::Platform, {210},
     "One tick of the host clock that can be matched to a device's; 0 if none can.",
     Unit::Nanoseconds},
    {"CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 0x2044, As::Choices, In::Platform,
     {0, "cl_khr_external_memory"},
     "The kinds of memory from other APIs that every device can take.", Unit::None, memoryHandles},
    {"CL_PLATFORM_SEMAPHORE_TYPES_KHR", 0x2036, As::Choices, In::Platform, {0, "cl_khr_semaphore"},
     "The kinds of semaphore that every device has.", Unit::None, semaphoreTypes},
    {"CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 0x2037, As::Choices, In::Platform,
     {0, "cl_khr_external_semaphore"},
     "The kinds of semaphore that every device can take from other APIs.",
     Unit::None, semaphoreHandles},
    {"CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0x2038, As::Choices, In::Platform,
     {0, "cl_khr_external_semaphore"},
     "The kinds of semaphore that every device can give to other APIs.",
     Unit::None, semaphoreHandles},
    {"CL_PLATFORM_MAX_KEYS_AMD", 0x403C, As::Size, In::Platform, {0, "cl_amd_object_metadata"},
     "How many keys there are for attaching your own data to OpenCL objects."},
});
// clang-format on

} // namespace

constinit const Table khronosProperties = deviceTable;
constinit const Table platformProperties = platformTable;

} // namespace kernelpad::catalogue
