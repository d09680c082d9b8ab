// Programs, kernels and launches.

#include <kernelpad/model/basics/error.h>
#include <kernelpad/simulator/driver/objects.h>
#include <kernelpad/simulator/runtime/launch.h>
#include <kernelpad/trace/monitor/sampling.h>

#include <fmt/format.h>

// NOLINTBEGIN(readability-identifier-naming): OpenCL's headers give these names

struct _cl_program : kernelpad::simulator::Object {
    static constexpr cl_int invalid = CL_INVALID_PROGRAM;
    std::shared_ptr<_cl_context> context;
    std::string source;
    std::string options;
    std::string log;
    cl_build_status status = CL_BUILD_NONE;
    std::unique_ptr<kernelpad::simulator::CompiledProgram> compiled;
    std::vector<std::vector<std::byte>> variables; ///< their values, from the first launch on
    std::uint64_t resets = 0;                      ///< DeviceState::resets at the last launch
    std::size_t kernels = 0;                       ///< that have been made of it and still live
};

struct _cl_kernel : kernelpad::simulator::Object {
    static constexpr cl_int invalid = CL_INVALID_KERNEL;

    struct Argument {
        bool isSet = false;
        std::vector<std::byte> bytes; ///< of a value, a struct or a sampler
        std::size_t localBytes = 0;
        std::shared_ptr<_cl_mem> memory;
    };

    _cl_kernel(cl_program owner, std::size_t index)
        : program(kernelpad::simulator::hold(owner)), number(index),
          facts(owner->compiled->kernels().at(index)), arguments(facts.parameters.size())
    {
        ++program->kernels;
    }

    ~_cl_kernel() { --program->kernels; }

    std::shared_ptr<_cl_program> program;
    std::size_t number;
    const kernelpad::simulator::KernelFacts& facts;
    std::vector<Argument> arguments;
};

// NOLINTEND(readability-identifier-naming)

namespace kernelpad::simulator {
namespace {

using std::size_t;

_cl_program* createProgram(cl_context context, cl_uint count, const char** texts,
                           const size_t* lengths)
{
    need(count > 0 && texts, CL_INVALID_VALUE);
    std::string source;
    for (cl_uint i = 0; i < count; ++i)
        source.append(texts[i], lengths && lengths[i] != 0 ? lengths[i] : std::strlen(texts[i]));
    return new _cl_program{.context = hold(context), .source = std::move(source)};
}

void buildProgram(cl_program program, cl_uint, const cl_device_id*, const char* options,
                  void(CL_CALLBACK* callback)(cl_program, void*), void* data)
{
    need(program->kernels == 0, CL_INVALID_OPERATION);
    program->options = options ? options : "";
    program->log.clear();
    program->variables.clear();
    program->compiled.reset();
    program->status = CL_BUILD_ERROR;
    try {
        program->compiled =
            CompiledProgram::build(program->source,
                                   {program->options, extensionsFor(program->source),
                                    !deviceState().imitated, !deviceState().isInWorker},
                                   program->log);
    } catch (const Error& error) {
        program->log = error.what();
        throw Status{CL_INVALID_BUILD_OPTIONS};
    }
    program->status = program->compiled ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (callback)
        callback(program, data);
    need(program->compiled != nullptr, CL_BUILD_PROGRAM_FAILURE);
}

const std::vector<KernelFacts>& kernelsOf(cl_program program)
{
    need(program->compiled != nullptr, CL_INVALID_PROGRAM_EXECUTABLE);
    return program->compiled->kernels();
}

void describeProgram(Reply reply, cl_program program, cl_program_info name)
{
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return reply.give<cl_uint>(program->references);
    case CL_PROGRAM_CONTEXT:
        return reply.give<cl_context>(program->context.get());
    case CL_PROGRAM_NUM_DEVICES:
        return reply.give<cl_uint>(1);
    case CL_PROGRAM_DEVICES:
        return reply.give<cl_device_id>(theDevice());
    case CL_PROGRAM_SOURCE:
        return reply.giveText(program->source);
    case CL_PROGRAM_BINARY_SIZES:
        return reply.give<size_t>(0);
    case CL_PROGRAM_BINARIES:
        return Reply{0, nullptr, reply.size}.give<void*>(nullptr);
    case CL_PROGRAM_NUM_KERNELS:
        return reply.give<size_t>(kernelsOf(program).size());
    case CL_PROGRAM_KERNEL_NAMES: {
        std::string names;
        for (const KernelFacts& kernel : kernelsOf(program))
            names += (names.empty() ? "" : ";") + kernel.name;
        return reply.giveText(names);
    }
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

void describeBuild(Reply reply, cl_program program, cl_device_id, cl_program_build_info name)
{
    if (name == CL_PROGRAM_BUILD_STATUS)
        return reply.give<cl_build_status>(program->status);
    need(name == CL_PROGRAM_BUILD_LOG || name == CL_PROGRAM_BUILD_OPTIONS, CL_INVALID_VALUE);
    reply.giveText(name == CL_PROGRAM_BUILD_LOG ? program->log : program->options);
}

_cl_kernel* createKernel(cl_program program, const char* name)
{
    need(name != nullptr, CL_INVALID_VALUE);
    const std::vector<KernelFacts>& kernels = kernelsOf(program);
    const auto found = std::ranges::find(kernels, name, &KernelFacts::name);
    need(found != kernels.end(), CL_INVALID_KERNEL_NAME);
    return new _cl_kernel(program, static_cast<size_t>(found - kernels.begin()));
}

void createKernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count)
{
    const size_t all = kernelsOf(program).size();
    need(!kernels || room >= all, CL_INVALID_VALUE);
    for (size_t i = 0; kernels && i < all; ++i)
        kernels[i] = new _cl_kernel(program, i);
    if (count)
        *count = static_cast<cl_uint>(all);
}

void describeKernel(Reply reply, cl_kernel kernel, cl_kernel_info name)
{
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return reply.giveText(kernel->facts.name);
    case CL_KERNEL_NUM_ARGS:
        return reply.give<cl_uint>(static_cast<cl_uint>(kernel->arguments.size()));
    case CL_KERNEL_REFERENCE_COUNT:
        return reply.give<cl_uint>(kernel->references);
    case CL_KERNEL_CONTEXT:
        return reply.give<cl_context>(kernel->program->context.get());
    case CL_KERNEL_PROGRAM:
        return reply.give<cl_program>(kernel->program.get());
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

void describeArgument(Reply reply, cl_kernel kernel, cl_uint index, cl_kernel_arg_info name)
{
    need(index < kernel->arguments.size(), CL_INVALID_ARG_INDEX);
    const Parameter& parameter = kernel->facts.parameters[index];
    const auto flag = [&](const char* word, cl_bitfield bit) {
        return parameter.qualifiers.find(word) != std::string::npos ? bit : 0;
    };
    switch (name) {
    case CL_KERNEL_ARG_NAME:
        return reply.giveText(parameter.name);
    case CL_KERNEL_ARG_TYPE_NAME:
        return reply.giveText(parameter.typeName);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return reply.give<cl_uint>(
            std::array<cl_uint, 4>{CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                   CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL}
                .at(static_cast<size_t>(parameter.space)));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return reply.give<cl_uint>(
            parameter.access == "read_only"    ? CL_KERNEL_ARG_ACCESS_READ_ONLY
            : parameter.access == "write_only" ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY
            : parameter.access == "read_write" ? CL_KERNEL_ARG_ACCESS_READ_WRITE
                                               : CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return reply.give<cl_bitfield>(flag("const", CL_KERNEL_ARG_TYPE_CONST) |
                                       flag("restrict", CL_KERNEL_ARG_TYPE_RESTRICT) |
                                       flag("volatile", CL_KERNEL_ARG_TYPE_VOLATILE));
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

size_t localBytesOf(cl_kernel kernel)
{
    size_t bytes = kernel->facts.localBytes;
    for (const _cl_kernel::Argument& argument : kernel->arguments)
        bytes += std::min<size_t>(argument.localBytes, UINT32_MAX);
    return bytes;
}

void describeWorkGroups(Reply reply, cl_kernel kernel, cl_device_id, cl_kernel_work_group_info name)
{
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return reply.give<size_t>(deviceState().maxGroupSize);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return reply.give<std::array<size_t, 3>>(kernel->facts.requiredLocalSize);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return reply.give<size_t>(subGroupSize);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return reply.give<cl_ulong>(localBytesOf(kernel));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return reply.give<cl_ulong>(kernel->facts.privateBytes);
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

std::uint64_t bitsOf(const _cl_sampler& sampler)
{
    return (sampler.normalized != CL_FALSE ? sampling::normalized : 0) |
           (sampler.addressing - CL_ADDRESS_NONE) * sampling::clampToEdge |
           (sampler.filter == CL_FILTER_LINEAR ? sampling::linear : sampling::nearest);
}

void setArgument(cl_kernel kernel, cl_uint index, size_t size, const void* value)
{
    using Kind = Parameter::Kind;
    need(index < kernel->arguments.size(), CL_INVALID_ARG_INDEX);
    const Parameter& parameter = kernel->facts.parameters[index];
    const bool isLocal = parameter.space == AddressSpace::Local;
    need(isLocal ? size > 0 : size == parameter.size, CL_INVALID_ARG_SIZE);
    need(isLocal ? !value : value || parameter.kind == Kind::Pointer, CL_INVALID_ARG_VALUE);
    _cl_kernel::Argument argument{.isSet = true, .localBytes = isLocal ? size : 0};
    if (parameter.kind == Kind::Sampler) {
        const _cl_sampler* sampler = *static_cast<const cl_sampler*>(value);
        need(sampler != nullptr, CL_INVALID_SAMPLER);
        const auto bytes = std::bit_cast<std::array<std::byte, 8>>(bitsOf(*sampler));
        argument.bytes.assign(bytes.begin(), bytes.end());
    } else if (parameter.kind == Kind::Value || parameter.kind == Kind::Struct) {
        argument.bytes.assign(static_cast<const std::byte*>(value),
                              static_cast<const std::byte*>(value) + size);
    } else if (value) {
        argument.memory = hold(*static_cast<const cl_mem*>(value));
        need((parameter.kind == Kind::Image) == (argument.memory && argument.memory->image),
             CL_INVALID_MEM_OBJECT);
    }
    kernel->arguments[index] = std::move(argument);
}

LaunchRange rangeOf(const KernelFacts& kernel, cl_uint dimensions, const size_t* offset,
                    const size_t* global, const size_t* local)
{
    need(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION);
    need(global != nullptr, CL_INVALID_GLOBAL_WORK_SIZE);
    const bool isRequired = kernel.requiredLocalSize[0] != 0;
    if (!local && isRequired)
        local = kernel.requiredLocalSize.data();
    LaunchRange range{.global = Shape(global, global + dimensions)};
    range.local = local ? Shape(local, local + dimensions)
                        : chooseLocalSize(range.global, deviceState().maxGroupSize);
    if (offset)
        range.offset.assign(offset, offset + dimensions);
    size_t items = 1;
    size_t groupSize = 1;
    for (size_t axis = 0; axis < dimensions; ++axis) {
        need(!__builtin_mul_overflow(items, global[axis], &items), CL_INVALID_GLOBAL_WORK_SIZE);
        const size_t size = range.local[axis];
        need(size > 0 && size <= deviceState().maxGroupSize / groupSize &&
                 (!isRequired || size == kernel.requiredLocalSize.at(axis)) &&
                 (!kernel.needsUniformGroups || global[axis] % size == 0),
             CL_INVALID_WORK_GROUP_SIZE);
        groupSize *= size;
    }
    return range;
}

/// Gives each region its memory, and each argument its value, and runs the kernel.
void runKernel(_cl_kernel& kernel, const KernelCode& code, const LaunchRange& range,
               SimulationListener* listener)
{
    _cl_program& program = *kernel.program;
    const std::vector<ProgramVariable>& variables = program.compiled->variables();
    if (program.resets != deviceState().resets)
        program.variables.clear();
    program.resets = deviceState().resets;
    while (program.variables.size() < variables.size())
        program.variables.push_back(variables[program.variables.size()].firstValue);

    std::vector<Backing> backings(1);
    std::vector<std::vector<std::byte>> own;
    const auto add = [&](std::span<std::byte> bytes) -> Backing& {
        return backings.emplace_back(
            Backing{bytes.data(), bytes.size(), addressOf(backings.size())});
    };
    for (std::vector<std::byte>& variable : program.variables) {
        const Region& region = code.regions[backings.size()];
        add(region.array.isLocal() && region.isUsed ? own.emplace_back(region.size) : variable);
    }
    std::vector<std::byte> values(kernel.facts.argumentBytes);
    for (size_t i = 0; i < kernel.arguments.size(); ++i) {
        const _cl_kernel::Argument& argument = kernel.arguments[i];
        const Parameter& parameter = kernel.facts.parameters[i];
        const _cl_mem* memory = argument.memory.get();
        Backing& backing = add(memory ? std::span(memory->data.get(), memory->size)
                               : argument.localBytes != 0 ? own.emplace_back(argument.localBytes)
                                                          : own.emplace_back(argument.bytes));
        backing.image = memory && memory->image ? &*memory->image : nullptr;
        backing.address = std::ranges::find_if(backings, [&](const Backing& other) {
                              return other.data == backing.data && other.size == backing.size;
                          })->address;
        if (parameter.kind == Parameter::Kind::Pointer && !memory && argument.localBytes == 0)
            backing.address = 0;
        if (parameter.kind == Parameter::Kind::Value || parameter.kind == Parameter::Kind::Sampler)
            std::ranges::copy(argument.bytes, &values[parameter.place]);
        else
            std::memcpy(&values[parameter.place], &backing.address, sizeof(backing.address));
    }
    launch(code, range, backings, values, listener);
}

void enqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                   const size_t* offset, const size_t* global, const size_t* local, cl_uint,
                   const cl_event*, cl_event* event)
{
    need(kernel != nullptr, CL_INVALID_KERNEL);
    need(std::ranges::all_of(kernel->arguments, &_cl_kernel::Argument::isSet),
         CL_INVALID_KERNEL_ARGS);
    const LaunchRange range = rangeOf(kernel->facts, dimensions, offset, global, local);
    need(localBytesOf(kernel) <= deviceState().localBytes, CL_OUT_OF_RESOURCES);
    const SimulatorControl::ListenerSource& source = deviceState().listenerSource;
    SimulationListener* listener = source ? source(kernel->facts.name, range) : nullptr;

    deviceState().lastFailure.clear();
    cl_ulong started = nanosecondsNow();
    cl_int status = CL_COMPLETE;
    try {
        const KernelCode& code = kernel->program->compiled->code(
            kernel->number, !listener                ? Purpose::Running
                            : listener->wantsSteps() ? Purpose::Stepping
                                                     : Purpose::Checking);
        started = nanosecondsNow();
        runKernel(*kernel, code, range, listener);
    } catch (const Error& error) {
        if (listener) {
            listener->fail(0, error.what());
        } else {
            deviceState().lastFailure = error.what();
            need(error.kind() == ErrorKind::Crash, CL_OUT_OF_RESOURCES);
            status = CL_OUT_OF_RESOURCES;
        }
    }
    endCommand(queue, CL_COMMAND_NDRANGE_KERNEL, started, event, status);
}

} // namespace

void addProgramCalls(cl_icd_dispatch& table)
{
    table.clCreateProgramWithSource = Entry<createProgram>::call;
    table.clRetainProgram = Entry<retain<_cl_program>>::call;
    table.clReleaseProgram = Entry<release<_cl_program>>::call;
    table.clBuildProgram = Entry<buildProgram>::call;
    table.clGetProgramInfo = InfoEntry<describeProgram>::call;
    table.clGetProgramBuildInfo = InfoEntry<describeBuild>::call;
    table.clCreateKernel = Entry<createKernel>::call;
    table.clCreateKernelsInProgram = Entry<createKernels>::call;
    table.clRetainKernel = Entry<retain<_cl_kernel>>::call;
    table.clReleaseKernel = Entry<release<_cl_kernel>>::call;
    table.clSetKernelArg = Entry<setArgument>::call;
    table.clGetKernelInfo = InfoEntry<describeKernel>::call;
    table.clGetKernelArgInfo = InfoEntry<describeArgument>::call;
    table.clGetKernelWorkGroupInfo = InfoEntry<describeWorkGroups>::call;
    table.clEnqueueNDRangeKernel = Entry<enqueueKernel>::call;
}

} // namespace kernelpad::simulator
