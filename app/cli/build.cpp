#include "connection.h"
#include "json.h"
#include "program_files.h"

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/probe.h>

#include <fmt/format.h>

#include <sstream>

namespace kernelpad::cli {
namespace {

struct BuildOptions {
    ProgramOptions program;
    bool ptx = false;
    std::string assembly;
};

std::string describeKernel(const KernelSignature& kernel, const DeviceInfo& device)
{
    constexpr std::array spaces{"", "__global ", "__constant ", "__local "};
    std::vector<std::string> arguments;
    for (const KernelArgument& argument : kernel.args) {
        const bool isPointer = argument.kind == KernelArgument::Kind::Pointer;
        arguments.push_back(fmt::format(
            "{}{} {}", spaces.at(isPointer ? static_cast<std::size_t>(argument.space) : 0),
            argument.typeName, argument.name));
    }
    const std::string privateMemory =
        measuresPrivateMemory(device) ? "private memory " + formatBytes(kernel.privateMemory) + ", "
                                      : "";
    std::string text = fmt::format("{}({})\n  {}local memory {}, work-groups of up to {}, best "
                                   "in multiples of {}",
                                   kernel.name, fmt::join(arguments, ", "), privateMemory,
                                   formatBytes(kernel.localMemory),
                                   formatCount(kernel.maxWorkGroupSize), kernel.preferredMultiple);
    if (kernel.registers)
        text += fmt::format(", {}, {} spilled", formatCount(*kernel.registers, "register"),
                            formatBytes(kernel.spillBytes.value_or(0)));
    return text + '\n';
}

void addAssembly(const std::string& target, const RunRequest& request, Connection& connection,
                 Result& result)
{
    const auto report = await<SimulationReport>([&](const auto& onEnd) {
        startAssembly(connection.client(), request, connection.usersDevice(), target, onEnd,
                      connection.limit());
    });
    throwFirstError(report);
    const Assembly& assembly = report.assembly;
    if (assembly.text.empty())
        result.warn("This device's driver gives no assembly. Try --assembly ptx, or an AMD chip "
                    "such as gfx1030.");
    // Both kinds of assembly take // for a comment.
    std::string text;
    for (const std::string& line : assembly.resources)
        text += "// " + line + '\n';
    std::istringstream stream(assembly.text);
    SourceLine last;
    for (const SourceLine& place : assembly.lines) {
        if (place.line != 0 && std::exchange(last, place) != place)
            text += fmt::format("\t// {}:{}\n", place.file, place.line);
        std::string line;
        std::getline(stream, line);
        text += line + '\n';
    }
    result.json["assembly"] = toJson(text);
    result.text += text;
}

void build(const BuildOptions& options, Result& result)
{
    if (options.program.files.empty())
        throw usageError("Name the .cl files or the notebook to build. See --help.");
    RunRequest request = requestFor(options.program, RunRequest::Depth::Build);
    request.notebook = withVariant(request.notebook, options.program.variant);
    Connection connection(result, options.program);
    const RunOutcome outcome = connection.run(request);
    addProblems(result, outcome, request.notebook);

    const BuildResult built = outcome.report.build.value_or(BuildResult());
    result.json["device"] = toJson(outcome.report.device);
    result.json["diagnostics"] = toJson(built.diagnostics);
    result.json["kernels"] = toJson(built.kernels);
    if (!built.ok)
        return;
    result.text =
        fmt::format("Built {} for {} in {}.\n", formatCount(built.kernels.size(), "kernel"),
                    deviceTitle(*outcome.report.device), formatDuration(built.seconds));
    for (const KernelSignature& kernel : built.kernels)
        result.text += describeKernel(kernel, *outcome.report.device);
    if (!options.assembly.empty())
        addAssembly(options.assembly, request, connection, result);
    if (options.ptx) {
        result.json["ptx"] = toJson(built.ptx);
        result.text += built.ptx;
        if (built.ptx.empty())
            result.warn("Only NVIDIA's driver gives PTX.");
    }
}

} // namespace

void addBuild(Verb& program)
{
    Verb& verb = program.add("build", "Compile, and list the kernels");
    BuildOptions& options = verb.does(build);
    addFlags(verb, options.program);
    verb.toggle("--ptx", options.ptx, "On NVIDIA, print the assembly too");
    verb.text("--assembly", options.assembly, "TARGET",
              "Print the assembly for device, ptx, or an AMD chip such as gfx1030");
}

} // namespace kernelpad::cli
