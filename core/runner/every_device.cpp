#include <kernelpad/runner/every_device.h>
#include <kernelpad/runner/run.h>

namespace kernelpad {
namespace {

/// Runs and times on one device after another. It lives as long as the client holds its handlers.
struct Tour : std::enable_shared_from_this<Tour> {
    Client* client = nullptr;
    std::vector<DeviceInfo> devices;
    TimingRequest request;
    EveryDeviceObserver observer;
    std::chrono::milliseconds limit{};
    std::vector<DeviceRun> runs;

    void next()
    {
        if (runs.size() == devices.size())
            return observer.onEnd(runs);
        const DeviceInfo& device = devices[runs.size()];
        observer.onProgress(
            {.text = "Running on " + device.name,
             .fraction = static_cast<double>(runs.size()) / static_cast<double>(devices.size())});
        observer.onUpdate(runs);
        request.subjects.at(0).device = device.id;
        request.subjects[0].live = false;
        startRun(*client, request.subjects[0],
                 {.onEnd = [self = shared_from_this()](
                               const RunOutcome& outcome) { self->time(outcome.report); }},
                 limit);
    }

    void time(const RunReport& report)
    {
        DeviceRun run{devices[runs.size()]};
        if (!report.errors.empty())
            run.error = report.errors.front();
        if (!canBeTimed(report))
            return finish(run);
        request.subjects[0].inputs = report.inputs;
        const auto onEnd = [self = shared_from_this(), run](const TimingReport& timing) {
            self->finish(timing.error ? DeviceRun{run.device, timing.error}
                                      : DeviceRun{run.device, run.error, timing});
        };
        startTiming(*client, request, {.onEnd = onEnd}, withBudget(limit, request.rule));
    }

    void finish(const DeviceRun& run)
    {
        if (run.error && run.error->kind == ErrorKind::Cancelled)
            return observer.onEnd(runs);
        runs.push_back(run);
        next();
    }
};

} // namespace

void startOnEveryDevice(Client& client, std::vector<DeviceInfo> devices, TimingRequest request,
                        EveryDeviceObserver observer, std::chrono::milliseconds limit)
{
    std::erase_if(devices, [](const DeviceInfo& device) { return !device.usable(); });
    const auto tour = std::make_shared<Tour>();
    tour->client = &client;
    tour->devices = std::move(devices);
    tour->request = std::move(request);
    tour->observer = std::move(observer);
    tour->limit = limit;
    tour->next();
}

} // namespace kernelpad
