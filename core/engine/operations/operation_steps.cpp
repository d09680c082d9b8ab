#include <kernelpad/engine/operations/operation_source.h>
#include <kernelpad/engine/operations/operation_steps.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// The compiler's first error, at the option whose text it lies in or follows. An error at no
/// option's line is put down to the user's functions if there are any, and else to the first code.
Problem blameOption(const BuildError& error, const OperationLaunch& launch)
{
    const Diagnostic& first =
        *std::ranges::find(error.diagnostics(), Severity::Error, &Diagnostic::severity);
    const std::vector<OptionInfo>& options = launch.operation->options;
    const OptionInfo* option = &*std::ranges::find_if(options, &OptionInfo::isCode);
    for (const OptionInfo& each : options)
        if (each.kind == OptionInfo::Kind::Functions &&
            !launch.option<std::string>(each.name).empty())
            option = &each;
    for (const OptionInfo& each : options)
        if (first.file == each.name || first.file == "end of " + each.name)
            option = &each;
    const std::string place = first.file != option->name ? ""
                              : option->kind == OptionInfo::Kind::Functions
                                  ? fmt::format(" at line {}, column {}", first.line, first.column)
                                  : fmt::format(" at column {}", first.column);
    return {ErrorKind::Build,
            fmt::format("This OpenCL C doesn't compile{}: {}.{}", place, first.message,
                        fmt::format(fmt::runtime(option->advice), openClName(launch.src().dtype))),
            stepPlace(launch.path, "options." + option->name)};
}

bool hasUserCode(const OperationLaunch& launch)
{
    return std::ranges::any_of(launch.operation->options, &OptionInfo::isCode);
}

MadeOperation makeOperation(Job& job, const OperationLaunch& launch)
{
#define KERNELPAD_NAME(Name) make##Name,
    constexpr std::array makers{KERNELPAD_FOR_EACH_OPERATION(KERNELPAD_NAME)};
    try {
        return makers.at(launch.operation - builtInOperations().data())({job, launch});
    } catch (const BuildError& error) {
        if (hasUserCode(launch))
            throw ProblemError(blameOption(error, launch));
        throw;
    }
}

} // namespace

void testUserCode(Job& job, const OperationLaunch& launch)
{
    if (!hasUserCode(launch))
        return;
    job.channel.send(Progress{Progress::Stage::Building, "Building " + launch.operation->name,
                              stepPlace(launch.path)});
    makeOperation(job, launch);
}

const MadeOperation& OperationSteps::prepare(const OperationLaunch& launch)
{
    auto& [made, options] = prepared_[launch.path];
    if (!made.operation || options != launch.options)
        made = makeOperation(job_, launch);
    options = launch.options;

    // A loop's swap gives a name another buffer.
    for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
        const Slot slot = made.operation->slot(launch.operation->args[i].name);
        const Buffer& buffer = arrays_.asBuffer(launch.arrays[i]);
        if (!slot.isBound() || slot.buffer() != buffer)
            slot.adopt(DeviceArray(buffer, slot.type(), slot.shape()));
        if (launch.operation->args[i].isWritten())
            arrays_.willBeWritten(BufferBinding{launch.arrays[i]}, {});
    }
    made.operation->ensureAllBound();
    return made;
}

/// An operation writes only its results, so one more run changes nothing.
void OperationSteps::open(const OperationLaunch& launch, const MadeOperation& made)
{
    std::optional<Notebook>& opened =
        std::ranges::find(job_.report.steps, launch.path, &StepResult::path)->asKernels;
    if (opened)
        return;
    if (made.generatedSources)
        opened = asKernels(made.generatedSources(), launch, job_);
    else
        opened = asKernels(job_.device.queue().recordKernels([&] { made.operation->run(); }),
                           launch, job_, arrays_);
}

CommandTime OperationSteps::launchAndWait(const OperationLaunch& launch)
{
    const MadeOperation& made = prepare(launch);
    const Queue& queue = job_.device.queue();
    if (job_.request.openOperations)
        open(launch, made);
    double host = 0;
    const double device = queue.timeKernels([&] {
        const Clock::time_point start = Clock::now();
        made.operation->run();
        queue.finish();
        host = secondsSince(start);
    });
    return {device, host};
}

double OperationSteps::bytesFoundByRunning(const OperationLaunch& launch) const
{
    const MadeOperation& made = prepared_.at(launch.path).made;
    return made.bytesFoundByRunning ? static_cast<double>(made.bytesFoundByRunning()) : 0;
}

} // namespace kernelpad
