#include <kernelpad/compute/device_choice.h>
#include <kernelpad/compute/device_test.h>
#include <kernelpad/compute/platform.h>
#include <kernelpad/engine/ask.h>
#include <kernelpad/engine/benchmark/device_benchmark.h>
#include <kernelpad/engine/build.h>
#include <kernelpad/engine/engine.h>
#include <kernelpad/engine/execution.h>
#include <kernelpad/engine/frames.h>
#include <kernelpad/engine/inspection.h>
#include <kernelpad/engine/launch_query.h>
#include <kernelpad/engine/simulation/simulation.h>
#include <kernelpad/engine/timing.h>
#include <kernelpad/io/read.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/parallel.h>
#include <kernelpad/model/source/source_index.h>
#include <kernelpad/model/system/driver_library.h>
#include <kernelpad/notebook/values/file_fit.h>
#include <kernelpad/protocol/drivers.h>

namespace kernelpad {
namespace {

class Engine {
public:
    explicit Engine(Channel& channel) : channel_(channel) {}

    Answer operator()(const Interruption& /*late*/) { return Failure{ErrorKind::Cancelled}; }

    Answer operator()(const DevicesRequest& request)
    {
        using enum DevicesRequest::Test;
        if (request.test == Afresh) {
            const Queue& queue = open(request.device).queue();
            detail::TestKernel(queue.context(), queue.device(), true).requireRightResult(queue);
            return DeviceList{};
        }
        loadDrivers();
        try {
            if (request.test == Chosen)
                open(request.device);
        } catch (const Error&) {
            // The request that needs the device says why there is none.
        }
        DeviceList list{
            describePlatforms(request.test == All ? DeviceCheck::Run : DeviceCheck::Ask)};
        for (PlatformInfo& platform : list.platforms)
            for (DeviceInfo& device : platform.devices)
                if (const auto known = unusable_.find(device.id); known != unusable_.end())
                    device.unusableReason = known->second;
        for (const std::string& library : installedDrivers())
            if (std::string why = whyDriverWontLoad(library); !why.empty())
                list.problems.push_back({library, std::move(why)});
        return list;
    }

    Answer operator()(const RunRequest& request)
    {
        Job job(request, open(request.device), channel_);
        const Plan plan = inspect(job);
        if (request.depth == RunRequest::Depth::Run && job.report.errors.empty()) {
            if (request.frame)
                makeFrame(job, plan);
            else
                execute(job, plan);
        }
        return std::move(job.report);
    }

    Answer operator()(const ReadRequest& request)
    {
        const Notebook notebook{.arrays = {request.array}};
        const DeviceInfo noDevice;
        const Workspace workspace(notebook, request.folder, noDevice, sharedStorage(channel_, {}));
        const std::filesystem::path file = request.folder / request.array.file;
        ReadResult result{.options = io::optionsByContent(file, readOptionsOf(request.array))};
        try {
            result.keys = io::listKeys(file, readOptionsOf(request.array));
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
        if (choosesSimulator(request->device))
            throw usageError("The simulator has no speed to measure. Choose a real device.");
        return box(benchmarkDevice(*request, open(request->device), channel_));
    }

    Answer operator()(const Boxed<SimulationRequest>& request)
    {
        return box(simulateNotebook(*request, open(simulatorId, limitsFor(*request)), channel_));
    }

    Answer operator()(const Boxed<LaunchQuery>& query)
    {
        return box(answerQuery(*query, open(query->run.device), channel_));
    }

    Answer operator()(const Boxed<AskRequest>& request)
    {
        return box(answerQuestions(*request, channel_.arrays()));
    }

    Answer operator()(const IndexRequest& request)
    {
        const RunRequest& run = request.run;
        const DeviceInfo device = request.device.value_or(DeviceInfo());
        simulatorControl().imitate(request.device);
        open_.reset();
        const Workspace workspace(run.notebook, run.folder, device,
                                  sharedStorage(channel_, run.inputs));
        return box(simulatorControl().indexOf(assembleProgram(run, workspace)));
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

    /// The best device that the selector names and that runs a test kernel. The simulator takes on
    /// the limits of `imitated`, or else has its own.
    OpenDevice& open(const std::string& selector, const std::optional<DeviceInfo>& imitated = {})
    {
        if (open_ && (selector == selector_ || selector == open_->info().id) &&
            imitated == imitated_)
            return *open_;
        open_.reset();
        loadDrivers();
        if (choosesSimulator(selector))
            simulatorControl().imitate(imitated);
        imitated_ = imitated;
        const Clock::time_point start = Clock::now();
        const std::vector<Device> candidates = candidateDevices({}, selector);
        setup_.device = secondsSince(start);
        for (const Device& candidate : candidates) {
            try {
                open_.emplace(queueFor(candidate), setup_);
                selector_ = selector;
                return *open_;
            } catch (const Error& error) {
                unusable_[candidate.info().id] = error.what();
            }
        }
        throw Error(ErrorKind::Device, candidates.front().name() + " can't be used. " +
                                           unusable_[candidates.front().info().id]);
    }

    Queue queueFor(const Device& device)
    {
        Clock::time_point lap = Clock::now();
        const auto sinceLap = [&lap] { return secondsSince(std::exchange(lap, Clock::now())); };
        const Context context(device);
        setup_.context = sinceLap();
        Queue queue(context, {.profiling = true});
        setup_.queue = sinceLap();
        queue.testDevice();
        return queue;
    }

    Channel& channel_;
    SetupTimes setup_;
    std::string selector_;
    std::optional<DeviceInfo> imitated_;
    std::map<std::string, std::string> unusable_; ///< the reasons, by the devices' ids
    std::optional<OpenDevice> open_;
};

} // namespace

void serve(Channel& channel)
{
    Engine engine(channel);
    const ProgressWatch watch(std::bind_front(&Channel::sendFraction, &channel));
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
