#include <kernelpad/model/units.h>
#include <kernelpad/runner/run.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

using Stage = Progress::Stage;

Problem crashAt(const Progress& progress, const std::string& cause)
{
    std::string message;
    if (cause.find("SIGKILL") != std::string::npos)
        message = fmt::format("The worker process ended with {}. Run again, perhaps with smaller "
                              "arrays.",
                              cause);
    else if (progress.stage == Stage::Launching)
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

void startRun(Client& client, RunRequest request, RunObserver observer,
              std::chrono::milliseconds limit)
{
    const auto collector = std::make_shared<Collector>();
    Client::Handlers handlers{
        [collector, onNotice = std::move(observer.onNotice)](const Notice& notice) {
            collector->take(notice);
            if (onNotice)
                onNotice(notice);
        },
        [collector, limit, onEnd = std::move(observer.onEnd)](const Ending& ending) {
            collector->take(ending, limit);
            onEnd(collector->outcome);
        }};
    client.send(std::move(request), std::move(handlers), limit);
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
