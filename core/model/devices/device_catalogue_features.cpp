#include <kernelpad/model/devices/device_catalogue_tables.h>

namespace kernelpad::catalogue {
namespace {

constexpr auto atomicFlags = std::to_array<NamedConstant>({
    {0x1, "CL_DEVICE_ATOMIC_ORDER_RELAXED"},
    {0x2, "CL_DEVICE_ATOMIC_ORDER_ACQ_REL"},
    {0x4, "CL_DEVICE_ATOMIC_ORDER_SEQ_CST"},
    {0x8, "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM"},
    {0x10, "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"},
    {0x20, "CL_DEVICE_ATOMIC_SCOPE_DEVICE"},
    {0x40, "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES"},
});

constexpr auto svmFlags = std::to_array<NamedConstant>({
    {0x1, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"},
    {0x2, "CL_DEVICE_SVM_FINE_GRAIN_BUFFER"},
    {0x4, "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"},
    {0x8, "CL_DEVICE_SVM_ATOMICS"},
});

constexpr auto enqueueFlags = std::to_array<NamedConstant>({
    {0x1, "CL_DEVICE_QUEUE_SUPPORTED"},
    {0x2, "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT"},
});

constexpr auto partitions = std::to_array<NamedConstant>({
    {0x1086, "CL_DEVICE_PARTITION_EQUALLY"},
    {0x1087, "CL_DEVICE_PARTITION_BY_COUNTS"},
    {0x1088, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN"},
    {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL"},
});

constexpr auto domains = std::to_array<NamedConstant>({
    {0x1, "CL_DEVICE_AFFINITY_DOMAIN_NUMA"},
    {0x2, "CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE"},
    {0x4, "CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE"},
    {0x8, "CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE"},
    {0x10, "CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE"},
    {0x20, "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE"},
});

// clang-format off
constexpr auto featureTable = std::to_array<PropertySpec>({
    {"CL_DEVICE_IMAGE_SUPPORT", 0x1016, As::Bool, In::Images, {100},
     "Whether kernels can take images and samplers."},
    {"CL_DEVICE_IMAGE2D_MAX_WIDTH", 0x1011, As::Size, In::Images, {100},
     "The widest 2-D or 1-D image.", Unit::Pixels},
    {"CL_DEVICE_IMAGE2D_MAX_HEIGHT", 0x1012, As::Size, In::Images, {100},
     "The tallest 2-D image.", Unit::Pixels},
    {"CL_DEVICE_IMAGE3D_MAX_WIDTH", 0x1013, As::Size, In::Images, {100},
     "The widest 3-D image.", Unit::Pixels},
    {"CL_DEVICE_IMAGE3D_MAX_HEIGHT", 0x1014, As::Size, In::Images, {100},
     "The tallest 3-D image.", Unit::Pixels},
    {"CL_DEVICE_IMAGE3D_MAX_DEPTH", 0x1015, As::Size, In::Images, {100},
     "The deepest 3-D image.", Unit::Pixels},
    {"CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", 0x1040, As::Size, In::Images, {120},
     "The longest 1-D image that is a view of a buffer.", Unit::Pixels},
    {"CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", 0x1041, As::Size, In::Images, {120},
     "The most layers in an image array."},
    {"CL_DEVICE_MAX_READ_IMAGE_ARGS", 0x100E, As::UInt, In::Images, {100},
     "How many read_only images one kernel can take."},
    {"CL_DEVICE_MAX_WRITE_IMAGE_ARGS", 0x100F, As::UInt, In::Images, {100},
     "How many write_only images one kernel can take."},
    {"CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", 0x104C, As::UInt, In::Images, {200},
     "How many writable images a kernel can take when some are read_write; 0 forbids read_write."},
    {"CL_DEVICE_MAX_SAMPLERS", 0x1018, As::UInt, In::Images, {100},
     "How many samplers one kernel can use."},
    {"CL_DEVICE_IMAGE_PITCH_ALIGNMENT", 0x104A, As::UInt, In::Images,
     {200, "cl_khr_image2d_from_buffer"},
     "To view a buffer as a 2-D image, pad its rows to a multiple of this.", Unit::Pixels},
    {"CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", 0x104B, As::UInt, In::Images,
     {200, "cl_khr_image2d_from_buffer"},
     "To view host memory as a 2-D image, start it on a multiple of this.", Unit::Pixels},

    {"CL_DEVICE_OPENCL_C_VERSION", 0x103D, As::Text, In::Language, {110},
     "The newest OpenCL C that is compatible with earlier ones. Choose a version with -cl-std."},
    {"CL_DEVICE_OPENCL_C_ALL_VERSIONS", 0x1066, As::NamedVersions, In::Language, {300},
     "Every language version that -cl-std can ask for."},
    {"CL_DEVICE_OPENCL_C_FEATURES", 0x106F, As::NamedVersions, In::Language, {300},
     "The optional parts of OpenCL C 3.0 that are present. Each is a macro for #ifdef."},
    {"CL_DEVICE_EXTENSIONS", 0x1030, As::Words, In::Language, {100},
     "Additions to OpenCL. Those that change the language are macros for #ifdef."},
    {"CL_DEVICE_EXTENSIONS_WITH_VERSION", 0x1060, As::NamedVersions, In::Language,
     extendedVersioning,
     "The same extensions, each with its revision."},
    {"CL_DEVICE_COMPILER_AVAILABLE", 0x1028, As::Bool, In::Language, {100},
     "Whether the driver can build kernels from source, as Kernelpad needs."},
    {"CL_DEVICE_LINKER_AVAILABLE", 0x103E, As::Bool, In::Language, {120},
     "Whether separately compiled programs can be linked into one."},
    {"CL_DEVICE_PRINTF_BUFFER_SIZE", 0x1049, As::Size, In::Language, {120},
     "The room for one launch's printf output. What doesn't fit is lost.", Unit::Bytes},
    {"CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", 0x1069, As::Bool, In::Language, {300},
     "Whether one unqualified pointer can reach global, local and private memory."},
    {"CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", 0x1068, As::Bool, In::Language, {300},
     "Whether work_group_reduce_add and the other scans, reductions and broadcasts exist."},
    {"CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", 0x1063, As::Flags, In::Language, {300},
     "The memory orders and scopes that atomic operations accept.", Unit::None, atomicFlags},
    {"CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", 0x1064, As::Flags, In::Language, {300},
     "The memory orders and scopes that atomic_work_item_fence accepts.", Unit::None, atomicFlags},
    {"CL_DEVICE_IL_VERSION", 0x105B, As::Words, In::Language, {210, "cl_khr_il_program"},
     "Intermediate languages, such as SPIR-V, that can be loaded in place of source."},
    {"CL_DEVICE_ILS_WITH_VERSION", 0x1061, As::NamedVersions, In::Language, extendedVersioning,
     "The same intermediate languages, each with its version."},
    {"CL_DEVICE_BUILT_IN_KERNELS", 0x103F, As::Words, In::Language, {120},
     "Ready-made kernels that come with the device and need no source."},
    {"CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION", 0x1062, As::NamedVersions, In::Language,
     extendedVersioning,
     "The same ready-made kernels, each with its version."},

    {"CL_DEVICE_QUEUE_PROPERTIES", 0x102A, As::Flags, In::Queues, {100, "", 200},
     "Whether a queue can time its commands, and run them out of order.", Unit::None, queueFlags},
    {"CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", 0x102A, As::Flags, In::Queues, {200},
     "Whether a host's queue can time its commands, and run them out of order.",
     Unit::None, queueFlags},
    {"CL_DEVICE_PROFILING_TIMER_RESOLUTION", 0x1025, As::Size, In::Queues, {100},
     "One tick of the clock that times kernels.", Unit::Nanoseconds},
    {"CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", 0x1070, As::Flags, In::Queues, {300},
     "Whether a kernel can launch other kernels with enqueue_kernel.", Unit::None, enqueueFlags},
    {"CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", 0x104E, As::Flags, In::Queues, {200},
     "The options of a queue that kernels launch into.", Unit::None, queueFlags},
    {"CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", 0x104F, As::UInt, In::Queues, {200},
     "The size at which a queue on the device is fastest.", Unit::Bytes},
    {"CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", 0x1050, As::UInt, In::Queues, {200},
     "The largest queue on the device.", Unit::Bytes},
    {"CL_DEVICE_MAX_ON_DEVICE_QUEUES", 0x1051, As::UInt, In::Queues, {200},
     "How many queues on the device one context can have."},
    {"CL_DEVICE_MAX_ON_DEVICE_EVENTS", 0x1052, As::UInt, In::Queues, {200},
     "How many events a queue on the device can have in use."},
    {"CL_DEVICE_PIPE_SUPPORT", 0x1071, As::Bool, In::Queues, {300},
     "Whether kernels can pass packets to each other through pipes."},
    {"CL_DEVICE_MAX_PIPE_ARGS", 0x1055, As::UInt, In::Queues, {200},
     "How many pipes one kernel can take."},
    {"CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS", 0x1056, As::UInt, In::Queues, {200},
     "How many reservations a work-item can hold on one pipe."},
    {"CL_DEVICE_PIPE_MAX_PACKET_SIZE", 0x1057, As::UInt, In::Queues, {200},
     "The largest element of a pipe.", Unit::Bytes},

    {"CL_DEVICE_SVM_CAPABILITIES", 0x1053, As::Flags, In::Sharing, {200},
     "How far host and kernel can share pointers. Coarse grain needs a map around "
     "each host access.", Unit::None, svmFlags},
    {"CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT", 0x1058, As::UInt, In::Sharing, {200},
     "The best alignment for atomics shared with the host; 0 means the type's own.", Unit::Bytes},
    {"CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT", 0x1059, As::UInt, In::Sharing, {200},
     "The best alignment for atomics in global memory; 0 means the type's own.", Unit::Bytes},
    {"CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT", 0x105A, As::UInt, In::Sharing, {200},
     "The best alignment for atomics in local memory; 0 means the type's own.", Unit::Bytes},
    {"CL_DEVICE_PREFERRED_INTEROP_USER_SYNC", 0x1048, As::Bool, In::Sharing, {120},
     "Whether the driver would rather you synchronised objects shared with a graphics API."},

    {"CL_DEVICE_PARTITION_MAX_SUB_DEVICES", 0x1043, As::UInt, In::Partitioning, {120},
     "Into how many smaller devices this one can be split."},
    {"CL_DEVICE_PARTITION_PROPERTIES", 0x1044, As::Partitions, In::Partitioning, {120},
     "The ways in which the device can be split.", Unit::None, partitions},
    {"CL_DEVICE_PARTITION_AFFINITY_DOMAIN", 0x1045, As::Flags, In::Partitioning, {120},
     "The caches and memory nodes along which the device can be split.", Unit::None, domains},
});
// clang-format on

} // namespace

constinit const Table featureProperties = featureTable;

} // namespace kernelpad::catalogue
