#include <kernelpad/runner/run.h>
#include <kernelpad/runner/timing.h>

namespace kernelpad {

void startTiming(Client& client, TimingRequest request, TimingObserver observer,
                 std::chrono::milliseconds limit)
{
    const auto latest = std::make_shared<Progress>(Progress{.text = "Starting the device"});
    Client::Handlers handlers{
        [latest, onProgress = std::move(observer.onProgress)](const Notice& notice) {
            if (const auto* progress = std::get_if<Progress>(&notice)) {
                *latest = *progress;
                if (onProgress)
                    onProgress(*progress);
            }
        },
        [&client, latest, limit, onEnd = std::move(observer.onEnd)](const Ending& ending) {
            const std::optional<Problem> failure = failureOf(ending, *latest, limit);
            const TimingReport report =
                failure ? TimingReport{.error = failure} : *unbox<TimingReport>(ending.answer);
            if (report.error && report.error->kind == ErrorKind::Crash)
                client.stop(); // its context may be dead
            onEnd(report);
        }};
    client.send(box(std::move(request)), std::move(handlers), limit);
}

} // namespace kernelpad
