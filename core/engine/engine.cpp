#include <kernelpad/compute/device_choice.h>
#include <kernelpad/compute/platform.h>
#include <kernelpad/engine/benchmark/device_benchmark.h>
#include <kernelpad/engine/check/check.h>
#include <kernelpad/engine/engine.h>
#include <kernelpad/engine/execution.h>
#include <kernelpad/engine/inspection.h>
#include <kernelpad/engine/timing.h>
#include <kernelpad/io/read.h>

namespace kernelpad {
namespace {

class Engine {
public:
    explicit Engine(Channel& channel) : channel_(channel) {}

    Answer operator()(const Interruption& /*late*/) { return Failure{ErrorKind::Cancelled}; }

    Answer operator()(const DevicesRequest& request)
    {
        loadDrivers();
        return DeviceList{describePlatforms(request.test ? DeviceCheck::Run : DeviceCheck::Ask)};
    }

    Answer operator()(const RunRequest& request)
    {
        Job job(request, open(request.device), channel_);
        const Plan plan = inspect(job);
        if (request.depth == RunRequest::Depth::Run && job.report.errors.empty())
            execute(job, plan);
        return std::move(job.report);
    }

    Answer operator()(const ReadRequest& request)
    {
        const Notebook notebook{.arrays = {request.array}};
        const DeviceInfo noDevice;
        const Workspace workspace(notebook, request.folder, noDevice, sharedStorage(channel_, {}));
        ReadResult result;
        try {
            result.keys = io::listKeys(
                request.folder / request.array.file,
                {.delimiter = request.array.delimiter, .decimal = request.array.decimal});
            result.input = workspace.input(notebook.arrays.front());
        } catch (const Error& error) {
            result.error = error.what();
        }
        return result;
    }

    Answer operator()(const Boxed<TimingRequest>& request)
    {
        return box(timeSubjects(*request, open(request->subjects.at(0).device), channel_));
    }

    Answer operator()(const Boxed<BenchRequest>& request)
    {
        return box(benchmarkDevice(*request, open(request->device), channel_));
    }

    Answer operator()(const Boxed<CheckRequest>& request)
    {
        prepareOclgrind(*request);
        return box(checkNotebook(*request, open(""), channel_));
    }

private:
    void loadDrivers()
    {
        if (setup_.platforms > 0)
            return;
        const Clock::time_point start = Clock::now();
        Platform::all();
        setup_.platforms = secondsSince(start);
    }

    /// The best device that the selector names and that will give a context.
    OpenDevice& open(const std::string& selector)
    {
        if (open_ && selector == selector_)
            return *open_;
        open_.reset();
        loadDrivers();
        Clock::time_point lap = Clock::now();
        const auto sinceLap = [&lap] { return secondsSince(std::exchange(lap, Clock::now())); };
        const std::vector<Device> candidates = candidateDevices({}, selector);
        setup_.device = sinceLap();
        for (const Device& candidate : candidates) {
            try {
                const Context context(candidate);
                setup_.context = sinceLap();
                const Queue queue(context, {.profiling = true});
                setup_.queue = sinceLap();
                open_.emplace(queue, setup_);
                break;
            } catch (const Error& error) {
                if (candidate == candidates.back())
                    throw Error(ErrorKind::Device,
                                candidate.name() + " can't be used. " + error.what());
            }
        }
        selector_ = selector;
        return *open_;
    }

    Channel& channel_;
    SetupTimes setup_;
    std::string selector_;
    std::optional<OpenDevice> open_;
};

} // namespace

void serve(Channel& channel)
{
    Engine engine(channel);
    for (;;) {
        const Request request = channel.next();
        if (std::holds_alternative<Interruption>(request))
            continue;
        try {
            channel.send(std::visit(engine, request));
        } catch (const Error& error) {
            channel.send(Failure{error.kind(), error.what()});
        } catch (const std::bad_alloc&) {
            channel.send(Failure{ErrorKind::Device, "The computer ran out of memory."});
        } catch (const std::exception& error) {
            channel.send(
                Failure{ErrorKind::Crash, std::string("The worker failed: ") + error.what()});
        }
    }
}

} // namespace kernelpad
