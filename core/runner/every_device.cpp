#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/runner/every_device.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/run_check.h>

namespace kernelpad {
namespace {

/// Runs and times on one device after another. It lives as long as the client holds its handlers.
struct DeviceTour : std::enable_shared_from_this<DeviceTour> {
    Client* client = nullptr;
    SimulatorClient* simulator = nullptr;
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
            {.text = "Running on " + deviceTitle(device),
             .fraction = static_cast<double>(runs.size()) / static_cast<double>(devices.size())});
        observer.onUpdate(runs);
        request.subjects.at(0).device = device.id;
        request.subjects[0].sendsSnapshots = false;
        startRun(*client, request.subjects[0],
                 {.onEnd = [self = shared_from_this()](
                               const RunOutcome& outcome) { self->check(outcome.report); }},
                 limit);
    }

    void check(const RunReport& report)
    {
        RunRequest& run = request.subjects[0];
        if (!report.inputs.empty())
            run.inputs = report.inputs;
        if (!simulator || !needsCheck(run.notebook, report))
            return time(report, {});
        startRunCheck(*simulator, run, *report.device,
                      [self = shared_from_this(), report](const SimulationReport& checked) {
                          self->time(report, checked);
                      });
    }

    void time(RunReport report, const SimulationReport& checked)
    {
        if (!checked.errors.empty())
            return observer.onEnd(runs);
        addCheck(report, checked);
        DeviceRun run{devices[runs.size()]};
        if (!report.errors.empty())
            run.error = report.errors.front();
        if (!canBeTimed(report))
            return finish(run);
        const auto onEnd = [self = shared_from_this(), run, checked](TimingReport timing) {
            addCheck(timing, 0, checked);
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

void startOnEveryDevice(Client& client, SimulatorClient* simulator, std::vector<DeviceInfo> devices,
                        TimingRequest request, EveryDeviceObserver observer,
                        std::chrono::milliseconds limit)
{
    std::erase_if(devices, [](const DeviceInfo& device) { return !device.usable(); });
    const auto tour = std::make_shared<DeviceTour>();
    tour->client = &client;
    tour->simulator = simulator;
    tour->devices = std::move(devices);
    tour->request = std::move(request);
    tour->observer = std::move(observer);
    tour->limit = limit;
    tour->next();
}

} // namespace kernelpad
