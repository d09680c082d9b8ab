// The platform, its one device, and contexts.

#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/model/source/type_probe.h>
#include <kernelpad/model/system/memory.h>
#include <kernelpad/simulator/driver/objects.h>

#include <fmt/format.h>

// NOLINTBEGIN(readability-identifier-naming): OpenCL's headers give these names
struct _cl_platform_id : kernelpad::simulator::Object {};
struct _cl_device_id : kernelpad::simulator::Object {};
// NOLINTEND(readability-identifier-naming)

namespace kernelpad::simulator {
namespace {

constexpr auto versionText = "OpenCL 3.0 Kernelpad " KERNELPAD_VERSION;

constexpr std::array extensions{"cl_khr_byte_addressable_store",
                                "cl_khr_global_int32_base_atomics",
                                "cl_khr_global_int32_extended_atomics",
                                "cl_khr_local_int32_base_atomics",
                                "cl_khr_local_int32_extended_atomics",
                                "cl_khr_int64_base_atomics",
                                "cl_khr_int64_extended_atomics",
                                "cl_khr_3d_image_writes",
                                "cl_khr_fp64",
                                "cl_khr_fp16",
                                "cl_khr_subgroups",
                                "cl_khr_subgroup_extended_types",
                                "cl_khr_subgroup_shuffle",
                                "cl_khr_subgroup_shuffle_relative"};

constexpr std::array features{"__opencl_c_int64",
                              "__opencl_c_fp64",
                              "__opencl_c_images",
                              "__opencl_c_3d_image_writes",
                              "__opencl_c_read_write_images",
                              "__opencl_c_generic_address_space",
                              "__opencl_c_program_scope_global_variables",
                              "__opencl_c_subgroups",
                              "__opencl_c_work_group_collective_functions",
                              "__opencl_c_atomic_order_acq_rel",
                              "__opencl_c_atomic_order_seq_cst",
                              "__opencl_c_atomic_scope_device",
                              "__opencl_c_atomic_scope_all_devices"};

cl_platform_id thePlatform()
{
    static _cl_platform_id platform;
    return &platform;
}

template <typename T>
void giveOne(T one, cl_uint room, T* list, cl_uint* count)
{
    need(list ? room > 0 : count != nullptr, CL_INVALID_VALUE);
    if (list)
        *list = one;
    if (count)
        *count = 1;
}

void getPlatforms(cl_uint room, cl_platform_id* platforms, cl_uint* count)
{
    giveOne(thePlatform(), room, platforms, count);
}

void requireGpu(cl_device_type type)
{
    need((type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) != 0, CL_DEVICE_NOT_FOUND);
}

void getDevices(cl_platform_id, cl_device_type type, cl_uint room, cl_device_id* devices,
                cl_uint* count)
{
    requireGpu(type);
    giveOne(theDevice(), room, devices, count);
}

void giveNames(Reply reply, std::span<const char* const> names,
               std::span<const cl_version> versions = {})
{
    std::vector<cl_name_version> list(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        list[i].version = versions.empty() ? CL_MAKE_VERSION(1, 0, 0) : versions[i];
        std::string_view(names[i]).copy(list[i].name, CL_NAME_VERSION_MAX_NAME_SIZE - 1);
    }
    reply.giveBytes(std::as_bytes(std::span(list)));
}

void describePlatform(Reply reply, cl_platform_id, cl_platform_info name)
{
    switch (name) {
    case CL_PLATFORM_PROFILE:
        return reply.giveText("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return reply.giveText(versionText);
    case CL_PLATFORM_NUMERIC_VERSION:
        return reply.give<cl_version>(CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_NAME:
        return reply.giveText(simulatorPlatform);
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return reply.giveText("Kernelpad");
    case CL_PLATFORM_EXTENSIONS:
        return reply.giveText("cl_khr_icd");
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

/// The device's properties that are one number, of the type that OpenCL gives each.
bool giveNumber(Reply reply, cl_device_info name)
{
    const DeviceState& state = deviceState();
    constexpr cl_ulong floats = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
    constexpr cl_ulong atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                 CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
                                 CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE |
                                 CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
    const auto giveFrom =
        [&]<typename T>(T, std::initializer_list<std::pair<cl_device_info, std::uint64_t>> table) {
            const auto* found =
                std::ranges::find(table, name, [](auto entry) { return entry.first; });
            if (found != table.end())
                reply.give<T>(static_cast<T>(found->second));
            return found != table.end();
        };
    if ((name >= CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR &&
         name <= CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) ||
        (name >= CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR && name <= CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF))
        return giveFrom(cl_uint{}, {{name, 1}});
    // clang-format off
    return giveFrom(cl_uint{}, {
               {CL_DEVICE_VENDOR_ID, 0}, {CL_DEVICE_MAX_COMPUTE_UNITS, state.computeUnits},
               {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3}, {CL_DEVICE_ADDRESS_BITS, 64},
               {CL_DEVICE_MAX_CLOCK_FREQUENCY, 0}, {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, 1},
               {CL_DEVICE_IMAGE_SUPPORT, CL_TRUE}, {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128},
               {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 128}, {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 128},
               {CL_DEVICE_MAX_SAMPLERS, 128}, {CL_DEVICE_MAX_CONSTANT_ARGS, 128},
               {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024}, {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, CL_NONE},
               {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, hardware::segmentBytes},
               {CL_DEVICE_LOCAL_MEM_TYPE, CL_LOCAL}, {CL_DEVICE_ERROR_CORRECTION_SUPPORT, CL_FALSE},
               {CL_DEVICE_HOST_UNIFIED_MEMORY, CL_FALSE}, {CL_DEVICE_ENDIAN_LITTLE, CL_TRUE},
               {CL_DEVICE_AVAILABLE, CL_TRUE}, {CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE},
               {CL_DEVICE_LINKER_AVAILABLE, CL_FALSE}, {CL_DEVICE_REFERENCE_COUNT, 1},
               {CL_DEVICE_NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0)},
               {CL_DEVICE_MAX_NUM_SUB_GROUPS, divUp(state.maxGroupSize, subGroupSize)},
               {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, state.hasSmallerGroups},
               {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_TRUE},
               {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_TRUE},
               {CL_DEVICE_PIPE_SUPPORT, CL_FALSE}}) ||
           giveFrom(cl_ulong{}, {
               {CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU}, {CL_DEVICE_GLOBAL_MEM_SIZE, mostBufferBytes()},
               {CL_DEVICE_MAX_MEM_ALLOC_SIZE, mostBufferBytes()},
               {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 0}, {CL_DEVICE_LOCAL_MEM_SIZE, state.localBytes},
               {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, state.constantBytes},
               {CL_DEVICE_HALF_FP_CONFIG, floats}, {CL_DEVICE_SINGLE_FP_CONFIG, floats},
               {CL_DEVICE_DOUBLE_FP_CONFIG, floats}, {CL_DEVICE_SVM_CAPABILITIES, 0},
               {CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL},
               {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_PROFILING_ENABLE},
               {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, atomics},
               {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, atomics}}) ||
           giveFrom(std::size_t{}, {
               {CL_DEVICE_MAX_WORK_GROUP_SIZE, state.maxGroupSize},
               {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, subGroupSize},
               {CL_DEVICE_IMAGE2D_MAX_WIDTH, 65536}, {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 65536},
               {CL_DEVICE_IMAGE3D_MAX_WIDTH, 16384}, {CL_DEVICE_IMAGE3D_MAX_HEIGHT, 16384},
               {CL_DEVICE_IMAGE3D_MAX_DEPTH, 16384}, {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 2048},
               {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 1 << 28}, {CL_DEVICE_MAX_PARAMETER_SIZE, 4096},
               {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 1 << 30},
               {CL_DEVICE_PROFILING_TIMER_RESOLUTION, 1}, {CL_DEVICE_PRINTF_BUFFER_SIZE, 1 << 20}});
    // clang-format on
}

void describeDevice(Reply reply, cl_device_id, cl_device_info name)
{
    const std::size_t most = deviceState().maxGroupSize;
    switch (name) {
    case CL_DEVICE_NAME:
        return reply.giveText("Simulated GPU");
    case CL_DEVICE_VENDOR:
        return reply.giveText("Kernelpad");
    case CL_DRIVER_VERSION:
        return reply.giveText(KERNELPAD_VERSION);
    case CL_DEVICE_PROFILE:
        return reply.giveText("FULL_PROFILE");
    case CL_DEVICE_VERSION:
        return reply.giveText(versionText);
    case CL_DEVICE_OPENCL_C_VERSION:
        return reply.giveText("OpenCL C 1.2 ");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return giveNames(reply, std::array{"OpenCL C", "OpenCL C", "OpenCL C"},
                         std::array<cl_version, 3>{CL_MAKE_VERSION(1, 1, 0),
                                                   CL_MAKE_VERSION(1, 2, 0),
                                                   CL_MAKE_VERSION(3, 0, 0)});
    case CL_DEVICE_OPENCL_C_FEATURES:
        return giveNames(reply, features);
    case CL_DEVICE_EXTENSIONS:
        return reply.giveText(fmt::format("{}", fmt::join(extensions, " ")));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return giveNames(reply, extensions);
    case CL_DEVICE_PLATFORM:
        return reply.give<cl_platform_id>(thePlatform());
    case CL_DEVICE_PARENT_DEVICE:
        return reply.give<cl_device_id>(nullptr);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return reply.give<std::array<std::size_t, 3>>({most, most, most});
    default:
        need(giveNumber(reply, name), CL_INVALID_VALUE);
    }
}

using ErrorCallback = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

_cl_context* createContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   ErrorCallback, void*)
{
    requireGpu(type);
    auto context = std::make_unique<_cl_context>();
    for (; properties && *properties != 0; properties += 2)
        context->properties.insert(context->properties.end(), properties, properties + 2);
    if (properties)
        context->properties.push_back(0);
    return context.release();
}

_cl_context* createContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices, ErrorCallback, void*)
{
    need(count > 0 && devices, CL_INVALID_VALUE);
    return createContextFromType(properties, CL_DEVICE_TYPE_GPU, nullptr, nullptr);
}

void describeContext(Reply reply, cl_context context, cl_context_info name)
{
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return reply.give<cl_uint>(context->references);
    case CL_CONTEXT_NUM_DEVICES:
        return reply.give<cl_uint>(1);
    case CL_CONTEXT_DEVICES:
        return reply.give<cl_device_id>(theDevice());
    case CL_CONTEXT_PROPERTIES:
        return reply.giveBytes(std::as_bytes(std::span(context->properties)));
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

/// Whether the source asks if the macro is defined.
bool testsFor(const std::string& source, const std::string& macro)
{
    for (std::size_t at = 0; (at = source.find(macro, at + 1)) != std::string::npos;) {
        const std::string_view before =
            std::string_view(source).substr(0, source.find_last_not_of(" \t(", at - 1) + 1);
        if (before.ends_with("def") || before.ends_with("defined"))
            return true;
    }
    return false;
}

} // namespace

DeviceState& deviceState()
{
    static DeviceState state;
    return state;
}

cl_device_id theDevice()
{
    static _cl_device_id device;
    return &device;
}

std::size_t mostBufferBytes()
{
    static const std::size_t bytes = freeMemory();
    return bytes;
}

/// An extension is left out only if the imitated device lacks it and the source tests for its
/// macro. So a source with a fallback is checked on the path that the user's device takes.
std::vector<std::string> extensionsFor(const std::string& text)
{
    const std::string source = text.substr(0, text.rfind(probeStart));
    std::vector<std::string> names(extensions.begin(), extensions.end());
    names.insert(names.end(), features.begin(), features.end());
    const std::optional<DeviceInfo>& device = deviceState().imitated;
    for (const std::string extension : extensions) {
        const std::string feature = "__opencl_c_" + extension.substr(std::strlen("cl_khr_"));
        if (device && !device->properties.empty() && !hasExtension(*device, extension) &&
            (testsFor(source, extension) || testsFor(source, feature)))
            std::erase_if(names, [&](const std::string& name) {
                return name == extension || name == feature;
            });
    }
    return names;
}

void addDeviceCalls(cl_icd_dispatch& table)
{
    table.clGetPlatformIDs = Entry<getPlatforms>::call;
    table.clGetPlatformInfo = InfoEntry<describePlatform>::call;
    table.clGetDeviceIDs = Entry<getDevices>::call;
    table.clGetDeviceInfo = InfoEntry<describeDevice>::call;
    table.clRetainDevice = table.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    table.clCreateContext = Entry<createContext>::call;
    table.clCreateContextFromType = Entry<createContextFromType>::call;
    table.clRetainContext = Entry<retain<_cl_context>>::call;
    table.clReleaseContext = Entry<release<_cl_context>>::call;
    table.clGetContextInfo = InfoEntry<describeContext>::call;
}

} // namespace kernelpad::simulator
