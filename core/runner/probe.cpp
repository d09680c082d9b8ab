#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/probe.h>
#include <kernelpad/runner/run.h>

#include <fmt/format.h>

namespace kernelpad {
namespace {

/// The instructions to search for an element's writer, in a launch that hasn't changed its value.
constexpr std::uint64_t briefSearch = 100'000'000;

/// Asks the device for the launch and its inputs, and then sends it to the simulator. It lives as
/// long as one of the clients holds its handlers.
class ProbeRun : public std::enable_shared_from_this<ProbeRun> {
public:
    ProbeRun(Client& device, SimulatorClient& simulator, SimulationRequest request,
             Observer<ProbeOutcome> observer, std::chrono::milliseconds limit)
        : device_(device), simulator_(simulator), request_(std::move(request)),
          observer_(std::move(observer)), limit_(limit)
    {
    }

    void start(const LaunchChoice& choice)
    {
        const std::vector<StepPath> kernels = stepsOfKind<KernelStep>(notebook());
        if (kernels.empty())
            return fail("There is no step that launches a kernel of the notebook's own.");
        const StepPath& step = choice.step.empty() ? kernels.back() : choice.step;
        const bool isAny = choice.step.empty() && !choice.pass && element();
        if (isAny && (allSteps(notebook()).size() > 1 || choice.before))
            return findWriters(choice.before);
        if (choice.pass || step.size() == 1)
            return probe({step, choice.pass.value_or(0)});
        ask({}, [this, wanted = choice.step](const LaunchAnswer& answer) {
            for (const LaunchId& launch : answer.lastLaunches)
                if (wanted.empty() || launch.step == wanted)
                    return probe(launch);
            fail("The step is never launched.");
        });
    }

private:
    const Notebook& notebook() const { return request_.run.notebook; }

    ElementId* element()
    {
        std::optional<RecordingRequest>& recording = request_.probe->recording;
        return recording && recording->element ? &*recording->element : nullptr;
    }

    void fail(const std::string& message)
    {
        observer_.onEnd({request_, {.errors = {{ErrorKind::Usage, message}}}});
    }

    void ask(LaunchQuery query, std::function<void(const LaunchAnswer&)> then)
    {
        query.run = request_.run;
        const auto onNotice = [self = shared_from_this()](const Notice& notice) {
            if (const auto* progress = std::get_if<Progress>(&notice)) {
                self->progress_ = *progress;
                self->observer_.onProgress(*progress);
            }
        };
        const auto onEnd = [this, self = shared_from_this(),
                            then = std::move(then)](const Ending& ending) {
            const std::optional<Problem> failure = failureOf(ending, progress_, limit_);
            const LaunchAnswer answer =
                failure ? LaunchAnswer{{*failure}} : *unbox<LaunchAnswer>(ending.answer);
            if (answer.errors.empty())
                return then(answer);
            // A kernel may have damaged the worker's context.
            if (!failure)
                device_.stop();
            observer_.onEnd({request_, {.errors = answer.errors}});
        };
        device_.send(box(std::move(query)), {onNotice, onEnd}, limit_);
    }

    void findWriters(const std::optional<LaunchId>& before)
    {
        const auto take = [this, name = element()->array,
                           isEarlier = before.has_value()](const LaunchAnswer& answer) {
            writers_ = answer.writers;
            if (writers_.empty())
                return fail(fmt::format("No {}step writes that element of {}, so it has the value "
                                        "that the array starts with.",
                                        isEarlier ? "earlier " : "", name));
            tryWriter();
        };
        if (before && isFirst(*before))
            return take({});
        ask({.stopAt = before, .element = *element()}, take);
    }

    void tryWriter()
    {
        const ElementWriter writer = writers_.front();
        writers_.erase(writers_.begin());
        const Step& step = *findStep(notebook(), writer.launch.step);
        if (const auto* call = step.as<PythonStep>())
            return fail(
                fmt::format("That element comes from the Python function {}.", call->function));
        if (!step.as<KernelStep>())
            return fail(fmt::format("That element comes from the built-in operation {}. To step "
                                    "through it, choose Open Source in its cell.",
                                    stepTitle(step)));
        element()->array = writer.array;
        request_.probe->recording->searchBudget = writer.isSure ? UINT64_MAX : briefSearch;
        probe(writer.launch);
    }

    /// Whether nothing runs before it, so that it starts from the notebook's inputs.
    static bool isFirst(const LaunchId& launch)
    {
        return launch.pass == 0 && std::ranges::max(launch.step) == 0;
    }

    void probe(const LaunchId& launch)
    {
        if (isFirst(launch)) {
            LaunchState state{launch};
            for (StepPath loop{0}; loop.size() < launch.step.size(); loop.push_back(0))
                state.counters[findStepAs<LoopStep>(notebook(), loop)->index] = 0;
            return simulate(state);
        }
        ask({.stopAt = launch}, [this, launch](const LaunchAnswer& answer) {
            if (answer.state)
                return simulate(*answer.state);
            const LaunchId* last = findBy(answer.lastLaunches, launch.step, &LaunchId::step);
            fail(fmt::format("There is no pass {}: the step has {}, counted from 0.", launch.pass,
                             formatCount(last ? last->pass + 1 : 0)));
        });
    }

    void simulate(const LaunchState& state)
    {
        request_.probe->state = state;
        const auto onEnd = [this, self = shared_from_this()](const SimulationReport& report) {
            if (!writers_.empty() && !report.errors.empty() &&
                report.errors.front().kind == ErrorKind::Usage)
                return tryWriter();
            observer_.onEnd({request_, report});
        };
        simulator_.start(request_, {observer_.onProgress, onEnd}, limit_);
    }

    Client& device_;
    SimulatorClient& simulator_;
    SimulationRequest request_;
    Observer<ProbeOutcome> observer_;
    std::chrono::milliseconds limit_;
    Progress progress_;
    std::vector<ElementWriter> writers_; ///< still to be tried
};

} // namespace

void startProbe(Client& device, SimulatorClient& simulator, SimulationRequest request,
                const LaunchChoice& choice, Observer<ProbeOutcome> observer,
                std::chrono::milliseconds limit)
{
    request.run.sendsSnapshots = false;
    if (!request.device)
        request.run.device = simulatorId;
    std::make_shared<ProbeRun>(device, simulator, std::move(request), std::move(observer), limit)
        ->start(choice);
}

void stopProbe(Client& device, SimulatorClient& simulator)
{
    if (device.isBusy())
        device.stop();
    simulator.stop();
}

std::string describeLaunch(const LaunchId& launch, const Notebook& notebook)
{
    return stepTitle(*findStep(notebook, launch.step)) +
           (launch.step.size() > 1 ? fmt::format(", pass {}", launch.pass) : "");
}

void startAssembly(Client& client, RunRequest run, const std::optional<DeviceInfo>& device,
                   const std::string& target, std::function<void(const SimulationReport&)> onEnd,
                   std::chrono::milliseconds limit)
{
    run.depth = RunRequest::Depth::Build;
    if (target != "device") {
        const auto end = [onEnd = std::move(onEnd), limit](const Ending& ending) {
            const std::optional<Problem> failure =
                failureOf(ending, {Progress::Stage::Building, "Compiling"}, limit);
            onEnd(failure ? SimulationReport{.errors = {*failure}}
                          : *unbox<SimulationReport>(ending.answer));
        };
        client.send(
            box(SimulationRequest{.run = std::move(run), .device = device, .assembly = target}),
            {.onEnd = end}, limit);
        return;
    }
    if (device && givesPtx(*device))
        run.notebook.program.options += " -nv-line-info";
    const auto end = [onEnd = std::move(onEnd)](const RunOutcome& outcome) {
        onEnd({.errors = outcome.report.errors,
               .assembly = outcome.report.build.value_or(BuildResult()).assembly});
    };
    startRun(client, std::move(run), {.onEnd = end}, limit);
}

} // namespace kernelpad
