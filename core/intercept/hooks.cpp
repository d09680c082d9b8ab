// Each hook lets the driver do its work, and then notes what came of it. None changes an argument
// or a result, and none lets an exception into the program.

#include <kernelpad/intercept/drivers.h>
#include <kernelpad/intercept/hooks.h>
#include <kernelpad/intercept/registry.h>
#include <kernelpad/intercept/snapshot.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace kernelpad::intercept {
namespace {

using std::size_t;

/// An OpenCL function returns either a status, or an object that is null after a failure.
template <typename Result>
bool hasSucceeded(Result result)
{
    if constexpr (std::is_pointer_v<Result>)
        return result != nullptr;
    else
        return result == CL_SUCCESS;
}

/// Calls `note(result, arguments...)` after the driver's function, if that has worked.
template <auto function, auto note, typename Result, typename... Arguments>
void hook(cl_icd_dispatch& table, Result (*real)(Arguments...))
{
    if (!real)
        return;
    table.*function = [](Arguments... arguments) -> Result {
        const Result result = (realOf(std::get<0>(std::tie(arguments...))).*function)(arguments...);
        try {
            if (hasSucceeded(result))
                note(result, arguments...);
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): it is then not captured
        }
        return result;
    };
}

template <auto function, auto note>
void hook(cl_icd_dispatch& table)
{
    hook<function, note>(table, table.*function);
}

// Programs

void noteSource(cl_program program, cl_context, cl_uint count, const char** strings,
                const size_t* lengths, cl_int*)
{
    std::string text;
    for (cl_uint i = 0; i < count; ++i)
        text.append(strings[i], lengths && lengths[i] != 0 ? lengths[i] : std::strlen(strings[i]));
    // A length often counts the closing zero.
    std::erase(text, '\0');
    registry().setProgram(program, {.text = std::move(text)});
}

void noteBinary(cl_program program, cl_context, cl_uint, const cl_device_id*, const size_t* lengths,
                const unsigned char** binaries, cl_int*, cl_int*)
{
    registry().setProgram(program, registry().programOfBinary({binaries[0], lengths[0]}));
}

/// A program that reads its own binaries may make another program from them.
void noteInfo(cl_int, cl_program program, cl_program_info name, size_t room, void* value, size_t*)
{
    if (name != CL_PROGRAM_BINARIES || !value)
        return;
    std::vector<size_t> sizes(room / sizeof(void*));
    realOf(program).clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES,
                                     sizes.size() * sizeof(size_t), sizes.data(), nullptr);
    for (size_t i = 0; i < sizes.size(); ++i)
        if (const unsigned char* binary = static_cast<unsigned char**>(value)[i];
            binary && sizes[i] > 0)
            registry().setBinary({binary, sizes[i]}, program);
}

using Notify = void(CL_CALLBACK*)(cl_program, void*);

void noteCompile(cl_int, cl_program program, cl_uint, const cl_device_id*, const char* options,
                 cl_uint count, const cl_program* headers, const char** names, Notify, void*)
{
    ProgramRecord record = registry().program(program);
    if (record.text.empty())
        return;
    std::map<std::string, std::string> given;
    for (cl_uint i = 0; i < count; ++i)
        given[names[i]] = registry().program(headers[i]).text;
    record.built = saveSource(record.text, options ? options : "", given);
    registry().setProgram(program, std::move(record));
}

void noteBuild(cl_int status, cl_program program, cl_uint count, const cl_device_id* devices,
               const char* options, Notify notify, void* data)
{
    registry().count(Call::Builds);
    noteCompile(status, program, count, devices, options, 0, nullptr, nullptr, notify, data);
}

void noteLink(cl_program program, cl_context, cl_uint, const cl_device_id*, const char*,
              cl_uint count, const cl_program* inputs, Notify, void*, cl_int*)
{
    std::vector<std::shared_ptr<const SavedSource>> parts;
    for (const cl_program input : std::span(inputs, count))
        parts.push_back(registry().program(input).built);
    registry().setProgram(
        program, {.built = std::ranges::count(parts, nullptr) > 0 ? nullptr : linkSources(parts)});
}

// Kernels

void noteKernel(cl_kernel kernel, cl_program program, const char* name, cl_int*)
{
    registry().addKernel(kernel, program, name);
}

void noteKernels(cl_int, cl_program program, cl_uint, cl_kernel* kernels, cl_uint*)
{
    cl_uint count = 0;
    if (kernels)
        realOf(program).clCreateKernelsInProgram(program, 0, nullptr, &count);
    for (const cl_kernel kernel : std::span(kernels, count))
        registry().addKernel(
            kernel, program,
            textOf(realOf(kernel).clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME));
}

void noteArgument(cl_int, cl_kernel kernel, cl_uint index, size_t size, const void* value)
{
    registry().setArgument(kernel, index, size, value, false);
}

void noteSharedArgument(cl_int, cl_kernel kernel, cl_uint index, const void*)
{
    registry().setArgument(kernel, index, 0, nullptr, true);
}

// Memory, samplers and events

constexpr auto noteMemory = [](cl_mem memory, auto...) {
    registry().setMemory(memory, true);
    realOf(memory).clSetMemObjectDestructorCallback(
        memory, [](cl_mem ended, void*) { registry().setMemory(ended, false); }, nullptr);
};

void countTransfer(bool isUpload, size_t bytes)
{
    registry().count(isUpload ? Call::Uploads : Call::ReadBacks);
    registry().count(isUpload ? Call::UploadedBytes : Call::ReadBytes, bytes);
}

void noteBuffer(cl_mem buffer, cl_context, cl_mem_flags flags, size_t bytes, void*, cl_int*)
{
    noteMemory(buffer);
    registry().count(Call::Buffers);
    if ((flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0)
        countTransfer(true, bytes);
}

constexpr auto noteBufferWithProperties = [](cl_mem buffer, cl_context context, auto,
                                             auto... rest) {
    noteBuffer(buffer, context, rest...);
};

constexpr auto noteWait = [](auto...) { registry().hasWaited = true; };

template <bool isUpload>
constexpr auto noteCopy =
    [](cl_int, cl_command_queue, cl_mem, cl_bool blocks, size_t, size_t bytes, auto...) {
        countTransfer(isUpload, bytes);
        if (blocks != 0)
            noteWait();
    };

template <bool isUpload>
constexpr auto noteRectCopy = [](cl_int, cl_command_queue, cl_mem, cl_bool, const size_t*,
                                 const size_t*, const size_t* region, auto...) {
    countTransfer(isUpload, region[0] * region[1] * region[2]);
};

constexpr auto noteMap = [](void*, cl_command_queue, cl_mem, cl_bool, cl_map_flags flags, size_t,
                            size_t bytes, auto...) {
    if ((flags & CL_MAP_READ) != 0)
        countTransfer(false, bytes);
    if ((flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0)
        countTransfer(true, bytes);
};

void noteTiming(cl_int, cl_event event, cl_profiling_info name, size_t, void*, size_t*)
{
    registry().count(Call::EventTimes);
    registry().count(Call::EarlyTimes, registry().hasWaited ? 0 : 1);
    const auto& real = realOf(event);
    if (name != CL_PROFILING_COMMAND_END ||
        valueOf<cl_command_type>(real.clGetEventInfo, event, CL_EVENT_COMMAND_TYPE) !=
            CL_COMMAND_NDRANGE_KERNEL)
        return;
    const auto moment = [&](cl_profiling_info which) {
        return valueOf<cl_ulong>(real.clGetEventProfilingInfo, event, which);
    };
    registry().count(Call::TimedLaunches);
    registry().count(Call::TimedNanoseconds, moment(name) - moment(CL_PROFILING_COMMAND_START));
}

/// The first argument of this call is no object, so `hook` can't find its driver.
cl_int CL_API_CALL waitForEvents(cl_uint count, const cl_event* events)
{
    noteWait();
    return realOf(events[0]).clWaitForEvents(count, events);
}

constexpr auto noteSampler = [](cl_sampler sampler, auto...) {
    const auto ask = [&](cl_sampler_info name) {
        return valueOf<cl_uint>(realOf(sampler).clGetSamplerInfo, sampler, name);
    };
    registry().setSampler(
        sampler,
        {ask(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? SamplerOptions::Filter::Linear
                                                         : SamplerOptions::Filter::Nearest,
         static_cast<SamplerOptions::Address>(ask(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE),
         ask(CL_SAMPLER_NORMALIZED_COORDS) != 0});
};

constexpr auto noteNoSource = [](cl_program program, auto...) {
    registry().setProgram(program, {});
};
constexpr auto noteClone = [](cl_kernel copy, cl_kernel kernel, auto) {
    registry().copyKernel(copy, kernel);
};
constexpr auto noteUserEvent = [](auto...) { ++registry().openUserEvents; };
constexpr auto noteUserStatus = [](auto...) { --registry().openUserEvents; };

/// A launch from within a callback must not wait. So each callback is wrapped, to set
/// `isInCallback` while it runs.
cl_int CL_API_CALL setCallback(cl_event event, cl_int when,
                               void(CL_CALLBACK* callback)(cl_event, cl_int, void*), void* data)
{
    using Held = std::pair<decltype(callback), void*>;
    auto* call = callback ? new (std::nothrow) Held(callback, data) : nullptr;
    if (!call)
        return realOf(event).clSetEventCallback(event, when, callback, data);
    const auto relay = [](cl_event ended, cl_int status, void* held) {
        const std::unique_ptr<Held> own(static_cast<Held*>(held));
        const bool was = std::exchange(isInCallback(), true);
        own->first(ended, status, own->second);
        isInCallback() = was;
    };
    const cl_int status = realOf(event).clSetEventCallback(event, when, relay, call);
    if (status != CL_SUCCESS)
        delete call;
    return status;
}

// Launches

cl_int CL_API_CALL enqueueRange(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                const size_t* offset, const size_t* global, const size_t* local,
                                cl_uint count, const cl_event* after, cl_event* event)
{
    const auto launch = [&](cl_event* result) {
        return realOf(queue).clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                    local, count, after, result);
    };
    const std::unique_ptr<ChosenLaunch> chosen =
        global && dimensions >= 1 && dimensions <= 3 ? registry().countLaunch(kernel) : nullptr;
    if (!chosen)
        return launch(event);
    RecordedLaunch range{chosen->number, dimensions};
    for (const auto& [from, to] : {std::pair(global, &range.global), std::pair(local, &range.local),
                                   std::pair(offset, &range.offset)})
        std::copy_n(from, from ? dimensions : 0, to->begin());
    return takeLaunch(*chosen, range, queue, {after, count}, launch, event);
}

cl_int CL_API_CALL enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count,
                               const cl_event* after, cl_event* event)
{
    const auto launch = [&](cl_event* result) {
        return realOf(queue).clEnqueueTask(queue, kernel, count, after, result);
    };
    const std::unique_ptr<ChosenLaunch> chosen = registry().countLaunch(kernel);
    return chosen ? takeLaunch(*chosen, {chosen->number, 1, {1}, {1}}, queue, {after, count},
                               launch, event)
                  : launch(event);
}

} // namespace

void addHooks(cl_icd_dispatch& table)
{
    using T = cl_icd_dispatch;
    hook<&T::clCreateProgramWithSource, noteSource>(table);
    hook<&T::clCreateProgramWithBinary, noteBinary>(table);
    hook<&T::clCreateProgramWithIL, noteNoSource>(table);
    hook<&T::clCreateProgramWithBuiltInKernels, noteNoSource>(table);
    hook<&T::clGetProgramInfo, noteInfo>(table);
    hook<&T::clBuildProgram, noteBuild>(table);
    hook<&T::clCompileProgram, noteCompile>(table);
    hook<&T::clLinkProgram, noteLink>(table);

    hook<&T::clCreateKernel, noteKernel>(table);
    hook<&T::clCreateKernelsInProgram, noteKernels>(table);
    hook<&T::clCloneKernel, noteClone>(table);
    hook<&T::clSetKernelArg, noteArgument>(table);
    hook<&T::clSetKernelArgSVMPointer, noteSharedArgument>(table);

    hook<&T::clCreateBuffer, noteBuffer>(table);
    hook<&T::clCreateBufferWithProperties, noteBufferWithProperties>(table);
    hook<&T::clEnqueueWriteBuffer, noteCopy<true>>(table);
    hook<&T::clEnqueueReadBuffer, noteCopy<false>>(table);
    hook<&T::clEnqueueWriteBufferRect, noteRectCopy<true>>(table);
    hook<&T::clEnqueueReadBufferRect, noteRectCopy<false>>(table);
    hook<&T::clEnqueueMapBuffer, noteMap>(table);
    hook<&T::clGetEventProfilingInfo, noteTiming>(table);
    hook<&T::clCreateSubBuffer, noteMemory>(table);
    hook<&T::clCreateImage, noteMemory>(table);
    hook<&T::clCreateImageWithProperties, noteMemory>(table);
    hook<&T::clCreateImage2D, noteMemory>(table);
    hook<&T::clCreateImage3D, noteMemory>(table);
    hook<&T::clCreateFromGLBuffer, noteMemory>(table);
    hook<&T::clCreateFromGLTexture, noteMemory>(table);
    hook<&T::clCreateSampler, noteSampler>(table);
    hook<&T::clCreateSamplerWithProperties, noteSampler>(table);
    hook<&T::clCreateUserEvent, noteUserEvent>(table);
    hook<&T::clSetUserEventStatus, noteUserStatus>(table);

    hook<&T::clFinish, noteWait>(table);
    table.clWaitForEvents = waitForEvents;
    table.clSetEventCallback = setCallback;
    table.clEnqueueNDRangeKernel = enqueueRange;
    table.clEnqueueTask = enqueueTask;
}

} // namespace kernelpad::intercept
