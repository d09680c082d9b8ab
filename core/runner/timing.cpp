#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/timing.h>
#include <kernelpad/runner/wording.h>

#include <fmt/core.h>

namespace kernelpad {

void startTiming(Client& client, TimingRequest request, TimingObserver observer,
                 std::chrono::milliseconds limit)
{
    const auto latest = std::make_shared<Progress>(Progress{.text = "Starting the device"});
    Client::Handlers handlers{
        [latest, onProgress = std::move(observer.onProgress)](const Notice& notice) {
            if (const auto* progress = std::get_if<Progress>(&notice)) {
                *latest = *progress;
                onProgress(*progress);
            }
        },
        [&client, latest, limit, device = request.subjects.at(0).device,
         onEnd = std::move(observer.onEnd)](const Ending& ending) {
            const std::optional<Problem> failure = failureOf(ending, *latest, limit);
            const TimingReport report =
                failure ? TimingReport{.error = failure} : *unbox<TimingReport>(ending.answer);
            if (!report.error || (report.error->kind != ErrorKind::Crash &&
                                  report.error->kind != ErrorKind::Timeout))
                return onEnd(report);
            client.stop(); // its context may be dead
            findCulprit(client, device, *report.error, [report, onEnd](const Problem& fault) {
                onEnd({.error = fault, .subjectAtFault = report.subjectAtFault});
            });
        }};
    client.send(box(std::move(request)), std::move(handlers), limit);
}

std::chrono::milliseconds withBudget(std::chrono::milliseconds limit, const SamplingRule& rule)
{
    using namespace std::chrono;
    return limit == 0ms ? limit : limit + ceil<milliseconds>(duration<double>(rule.budget));
}

bool canBeTimed(const RunReport& report)
{
    return report.ran &&
           std::ranges::all_of(report.errors,
                               [](const Problem& error) {
                                   return error.kind == ErrorKind::Check ||
                                          error.kind == ErrorKind::Finding;
                               }) &&
           std::ranges::any_of(report.steps, &StepResult::hasTimedLaunch);
}

std::string objectionTo(const TimingReport& report)
{
    return !report.difference.empty() ? report.difference
           : !report.finding.empty()  ? report.finding
           : report.simulated         ? simulatedTimes
                                      : "";
}

std::optional<Comparison> comparisonIn(const TimingReport& report)
{
    if (report.subjects.size() < 2 || !objectionTo(report).empty())
        return std::nullopt;
    return compareInTurns(report.subjects[1].total.seconds, report.subjects[0].total.seconds);
}

std::string describeVerdict(const TimingReport& report, std::string_view other)
{
    if (const std::optional<Comparison> comparison = comparisonIn(report))
        return describeComparison(*comparison, other);
    if (report.difference.empty())
        return fmt::format("no verdict against {}", other);
    return fmt::format("no verdict, as the results aren't those of {}", other);
}

std::string describeMethod(const TimingReport& report)
{
    return formatCount(report.subjects.at(0).total.seconds.size(), "sample") +
           (report.coldCache ? ", cold cache" : ", warm cache") +
           (report.simulated ? ", simulated" : "") +
           (report.hostClock ? ", by the host's clock, as the driver's times are implausible" : "");
}

} // namespace kernelpad
