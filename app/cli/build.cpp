#include "connection.h"
#include "json.h"
#include "program_files.h"

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/editing/variants.h>

#include <fmt/format.h>

namespace kernelpad::cli {
namespace {

struct BuildOptions {
    ProgramOptions program;
    bool ptx = false;
};

std::string describeKernel(const KernelSignature& kernel)
{
    constexpr std::array spaces{"", "__global ", "__constant ", "__local "};
    std::vector<std::string> arguments;
    for (const KernelArgument& argument : kernel.args) {
        const bool isPointer = argument.kind == KernelArgument::Kind::Pointer;
        arguments.push_back(fmt::format(
            "{}{} {}", spaces.at(isPointer ? static_cast<std::size_t>(argument.space) : 0),
            argument.typeName, argument.name));
    }
    std::string text =
        fmt::format("{}({})\n  private memory {}, local memory {}, work-groups of up to {}, best "
                    "in multiples of {}",
                    kernel.name, fmt::join(arguments, ", "), formatBytes(kernel.privateMemory),
                    formatBytes(kernel.localMemory), formatCount(kernel.maxWorkGroupSize),
                    kernel.preferredMultiple);
    if (kernel.registers)
        text += fmt::format(", {}, {} spilled", formatCount(*kernel.registers, "register"),
                            formatBytes(kernel.spillBytes.value_or(0)));
    return text + '\n';
}

void build(const BuildOptions& options, Result& result)
{
    if (options.program.files.empty())
        throw usageError("Name the .cl files or the notebook to build. See --help.");
    RunRequest request = requestFor(options.program, RunRequest::Depth::Build);
    request.notebook = withVariant(request.notebook, options.program.variant);
    const RunOutcome outcome = Connection(result, options.program).run(request);
    addProblems(result, outcome, request.notebook);

    const BuildResult built = outcome.report.build.value_or(BuildResult());
    result.json["device"] = toJson(outcome.report.device);
    result.json["diagnostics"] = toJson(built.diagnostics);
    result.json["kernels"] = toJson(built.kernels);
    if (!built.ok)
        return;
    result.text =
        fmt::format("Built {} for {} in {}.\n", formatCount(built.kernels.size(), "kernel"),
                    outcome.report.device->name, formatDuration(built.seconds));
    for (const KernelSignature& kernel : built.kernels)
        result.text += describeKernel(kernel);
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
}

} // namespace kernelpad::cli
