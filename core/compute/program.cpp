#include <kernelpad/compute/introspection.h>
#include <kernelpad/compute/program.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_filter.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

struct Build {
    Handle<cl_program> program;
    Handle<cl_program> described; ///< the program, or a twin that knows its arguments' names
    cl_int status = CL_SUCCESS;
    std::vector<std::string> logs; ///< one for each device

    std::string log() const
    {
        std::string joined;
        for (auto one = logs.begin(); one != logs.end(); ++one)
            if (std::find(logs.begin(), one, *one) == one)
                joined += (joined.empty() ? "" : "\n") + *one;
        return joined;
    }
};

bool hasNvidiaCompiler(const Context& context)
{
    return hasExtension(context.device().info(), "cl_nv_compiler_options");
}

/// NVIDIA answers 256 for kernels that run well in larger work-groups. The real limit is set by
/// registers, which each quarter of a multiprocessor hands to whole warps in blocks of 256.
void correctWorkGroupLimit(KernelSignature& kernel, const DeviceInfo& device)
{
    constexpr std::size_t warp = 32;
    const auto registers = numericProperty(device, "CL_DEVICE_REGISTERS_PER_BLOCK_NV");
    if (!registers)
        return;
    const std::size_t perWarp =
        roundUp(std::max<std::size_t>(kernel.registers.value_or(0), 1) * warp, 256);
    const std::size_t limit =
        std::min(*registers / 4 / perWarp * 4 * warp, device.maxWorkGroupSize);
    kernel.maxWorkGroupSize = std::max(kernel.maxWorkGroupSize, limit);
}

/// Mesa 22 answers 32 for every kernel's largest work-group, and counts its local memory twice.
void correctOldLlvmpipe(KernelSignature& kernel, const DeviceInfo& device)
{
    if (!device.name.starts_with("llvmpipe") || !device.driverVersion.starts_with("22."))
        return;
    kernel.maxWorkGroupSize = device.maxWorkGroupSize;
    kernel.localMemory /= 2;
}

Build compile(const Context& context, const std::string& text, const std::string& options)
{
    Build result{detail::createProgram(context, text)};
    result.described = result.program;
    result.status =
        clBuildProgram(result.program.get(), 0, nullptr, options.c_str(), nullptr, nullptr);
    for (const Device& device : context.devices()) {
        try {
            result.logs.emplace_back(
                trim(detail::queryText(clGetProgramBuildInfo, result.program.get(), device.handle(),
                                       CL_PROGRAM_BUILD_LOG)));
        } catch (const Error&) {
            result.logs.emplace_back(); // a compiler that never started has no log
        }
    }
    return result;
}

/// The driver's cache answers only for a program that was built with the same `cacheKey`.
Build build(const Context& context, const AssembledSource& source, std::size_t cacheKey)
{
    const bool nvidia = hasNvidiaCompiler(context);
    const std::string plain = fmt::format("{} -DKERNELPAD_BUILD_{:x}{}", source.options, cacheKey,
                                          nvidia ? " -cl-nv-verbose" : "");
    const std::string describing = plain + " -cl-kernel-arg-info";
    Build result = compile(context, source.text, describing);

    // Asked to describe a kernel that has no arguments, NVIDIA writes PTX that it can't parse.
    if (nvidia && result.log().find("Parsing error near '}'") != std::string::npos) {
        const Build twin = compile(context, detail::withFillerArguments(source.text), describing);
        if (twin.status == CL_SUCCESS) {
            result = compile(context, source.text, plain);
            result.described = twin.program;
        }
    }
    return result;
}

/// NVIDIA caches the compiler's work by the text and the assembler's by the PTX, and leaves out the
/// log of each that it skips. A twin with a constant that is new misses both caches.
void completeLogs(Build& built, const Context& context, AssembledSource source)
{
    if (built.log().find("ptxas info") != std::string::npos)
        return;
    source.text += fmt::format("\n\n__constant ulong kernelpad_uncached = {}UL;\n",
                               std::chrono::system_clock::now().time_since_epoch().count());
    if (const Build twin = build(context, source, 0); twin.status == CL_SUCCESS)
        built.logs = twin.logs;
}

[[noreturn]] void fail(const Build& failed, const AssembledSource& source)
{
    std::vector<Diagnostic> diagnostics = parseBuildLog(failed.log(), source);
    // ROCm answers with the code that is meant for clCompileProgram.
    if (failed.status == CL_INVALID_BUILD_OPTIONS || failed.status == CL_INVALID_COMPILER_OPTIONS)
        diagnostics = {{.message = fmt::format("the driver refuses the compiler options '{}'. {}",
                                               source.options, failed.log())}};
    if (diagnostics.empty() && failed.status != CL_BUILD_PROGRAM_FAILURE)
        throw statusError(failed.status, "Building the program");
    throw BuildError(std::move(diagnostics), failed.log(), failed.status);
}

} // namespace

struct Program::State {
    Context context;
    AssembledSource source;
    Handle<cl_program> program;
    std::string log;
    std::vector<Diagnostic> diagnostics;
    std::vector<std::vector<KernelSignature>> signatures; ///< for each device
    double seconds = 0;
};

Program::Program(Context context, AssembledSource source, BuildReport report)
{
    const auto start = Clock::now();
    // PoCL's cache ignores comments and blanks, and would give the columns of an earlier text.
    Build built = build(context, source, std::hash<std::string>()(source.text));
    if (built.status == CL_SUCCESS && report == BuildReport::Full && hasNvidiaCompiler(context))
        completeLogs(built, context, source);
    if (built.status != CL_SUCCESS)
        fail(built, source);

    State state{std::move(context), std::move(source), built.program, built.log()};
    state.diagnostics = parseBuildLog(state.log, state.source);
    for (std::size_t i = 0; i < built.logs.size(); ++i) {
        state.signatures.push_back(detail::readSignatures(
            built.described.get(), state.context, state.context.devices()[i], state.source));
        for (KernelSignature& kernel : state.signatures.back()) {
            readResourceUsage(built.logs[i], kernel);
            correctWorkGroupLimit(kernel, state.context.devices()[i].info());
            correctOldLlvmpipe(kernel, state.context.devices()[i].info());
        }
    }
    state.seconds = secondsSince(start);
    state_ = std::make_shared<const State>(std::move(state));
}

Program::Program(Context context, const ProgramSource& source)
    : Program(std::move(context), assemble(source))
{
}

Program::Program(Context context, std::string_view text, std::vector<Define> defines)
    : Program(std::move(context),
              ProgramSource{.defines = std::move(defines)}.addText(std::string(text)))
{
}

Program Program::rebuild(cl_program other)
{
    const Context context(
        detail::queryValue<cl_context>(clGetProgramInfo, other, CL_PROGRAM_CONTEXT));
    const std::string text = detail::queryText(clGetProgramInfo, other, CL_PROGRAM_SOURCE);
    if (text.empty())
        throw argumentError("This program has no source, so it can't be built again.");
    ProgramSource source{.options = detail::queryText(clGetProgramBuildInfo, other,
                                                      context.device().handle(),
                                                      CL_PROGRAM_BUILD_OPTIONS)};
    return {context, source.addText(text)};
}

cl_program Program::handle() const
{
    return state_->program.get();
}

const Context& Program::context() const
{
    return state_->context;
}

const AssembledSource& Program::source() const
{
    return state_->source;
}

const std::vector<KernelSignature>& Program::signatures() const
{
    return state_->signatures.front();
}

const std::vector<KernelSignature>& Program::signatures(const Device& device) const
{
    const std::vector<Device>& devices = context().devices();
    const auto found = std::ranges::find(devices, device);
    if (found == devices.end())
        throw argumentError(
            "The program was not built for '{}': that device is not in its context.",
            device.name());
    return state_->signatures[static_cast<std::size_t>(found - devices.begin())];
}

const KernelSignature& Program::signature(std::string_view kernel) const
{
    std::vector<std::string> names;
    for (const KernelSignature& candidate : signatures()) {
        if (candidate.name == kernel)
            return candidate;
        names.push_back(candidate.name);
    }
    throw argumentError("The program has no kernel '{}'.{} {}", kernel, didYouMean(kernel, names),
                        names.empty() ? "None of its functions is marked __kernel."
                                      : "It has " + joinWords(names) + ".");
}

Handle<cl_kernel> Program::createKernel(std::string_view kernel) const
{
    const std::string& name = signature(kernel).name;
    cl_int status = CL_SUCCESS;
    cl_kernel raw = clCreateKernel(handle(), name.c_str(), &status);
    if (status == CL_INVALID_KERNEL_NAME)
        raw = clCreateKernel(handle(), (std::string(detail::renamedKernelPrefix) + name).c_str(),
                             &status);
    checkStatus(status, "Creating the kernel '" + name + "'");
    return Handle<cl_kernel>::adopt(raw);
}

const std::vector<Diagnostic>& Program::diagnostics() const
{
    return state_->diagnostics;
}

const std::string& Program::log() const
{
    return state_->log;
}

double Program::buildSeconds() const
{
    return state_->seconds;
}

std::string Program::ptx() const
{
    if (!hasNvidiaCompiler(context()))
        return {};
    const auto sizes =
        detail::queryList<std::size_t>(clGetProgramInfo, handle(), CL_PROGRAM_BINARY_SIZES);
    std::vector<std::string> binaries(sizes.size());
    std::vector<char*> places(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        binaries[i].resize(sizes[i]);
        places[i] = binaries[i].data();
    }
    checkStatus(clGetProgramInfo(handle(), CL_PROGRAM_BINARIES, places.size() * sizeof(char*),
                                 places.data(), nullptr),
                "Reading the program's PTX");
    return binaries.front().substr(0, binaries.front().find('\0'));
}

} // namespace kernelpad
