#include <kernelpad/model/devices/device_catalogue_tables.h>

namespace kernelpad::catalogue {
namespace {

constexpr auto types = std::to_array<NamedConstant>({
    {0x1, "CL_DEVICE_TYPE_DEFAULT"},
    {0x2, "CL_DEVICE_TYPE_CPU"},
    {0x4, "CL_DEVICE_TYPE_GPU"},
    {0x8, "CL_DEVICE_TYPE_ACCELERATOR"},
    {0x10, "CL_DEVICE_TYPE_CUSTOM"},
});

constexpr auto floatFlags = std::to_array<NamedConstant>({
    {0x1, "CL_FP_DENORM"},
    {0x2, "CL_FP_INF_NAN"},
    {0x4, "CL_FP_ROUND_TO_NEAREST"},
    {0x8, "CL_FP_ROUND_TO_ZERO"},
    {0x10, "CL_FP_ROUND_TO_INF"},
    {0x20, "CL_FP_FMA"},
    {0x40, "CL_FP_SOFT_FLOAT"},
    {0x80, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"},
});

constexpr auto cacheTypes = std::to_array<NamedConstant>({
    {0x0, "CL_NONE"},
    {0x1, "CL_READ_ONLY_CACHE"},
    {0x2, "CL_READ_WRITE_CACHE"},
});

constexpr auto localTypes = std::to_array<NamedConstant>({
    {0x0, "CL_NONE"},
    {0x1, "CL_LOCAL"},
    {0x2, "CL_GLOBAL"},
});

constexpr auto kernelKinds = std::to_array<NamedConstant>({
    {0x1, "CL_EXEC_KERNEL"},
    {0x2, "CL_EXEC_NATIVE_KERNEL"},
});

// clang-format off
constexpr auto hardwareTable = std::to_array<PropertySpec>({
    {"CL_DEVICE_NAME", 0x102B, As::Text, In::Identity, {100},
     "What the driver calls the device; any part of it selects the device."},
    {"CL_DEVICE_VENDOR", 0x102C, As::Text, In::Identity, {100},
     "Who made the device."},
    {"CL_DEVICE_VENDOR_ID", 0x1001, As::UInt, In::Identity, {100},
     "The maker's number, which is usually its PCI vendor id.", Unit::Hexadecimal},
    {"CL_DEVICE_TYPE", 0x1000, As::Flags, In::Identity, {100},
     "The kind of device. CPUs and GPUs often want differently written kernels.",
     Unit::None, types},
    {"CL_DEVICE_VERSION", 0x102F, As::Text, In::Identity, {100},
     "The OpenCL version of the device, followed by the driver's own remarks."},
    {"CL_DEVICE_NUMERIC_VERSION", 0x105E, As::Version, In::Identity, extendedVersioning,
     "The device's OpenCL version, without the remarks."},
    {"CL_DRIVER_VERSION", 0x102D, As::Text, In::Identity, {100},
     "The driver's release. Quote it with timings and bug reports."},
    {"CL_DEVICE_PROFILE", 0x102E, As::Text, In::Identity, {100},
     "An embedded profile allows lower limits and less exact arithmetic than the full one."},
    {"CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED", 0x1072, As::Text, In::Identity, {300},
     "The newest edition of the Khronos test suite that this driver has passed."},
    {"CL_DEVICE_AVAILABLE", 0x1027, As::Bool, In::Identity, {100},
     "Whether the device accepts work at present."},

    {"CL_DEVICE_MAX_COMPUTE_UNITS", 0x1002, As::UInt, In::Execution, {100},
     "Cores or multiprocessors. Launch several work-groups for each to keep them all busy."},
    {"CL_DEVICE_MAX_CLOCK_FREQUENCY", 0x100C, As::UInt, In::Execution, {100},
     "The highest clock rate that is configured; boost and heat change the real one.",
     Unit::Megahertz},
    {"CL_DEVICE_MAX_WORK_GROUP_SIZE", 0x1004, As::Size, In::Execution, {100},
     "The most work-items in one work-group. A kernel with many registers may get fewer."},
    {"CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", 0x1003, As::UInt, In::Execution, {100},
     "How many axes a global or local size can have."},
    {"CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005, As::Sizes, In::Execution, {100},
     "The largest local size on each axis. Their product is limited too."},
    {"CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", 0x1067, As::Size, In::Execution, {300},
     "Make the local size a multiple of this, or some lanes stand idle."},
    {"CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", 0x1065, As::Bool, In::Execution, {300},
     "Whether kernels of OpenCL C 2.0 or later may have a local size that doesn't "
     "divide the global size."},
    {"CL_DEVICE_MAX_NUM_SUB_GROUPS", 0x105C, As::UInt, In::Execution, {210},
     "The most sub-groups in a work-group; 0 means that there are no sub-group functions."},
    {"CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", 0x105D, As::Bool, In::Execution, {210},
     "Whether one sub-group can wait for another without stalling it."},
    {"CL_DEVICE_MAX_PARAMETER_SIZE", 0x1017, As::Size, In::Execution, {100},
     "The room for all of a kernel's arguments, structs passed by value included.", Unit::Bytes},
    {"CL_DEVICE_EXECUTION_CAPABILITIES", 0x1029, As::Flags, In::Execution, {100},
     "Whether the device runs host functions as well as OpenCL kernels.", Unit::None, kernelKinds},

    {"CL_DEVICE_GLOBAL_MEM_SIZE", 0x101F, As::ULong, In::Memory, {100},
     "The room for all buffers and images together.", Unit::Bytes},
    {"CL_DEVICE_MAX_MEM_ALLOC_SIZE", 0x1010, As::ULong, In::Memory, {100},
     "The largest single buffer. Split an array that is larger.", Unit::Bytes},
    {"CL_DEVICE_LOCAL_MEM_SIZE", 0x1023, As::ULong, In::Memory, {100},
     "The __local memory of one work-group. Using less lets more groups run at once.", Unit::Bytes},
    {"CL_DEVICE_LOCAL_MEM_TYPE", 0x1022, As::Choice, In::Memory, {100},
     "CL_LOCAL is fast memory on the chip. With CL_GLOBAL, copying to __local seldom pays.",
     Unit::None, localTypes},
    {"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 0x1020, As::ULong, In::Memory, {100},
     "The largest buffer that a __constant pointer can take.", Unit::Bytes},
    {"CL_DEVICE_MAX_CONSTANT_ARGS", 0x1021, As::UInt, In::Memory, {100},
     "How many __constant pointers one kernel can take."},
    {"CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", 0x101C, As::Choice, In::Memory, {100},
     "Whether reads of global memory are cached, and writes too.", Unit::None, cacheTypes},
    {"CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", 0x101E, As::ULong, In::Memory, {100},
     "Data that fits here is faster the second time. Some drivers count only one cache level.",
     Unit::Bytes},
    {"CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", 0x101D, As::UInt, In::Memory, {100},
     "Memory is fetched in pieces of this size, so neighbouring accesses are cheap.", Unit::Bytes},
    {"CL_DEVICE_HOST_UNIFIED_MEMORY", 0x1035, As::Bool, In::Memory, {110},
     "Whether device and host use the same memory, so that mapping can save a copy."},
    {"CL_DEVICE_ERROR_CORRECTION_SUPPORT", 0x1024, As::Bool, In::Memory, {100},
     "Whether the memory repairs flipped bits (ECC)."},
    {"CL_DEVICE_ADDRESS_BITS", 0x100D, As::UInt, In::Memory, {100},
     "The width of pointers and of size_t inside a kernel.", Unit::Bits},
    {"CL_DEVICE_ENDIAN_LITTLE", 0x1026, As::Bool, In::Memory, {100},
     "Whether numbers are stored with their lowest byte first."},
    {"CL_DEVICE_MEM_BASE_ADDR_ALIGN", 0x1019, As::UInt, In::Memory, {100},
     "Buffers start on this boundary, and a sub-buffer's offset must too.", Unit::Bits},
    {"CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE", 0x101A, As::UInt, In::Memory, {100},
     "An alignment that suits every built-in type.", Unit::Bytes},
    {"CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", 0x104D, As::Size, In::Memory, {200},
     "The largest __global variable outside a function; 0 means that there can be none.",
     Unit::Bytes},
    {"CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE", 0x1054, As::Size, In::Memory, {200},
     "Keep a program's __global variables under this total for fast access.", Unit::Bytes},

    {"CL_DEVICE_SINGLE_FP_CONFIG", 0x101B, As::Flags, In::Arithmetic, {100},
     "What float arithmetic offers. Without CL_FP_DENORM, tiny values become zero.",
     Unit::None, floatFlags},
    {"CL_DEVICE_DOUBLE_FP_CONFIG", 0x1032, As::Flags, In::Arithmetic, {120, "cl_khr_fp64"},
     "What double arithmetic offers; nothing means that kernels can't use double.",
     Unit::None, floatFlags},
    {"CL_DEVICE_HALF_FP_CONFIG", 0x1033, As::Flags, In::Arithmetic, {0, "cl_khr_fp16"},
     "What half arithmetic offers. Loading and storing half works without it.",
     Unit::None, floatFlags},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR", 0x1006, As::UInt, In::Arithmetic, {100},
     "The length of char vector that the compiler likes best."},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR", 0x1036, As::UInt, In::Arithmetic, {110},
     "How many char values one hardware instruction works on."},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT", 0x1007, As::UInt, In::Arithmetic, {100},
     "The length of short vector that the compiler likes best."},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT", 0x1037, As::UInt, In::Arithmetic, {110},
     "How many short values one hardware instruction works on."},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT", 0x1008, As::UInt, In::Arithmetic, {100},
     "The length of int vector that the compiler likes best."},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", 0x1038, As::UInt, In::Arithmetic, {110},
     "How many int values one hardware instruction works on."},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG", 0x1009, As::UInt, In::Arithmetic, {100},
     "The length of long vector that the compiler likes best."},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG", 0x1039, As::UInt, In::Arithmetic, {110},
     "How many long values one hardware instruction works on."},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", 0x1034, As::UInt, In::Arithmetic, {110},
     "The length of half vector that the compiler likes best. It is 0 without half precision."},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", 0x103C, As::UInt, In::Arithmetic, {110},
     "How many half values one hardware instruction works on."},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", 0x100A, As::UInt, In::Arithmetic, {100},
     "The length of float vector that the compiler likes best."},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", 0x103A, As::UInt, In::Arithmetic, {110},
     "How many float values one hardware instruction works on."},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", 0x100B, As::UInt, In::Arithmetic, {100},
     "The length of double vector that the compiler likes best. It is 0 without double precision."},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", 0x103B, As::UInt, In::Arithmetic, {110},
     "How many double values one hardware instruction works on."},
});
// clang-format on

} // namespace

constinit const Table hardwareProperties = hardwareTable;

} // namespace kernelpad::catalogue
