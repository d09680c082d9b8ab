#include <kernelpad/compute/kernel.h>
#include <kernelpad/compute/kernel_call.h>
#include <kernelpad/compute/kernel_checks.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <cstring>

namespace kernelpad {
namespace {

using Kind = KernelArgument::Kind;

bool takesBuffer(const KernelArgument& argument)
{
    return argument.kind == Kind::Pointer && argument.space != AddressSpace::Local;
}

/// What to give an argument instead.
std::string adviceFor(const KernelArgument& argument)
{
    const TypeLayout& type = argument.type;
    const bool number = type.kind == TypeLayout::Kind::Number;
    if (argument.kind == Kind::Image)
        return fmt::format("a {}-D Image", argument.imageDimensions);
    if (argument.kind == Kind::Sampler)
        return "a Sampler";
    if (argument.space == AddressSpace::Local)
        return "its size, as LocalMemory";
    if (argument.kind == Kind::Pointer && number)
        return fmt::format("a device array of {}{}", dtypeName(type.scalar),
                           type.lanes == 3 ? " in rows of four, as a 3-vector takes that room"
                                           : "");
    if (argument.kind == Kind::Pointer)
        return fmt::format("a device array whose elements or rows have {} bytes", type.size);
    if (number && type.lanes > 1)
        return fmt::format("a cl_{}{} of {} bytes", openClName(type.scalar), type.lanes, type.size);
    return number ? fmt::format("one {}", dtypeName(type.scalar))
                  : fmt::format("a struct of {} bytes", type.size);
}

} // namespace

struct Kernel::State {
    struct Argument {
        const KernelArgument* declared;
        std::string title;     ///< starts an error's message
        std::size_t bytes = 0; ///< of its constant or local memory
        bool isKept = false;
        Kept owner;
        std::vector<std::byte> value; ///< as the driver has it
    };

    State(const Program& owner, std::string_view name)
        : program(owner), context(owner.context()), signature(owner.signature(name)),
          handle(owner.createKernel(name))
    {
        for (const KernelArgument& declared : signature.args)
            arguments.push_back(
                {&declared, fmt::format("Argument '{}' of kernel '{}'", declared.name, name)});
        for (const Device& device : context.devices()) {
            const std::vector<KernelSignature>& all = program.signatures(device);
            targets.push_back({device.handle(), &device.info(),
                               &*std::ranges::find(all, name, &KernelSignature::name)});
        }
    }

    Argument& at(std::size_t index)
    {
        if (index >= arguments.size())
            throw argumentError("Kernel '{}' takes {}, so none has the index {}.", signature.name,
                                formatCount(arguments.size(), "argument"), index);
        return arguments[index];
    }

    [[noreturn]] void refuse(std::size_t index, std::string_view given)
    {
        const Argument& argument = at(index);
        throw argumentError("{} is declared as {}, and was given {}. Give it {}.", argument.title,
                            argument.declared->typeName, given, adviceFor(*argument.declared));
    }

    void set(std::size_t index, std::size_t size, const void* value)
    {
        Argument& argument = arguments[index];
        const cl_int status =
            clSetKernelArg(handle.get(), static_cast<cl_uint>(index), size, value);
        const auto* bytes = static_cast<const std::byte*>(value);
        argument.value.assign(bytes, bytes + (bytes ? size : 0));
        if (argument.isKept) {
            argument.isKept = false;
            argument.owner = {};
        }
        if (status != CL_SUCCESS)
            throw statusError(status, argument.title + " can't be set: the call");
    }

    KernelCall call(const NdRange& range) const
    {
        KernelCall result{program, signature.name, range};
        for (const Argument& argument : arguments) {
            if (takesBuffer(*argument.declared)) {
                cl_mem memory = nullptr;
                std::memcpy(static_cast<void*>(&memory), argument.value.data(), sizeof(cl_mem));
                result.args.emplace_back(memory ? Buffer(memory) : Buffer(context, 0));
            } else if (argument.declared->space == AddressSpace::Local) {
                result.args.emplace_back(LocalMemory{argument.bytes});
            } else {
                result.args.emplace_back(argument.value);
            }
        }
        return result;
    }

    void requireOwnContext(std::size_t index, cl_context other)
    {
        if (other != context.handle())
            throw argumentError("{} belongs to another context. Make memory, samplers, programs "
                                "and queues from one Context.",
                                at(index).title);
    }

    /// The kernel as built for one device.
    struct Target {
        cl_device_id device;
        const DeviceInfo* info;
        const KernelSignature* signature;
    };

    /// Some drivers abort the process where they should refuse the launch.
    void requireMemoryFits(const Target& target) const
    {
        std::size_t local = 0;
        for (const Argument& argument : arguments) {
            const std::size_t limit = target.info->maxConstantBufferSize;
            if (argument.declared->space == AddressSpace::Local)
                local += std::min<std::size_t>(argument.bytes, SIZE_MAX / 2 / arguments.size());
            else if (argument.declared->space == AddressSpace::Constant && limit != 0 &&
                     argument.bytes > limit)
                throw Error(
                    ErrorKind::Launch,
                    fmt::format("{} has {}, and {} allows {} of constant memory. Declare it "
                                "__global const.",
                                argument.title, formatBytes(argument.bytes), target.info->name,
                                formatBytes(limit)));
        }
        detail::requireLocalMemory(local, *target.signature, *target.info);
    }

    Program program;
    const Context& context;
    const KernelSignature& signature;
    Handle<cl_kernel> handle;
    std::vector<Argument> arguments;
    std::vector<Target> targets;
};

Kernel::Kernel(const Program& program, std::string_view name)
    : state_(std::make_unique<State>(program, name))
{
}

Kernel::Kernel(Kernel&& other) noexcept = default;
Kernel& Kernel::operator=(Kernel&& other) noexcept = default;
Kernel::~Kernel() = default;

cl_kernel Kernel::handle() const
{
    return state_->handle.get();
}

const Program& Kernel::program() const
{
    return state_->program;
}

const KernelSignature& Kernel::signature() const
{
    return state_->signature;
}

void Kernel::setArgBytes(std::size_t index, std::span<const std::byte> bytes)
{
    const KernelArgument& declared = *state_->at(index).declared;
    if (declared.kind != Kind::Value ||
        (declared.type.size != 0 && declared.type.size != bytes.size()))
        state_->refuse(index, "a value of " + formatCount(bytes.size(), "byte"));
    state_->set(index, bytes.size(), bytes.data());
    keep(index, {});
}

void Kernel::clearArgs()
{
    for (State::Argument& argument : state_->arguments) {
        argument.isKept = false;
        argument.owner = {};
    }
}

std::size_t Kernel::argIndex(std::string_view name) const
{
    std::vector<std::string> names;
    for (const KernelArgument& argument : signature().args) {
        if (argument.name == name)
            return names.size();
        names.push_back(argument.name);
    }
    throw argumentError("Kernel '{}' has no argument '{}'.{}", this->name(), name,
                        didYouMean(name, names));
}

void Kernel::pass(std::size_t index, const DeviceArray& array)
{
    const KernelArgument& declared = *state_->at(index).declared;
    if (!takesBuffer(declared) || !detail::arrayFits(array.layout(), declared))
        state_->refuse(index, "the array " + array.layout().describe());
    pass(index, array.buffer());
}

void Kernel::pass(std::size_t index, const Buffer& buffer)
{
    State::Argument& argument = state_->at(index);
    if (!takesBuffer(*argument.declared))
        state_->refuse(index, "a buffer");
    cl_mem memory = buffer.handleFor(state_->context, argument.title);
    state_->set(index, sizeof(cl_mem), &memory);
    argument.bytes = buffer.size();
}

void Kernel::pass(std::size_t index, std::nullptr_t)
{
    State::Argument& argument = state_->at(index);
    if (!takesBuffer(*argument.declared))
        state_->refuse(index, "a null pointer");
    cl_mem none = nullptr;
    state_->set(index, sizeof(cl_mem), &none);
    argument.bytes = 0;
}

void Kernel::pass(std::size_t index, LocalMemory memory)
{
    State::Argument& argument = state_->at(index);
    if (argument.declared->space != AddressSpace::Local)
        state_->refuse(index, "local memory");
    // OpenCL refuses zero bytes, which an empty problem may well ask for.
    state_->set(index, std::max<std::size_t>(memory.bytes, 1), nullptr);
    argument.bytes = memory.bytes;
}

void Kernel::pass(std::size_t index, const Image& image)
{
    pass(index, Handle<cl_mem>::share(image.handle()));
}

void Kernel::pass(std::size_t index, const Sampler& sampler)
{
    pass(index, Handle<cl_sampler>::share(sampler.handle()));
}

void Kernel::pass(std::size_t index, const Handle<cl_mem>& memory)
{
    if (!memory)
        return pass(index, nullptr);
    State::Argument& argument = state_->at(index);
    cl_mem raw = memory.get();
    const int dimensions = detail::imageDimensions(raw);
    if (dimensions == 0 ? !takesBuffer(*argument.declared)
                        : argument.declared->imageDimensions != dimensions)
        state_->refuse(index,
                       dimensions == 0 ? "a buffer" : fmt::format("a {}-D image", dimensions));
    state_->requireOwnContext(
        index, detail::queryValue<cl_context>(clGetMemObjectInfo, raw, CL_MEM_CONTEXT));
    state_->set(index, sizeof(cl_mem), &raw);
    argument.bytes = detail::queryValue<std::size_t>(clGetMemObjectInfo, raw, CL_MEM_SIZE);
}

void Kernel::pass(std::size_t index, const Handle<cl_sampler>& sampler)
{
    if (state_->at(index).declared->kind != Kind::Sampler)
        state_->refuse(index, "a sampler");
    cl_sampler raw = sampler.get();
    state_->requireOwnContext(
        index, detail::queryValue<cl_context>(clGetSamplerInfo, raw, CL_SAMPLER_CONTEXT));
    state_->set(index, sizeof(cl_sampler), &raw);
}

void Kernel::passInteger(std::size_t index, std::uint64_t bits, bool isSigned)
{
    const KernelArgument& declared = *state_->at(index).declared;
    const TypeLayout& type = declared.type;
    // An enum of the kernel's is opaque, and an int.
    const bool isEnum = type.kind == TypeLayout::Kind::Opaque && type.size == sizeof(cl_int);
    const bool isScalar = type.kind == TypeLayout::Kind::Number && type.lanes == 1;
    const DType dtype = isEnum ? DType::Int32 : type.scalar;
    if (declared.kind != Kind::Value || !(isScalar || isEnum) ||
        !detail::integerFits(bits, isSigned, dtype))
        state_->refuse(index, isSigned
                                  ? fmt::format("the integer {}", static_cast<std::int64_t>(bits))
                                  : fmt::format("the integer {}", bits));
    visitDType(dtype, [&]<typename T>(T) {
        if constexpr (std::is_integral_v<T>) {
            const auto value = static_cast<T>(bits);
            state_->set(index, sizeof(value), &value);
        }
    });
}

void Kernel::passValue(std::size_t index, std::span<const std::byte> bytes, const ElementType* type)
{
    const KernelArgument& declared = *state_->at(index).declared;
    const bool fits = type ? detail::valueFits(*type, declared)
                           : declared.type.kind != TypeLayout::Kind::Number &&
                                 (declared.type.size == 0 || declared.type.size == bytes.size());
    if (declared.kind != Kind::Value || !fits)
        state_->refuse(index, type && type->scalar()
                                  ? fmt::format("one {}", type->name())
                                  : "a struct of " + formatCount(bytes.size(), "byte"));
    state_->set(index, bytes.size(), bytes.data());
}

void Kernel::keep(std::size_t index, Kept owner)
{
    state_->arguments[index].isKept = true;
    state_->arguments[index].owner = std::move(owner);
}

void Kernel::begin(const Queue& queue, std::size_t argumentCount)
{
    if (queue.context() != state_->context)
        throw argumentError("Kernel '{}' was built for another context than the queue's. Make "
                            "buffers, programs and queues from one Context.",
                            name());
    const std::vector<State::Argument>& arguments = state_->arguments;
    if (argumentCount == arguments.size())
        return;
    if (argumentCount != 0)
        throw argumentError("Kernel '{}' takes {}, and was given {}.", name(),
                            formatCount(arguments.size(), "argument"), argumentCount);
    for (const State::Argument& argument : arguments) {
        if (!argument.isKept)
            throw argumentError(
                "{} has no value. Give every argument to the launch, or set each with setArg.",
                argument.title);
        if (const auto* buffer = std::get_if<Buffer>(&argument.owner))
            buffer->handleFor(state_->context, argument.title);
    }
}

Event Kernel::submit(const Queue& queue, const NdRange& range, bool wantEvent)
{
    const auto found =
        std::ranges::find(state_->targets, queue.device().handle(), &State::Target::device);
    // A wrapped queue may be on a part of one of the context's devices.
    const State::Target& target = found != state_->targets.end() ? *found : state_->targets.front();
    const WorkSize& global = range.global;
    if (global[0] == 0 || global[1] == 0 || global[2] == 0)
        return wantEvent ? queue.marker() : Event();
    const WorkSize local = detail::checkedLocalSize(range, *target.signature, *target.info);
    state_->requireMemoryFits(target);

    const bool timed = queue.isTimingKernels();
    cl_event raw = nullptr;
    const cl_int status = clEnqueueNDRangeKernel(queue.handle(), state_->handle.get(),
                                                 static_cast<cl_uint>(global.dimensions()),
                                                 range.offset.data(), global.data(), local.data(),
                                                 0, nullptr, wantEvent || timed ? &raw : nullptr);
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES)
        detail::explainRefusedGroups(global, local, *target.signature, status);
    if (status != CL_SUCCESS)
        throw statusError(status, fmt::format("Launching kernel '{}'", name()));
    if (queue.isRecordingKernels())
        queue.record(state_->call(range));
    if (!raw)
        return {};
    Event event = queue.adopt(raw);
    if (timed)
        queue.countAsKernel(event);
    return event;
}

} // namespace kernelpad
