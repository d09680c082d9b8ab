#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/device_search.h>
#include <kernelpad/runner/run.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

using Stage = Progress::Stage;

Problem crashAt(const Progress& progress, const std::string& cause)
{
    if (cause.find("SIGKILL") != std::string::npos)
        return {ErrorKind::Device,
                fmt::format("The worker process ended with {}. Run again, perhaps with smaller "
                            "arrays.",
                            cause),
                progress.place};
    std::string message;
    if (progress.stage == Stage::Launching)
        message = fmt::format("The kernel crashed with {}. The usual cause is an index far outside "
                              "an array, or a very large private array. Compare each index with "
                              "its array's size, and add a bounds test.",
                              cause);
    else if (progress.stage == Stage::Building)
        message = fmt::format("The driver's compiler crashed with {}. Simplify the latest change, "
                              "or try another device.",
                              cause);
    else
        message = fmt::format("{} crashed with {}. If a kernel ran before, it may have written "
                              "outside its arrays.",
                              progress.text, cause);
    return {ErrorKind::Crash, message, progress.place};
}

/// rusticl aborts where other drivers drop what doesn't fit in their buffer for printf. Its message
/// has the size of that buffer: 1 MiB, less a counter.
bool printedTooMuch(const Ending& ending)
{
    return ending.kind == Ending::Kind::Died &&
           ending.driverMessages.find("rusticl") != std::string::npos &&
           ending.driverMessages.find("for slice of length 1048572") != std::string::npos;
}

/// A build option that lets only the first 256 work-items print.
constexpr std::string_view printingLimit =
    " '-Dprintf(...)=(get_global_id(0) < 256 && get_global_id(1) + get_global_id(2) == 0 ? "
    "printf(__VA_ARGS__) : 0)'";

Problem timeoutAt(const Progress& progress, std::chrono::milliseconds limit)
{
    const std::string time = formatDuration(std::chrono::duration<double>(limit).count());
    return {ErrorKind::Timeout,
            progress.stage == Stage::Launching
                ? fmt::format("The kernel was still running at the time limit of {}. Look for a "
                              "loop that never ends, or allow more time.",
                              time)
                : fmt::format("{} was still going on at the time limit of {}. Allow more time.",
                              progress.text, time),
            progress.place};
}

/// A compiler that finds a fault in the source says where.
bool mayBeTheDevices(const RunReport& report)
{
    if (report.errors.empty())
        return false;
    const ErrorKind kind = report.errors.front().kind;
    if (kind == ErrorKind::Build)
        return report.build && std::ranges::none_of(report.build->diagnostics, &Diagnostic::line) &&
               report.errors.front().place.field.empty();
    return kind == ErrorKind::Crash || kind == ErrorKind::Timeout;
}

struct Collector {
    RunOutcome outcome;
    Progress progress{.text = "Starting the device"};

    void take(const Notice& notice)
    {
        if (const auto* step = std::get_if<Progress>(&notice)) {
            progress = *step;
        } else if (const auto* partial = std::get_if<Partial>(&notice)) {
            outcome.report = partial->report;
        } else if (const auto* output = std::get_if<Output>(&notice)) {
            outcome.output.text += output->text;
            outcome.output.droppedBytes = output->droppedBytes;
        }
    }

    void take(const Ending& ending, std::chrono::milliseconds limit)
    {
        outcome.driverMessages = ending.driverMessages;
        if (const std::optional<Problem> failure = failureOf(ending, progress, limit))
            outcome.report.errors.insert(outcome.report.errors.begin(), *failure);
        else
            outcome.report = std::get<RunReport>(ending.answer);
    }
};

} // namespace

std::optional<Problem> failureOf(const Ending& ending, const Progress& progress,
                                 std::chrono::milliseconds limit)
{
    if (printedTooMuch(ending))
        return Problem{ErrorKind::Crash,
                       "The kernel printed more than the driver rusticl has room for, which makes "
                       "it abort. Print less, or from fewer work-items.",
                       progress.place};
    if (ending.kind == Ending::Kind::Died)
        return crashAt(progress, ending.cause);
    if (ending.kind == Ending::Kind::TimedOut)
        return timeoutAt(progress, limit);
    if (ending.kind == Ending::Kind::Stopped)
        return Problem{ErrorKind::Cancelled, "Stopped.", progress.place};
    if (const auto* failure = std::get_if<Failure>(&ending.answer))
        return Problem{failure->kind, failure->message, progress.place};
    return std::nullopt;
}

void findCulprit(Client& client, const std::string& device, const Problem& fault,
                 std::function<void(const Problem&)> then)
{
    const auto onEnd = [fault, then = std::move(then)](const Ending& ending) {
        const auto* failure = std::get_if<Failure>(&ending.answer);
        if (ending.kind == Ending::Kind::Stopped ||
            (ending.kind == Ending::Kind::Answered && !failure))
            return then(fault);
        const std::string how =
            ending.kind == Ending::Kind::Died ? "It crashed with " + ending.cause + '.'
            : ending.kind == Ending::Kind::TimedOut
                ? "It didn't end, so the device is stalled or busy with another program."
                : failure->message;
        const std::string_view said = trim(ending.driverMessages);
        then(
            {ErrorKind::Device,
             fmt::format("The device or its driver is at fault, and not your code: Kernelpad's own "
                         "test kernel fails too. {}{}{}",
                         how, said.empty() ? "" : "\nThe driver said: ", said)});
    };
    client.send(DevicesRequest{DevicesRequest::Test::Afresh, device}, {.onEnd = onEnd},
                driverPatience());
}

void startRun(Client& client, RunRequest request, RunObserver observer,
              std::chrono::milliseconds limit)
{
    const auto collector = std::make_shared<Collector>();
    const auto onNotice = [collector, observer](const Notice& notice) {
        collector->take(notice);
        const auto* progress = std::get_if<Progress>(&notice);
        progress ? observer.onProgress(*progress) : observer.onUpdate(notice);
    };
    const auto onEnd = [&client, collector, limit, request,
                        observer = std::move(observer)](const Ending& ending) {
        const bool isLimited = request.notebook.program.options.ends_with(printingLimit);
        if (printedTooMuch(ending) && !isLimited) {
            RunRequest quieter = request;
            quieter.notebook.program.options += printingLimit;
            return startRun(client, std::move(quieter), observer, limit);
        }
        const auto& end = observer.onEnd;
        collector->take(ending, limit);
        if (isLimited)
            collector->outcome.report.warnings.push_back(
                {ErrorKind::Launch,
                 "The kernels printed more than the driver rusticl has room for, so they were run "
                 "again with only the first 256 work-items printing."});
        std::vector<Problem>& errors = collector->outcome.report.errors;
        if (!mayBeTheDevices(collector->outcome.report))
            return end(collector->outcome);
        findCulprit(client, request.device, errors.front(), [collector, end](const Problem& fault) {
            collector->outcome.report.errors.front() = fault;
            end(collector->outcome);
        });
    };
    client.send(std::move(request), {onNotice, onEnd}, limit);
}

std::string programText(const BuildResult& build)
{
    std::string text;
    for (const SourcePart& part : build.sources)
        text += part.bytes + '\n';
    return text;
}

double kernelSeconds(const RunReport& report)
{
    double total = 0;
    for (const StepResult& step : report.steps)
        total += step.timed ? step.seconds : 0;
    return total;
}

} // namespace kernelpad
