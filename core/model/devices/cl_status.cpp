#include <kernelpad/model/devices/cl_status.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

struct Status {
    int code;
    std::string_view name;
    ErrorKind kind;
    std::string_view explanation;
};

using enum ErrorKind;

// clang-format off
constexpr Status statuses[]{
    {0, "CL_SUCCESS", Usage, "The call succeeded."},
    {-1, "CL_DEVICE_NOT_FOUND", Device, "The driver found no device of that type. Check that the hardware is present and that you may use it."},
    {-2, "CL_DEVICE_NOT_AVAILABLE", Device, "The device is switched off, or another program has it to itself. Close that program or choose another device."},
    {-3, "CL_COMPILER_NOT_AVAILABLE", Device, "This driver has no compiler, so it can't build from source. Choose another device."},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE", Device, "The device is out of memory. Use smaller arrays, or close other programs that use it."},
    {-5, "CL_OUT_OF_RESOURCES", Launch, "Either a kernel read or wrote outside a buffer, or a work-group needs more registers or local memory than the device has. Check the indices, or try a smaller local size."},
    {-6, "CL_OUT_OF_HOST_MEMORY", Device, "The driver could not get memory on the host. Use smaller arrays, or close other programs."},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE", Usage, "Times exist only for finished commands of a queue that was made with profiling."},
    {-8, "CL_MEM_COPY_OVERLAP", Argument, "The source and the destination overlap. Copy through a second buffer."},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", Argument, "The two images differ in channels or in element type. Give both the same format."},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED", Device, "The device has no images with these channels and this element type. Four channels are the most widely supported."},
    {-11, "CL_BUILD_PROGRAM_FAILURE", Build, "The program doesn't compile. The build log says why."},
    {-12, "CL_MAP_FAILURE", Device, "The buffer could not be mapped into host memory. Try a smaller one."},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET", Argument, "A sub-buffer must start at a multiple of the device's base address alignment."},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", Launch, "An earlier command that this one waits for has failed. Look for the fault there."},
    {-15, "CL_COMPILE_PROGRAM_FAILURE", Build, "The program doesn't compile. The build log says why."},
    {-16, "CL_LINKER_NOT_AVAILABLE", Device, "This driver has no linker. Build the sources as one program."},
    {-17, "CL_LINK_PROGRAM_FAILURE", Build, "The program doesn't link. Check that every function it calls is defined once."},
    {-18, "CL_DEVICE_PARTITION_FAILED", Device, "The device could not be split that way. Ask for fewer parts."},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE", Usage, "The names of arguments are kept only for a program built from source with -cl-kernel-arg-info."},
    {-30, "CL_INVALID_VALUE", Argument, "A size, offset or flag of the call is outside what the driver allows."},
    {-31, "CL_INVALID_DEVICE_TYPE", Usage, "The device type is none that OpenCL defines."},
    {-32, "CL_INVALID_PLATFORM", Device, "The platform is not one that the OpenCL loader lists."},
    {-33, "CL_INVALID_DEVICE", Device, "The device is not valid, or is not part of this context."},
    {-34, "CL_INVALID_CONTEXT", Argument, "The objects belong to different contexts, or the context is gone. Make them all from one context."},
    {-35, "CL_INVALID_QUEUE_PROPERTIES", Device, "The device doesn't support a queue with these properties."},
    {-36, "CL_INVALID_COMMAND_QUEUE", Crash, "The queue is no longer valid. On a GPU this usually follows a kernel that read or wrote outside a buffer, so check the indices."},
    {-37, "CL_INVALID_HOST_PTR", Argument, "The host pointer doesn't go with the memory flags: one is given without the other."},
    {-38, "CL_INVALID_MEM_OBJECT", Argument, "The buffer or image is not valid. It may have been released."},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", Argument, "These channels and this element type don't form an image format."},
    {-40, "CL_INVALID_IMAGE_SIZE", Device, "The image is larger than the device allows. Use a smaller one, or a buffer."},
    {-41, "CL_INVALID_SAMPLER", Argument, "The argument needs a sampler, and the value is not one."},
    {-42, "CL_INVALID_BINARY", Build, "The program binary was made for another device or driver. Build it from source again."},
    {-43, "CL_INVALID_BUILD_OPTIONS", Build, "This driver's compiler doesn't know one of the options. Check their spelling, and remove those meant for another vendor."},
    {-44, "CL_INVALID_PROGRAM", Usage, "The program is not valid. It may have been released."},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE", Build, "The program has not been built for this device."},
    {-46, "CL_INVALID_KERNEL_NAME", Argument, "The program has no kernel of that name. Check the spelling, and that the function is marked __kernel."},
    {-47, "CL_INVALID_KERNEL_DEFINITION", Build, "The kernel's signature differs between the devices that it was built for."},
    {-48, "CL_INVALID_KERNEL", Usage, "The kernel is not valid. It may have been released."},
    {-49, "CL_INVALID_ARG_INDEX", Argument, "The kernel has fewer arguments than were given."},
    {-50, "CL_INVALID_ARG_VALUE", Argument, "The value is of the wrong kind for the argument, such as a buffer for a __local pointer."},
    {-51, "CL_INVALID_ARG_SIZE", Argument, "The value's size differs from the argument's, as with a double given for a float, or local memory of size zero."},
    {-52, "CL_INVALID_KERNEL_ARGS", Argument, "Not every argument of the kernel has been given a value."},
    {-53, "CL_INVALID_WORK_DIMENSION", Launch, "A launch has one, two or three dimensions."},
    {-54, "CL_INVALID_WORK_GROUP_SIZE", Launch, "The local size must divide the global size, stay within the kernel's largest work-group and equal any reqd_work_group_size."},
    {-55, "CL_INVALID_WORK_ITEM_SIZE", Launch, "The local size is larger along one dimension than the device allows. Make it smaller there."},
    {-56, "CL_INVALID_GLOBAL_OFFSET", Launch, "The offset plus the global size is more than the device can count."},
    {-57, "CL_INVALID_EVENT_WAIT_LIST", Argument, "One of the events to wait for is not valid."},
    {-58, "CL_INVALID_EVENT", Argument, "The event is not valid. It may have been released."},
    {-59, "CL_INVALID_OPERATION", Usage, "The device doesn't support this operation, or the object's flags forbid it."},
    {-60, "CL_INVALID_GL_OBJECT", Argument, "The OpenGL object doesn't exist or has no storage yet."},
    {-61, "CL_INVALID_BUFFER_SIZE", Device, "The buffer is empty, or larger than the device's largest allocation. Split it, or use a smaller one."},
    {-62, "CL_INVALID_MIP_LEVEL", Argument, "The image has no such mipmap level."},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE", Launch, "The global size is zero, or more than the device can count."},
    {-64, "CL_INVALID_PROPERTY", Usage, "A property is unknown to this driver, is given twice or has a value it doesn't allow."},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR", Argument, "The image's type, sizes and pitches don't fit together."},
    {-66, "CL_INVALID_COMPILER_OPTIONS", Build, "This driver's compiler doesn't know one of the options. Check their spelling."},
    {-67, "CL_INVALID_LINKER_OPTIONS", Build, "This driver's linker doesn't know one of the options. Check their spelling."},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT", Device, "The device has too few compute units for that many parts."},
    {-69, "CL_INVALID_PIPE_SIZE", Argument, "The pipe's packet size or length is zero, or more than the device allows."},
    {-70, "CL_INVALID_DEVICE_QUEUE", Argument, "The argument needs a queue that lives on the device."},
    {-71, "CL_INVALID_SPEC_ID", Argument, "The program has no specialisation constant with that number."},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", Argument, "The argument is larger than the limit that the kernel declares for it."},
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR", Device, "The OpenGL context can't be shared with this device."},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", Device, "No OpenCL driver is installed. Install your graphics card's driver, or PoCL to run on the processor."},
    {-9999, "NVIDIA_ILLEGAL_ACCESS", Crash, "A kernel read or wrote outside its buffers, and NVIDIA's driver has given up the context. Check the indices and the bounds test."},
};
// clang-format on

constexpr Status unknown{
    0, "", Device, "OpenCL doesn't define this code. The driver's own manual may explain it."};

const Status& find(int code)
{
    const auto* status = std::ranges::find(statuses, code, &Status::code);
    return status == std::end(statuses) ? unknown : *status;
}

} // namespace

std::string statusName(int status)
{
    const std::string_view name = find(status).name;
    return name.empty() ? fmt::format("OpenCL status {}", status) : std::string(name);
}

std::string_view statusExplanation(int status)
{
    return find(status).explanation;
}

Error statusError(int status, std::string_view action)
{
    const Status& known = find(status);
    const std::string code =
        known.name.empty() ? statusName(status) : fmt::format("{} ({})", known.name, status);
    return {known.kind, fmt::format("{} failed with {}. {}", action, code, known.explanation),
            status};
}

} // namespace kernelpad
