#include <kernelpad/engine/python/python_calls.h>
#include <kernelpad/engine/simulation/simulation.h>
#include <kernelpad/engine/step_runner.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/binding/bind_step.h>

#include <QScopedValueRollback>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// While a frame's launches queue up, one pass in so many waits for them.
constexpr std::size_t passesBetweenWaits = 64;

} // namespace

StepRunner::StepRunner(Job& job, const Plan& plan, DeviceArrays& arrays, Hooks hooks)
    : job_(job), program_(plan.program), arrays_(arrays), hooks_(std::move(hooks))
{
}

void StepRunner::run()
{
    job_.report.loops.clear();
    for (StepResult& step : job_.report.steps) {
        step.launches = 0;
        step.seconds = step.bytes = step.flops = step.items = 0;
    }
    runSome(0, SIZE_MAX);
}

void StepRunner::runSome(std::size_t first, std::size_t end)
{
    const QScopedValueRollback amidSteps(job_.isAmidSteps, true);
    runSteps({}, makeScope(), first, end);
}

void StepRunner::continueLoop(const StepPath& path, LoopState& state, std::size_t end)
{
    const QScopedValueRollback amidSteps(job_.isAmidSteps, true);
    atPlace(stepPlace(path), [&] { runPasses(path, makeScope(), state, end); });
}

void StepRunner::runAlone(const StepPath& path, const std::map<std::string, std::size_t>& counters)
{
    StepScope scope = makeScope();
    for (const auto& [name, value] : counters)
        scope.define(name, value);
    atPlace(stepPlace(path), [&] { runKernel(path, scope); });
}

StepScope StepRunner::makeScope()
{
    return StepScope(job_.workspace,
                     [this](const ArrayDef& array) { return arrays_.contents(array); });
}

void StepRunner::runSteps(StepPath path, const StepScope& scope, std::size_t first, std::size_t end)
{
    const std::vector<Step>& steps = stepsIn(job_.notebook(), path);
    for (path.push_back(first); path.back() < std::min(end, steps.size()); ++path.back()) {
        const Step& step = steps[path.back()];
        atPlace(stepPlace(path), [&] {
            if (const auto* loop = step.as<LoopStep>())
                runLoop(*loop, path, scope);
            else if (step.as<OperationStep>())
                runOperation(path, scope);
            else if (step.as<PythonStep>())
                runPython(path, scope);
            else
                runKernel(path, scope);
        });
    }
}

void StepRunner::runLoop(const LoopStep& loop, const StepPath& path, const StepScope& scope)
{
    LoopState state;
    runPasses(path, scope, state, SIZE_MAX);
    std::vector<LoopResult>& loops = job_.report.loops;
    if (LoopResult* result = findBy(loops, path, &LoopResult::path))
        result->passes += state.pass;
    else
        loops.push_back({path, state.pass});
    if (!state.isOver && state.pass > 0 && !loop.condition.empty())
        addProblem(job_.report.warnings,
                   {ErrorKind::Launch,
                    fmt::format("The loop stopped at its limit of {} while its condition still "
                                "held. Raise 'repeat' to let it finish.",
                                formatCount(state.limit)),
                    stepPlace(path, "repeat")});
}

void StepRunner::runPasses(const StepPath& path, StepScope scope, LoopState& state, std::size_t end)
{
    const LoopStep& loop = *findStepAs<LoopStep>(job_.notebook(), path);
    state.limit = atPlace(stepPlace(path, "repeat"),
                          [&] { return scope.size(loop.repeat, "The number of passes"); });
    for (std::size_t& pass = state.pass; pass < end && !state.hasEnded(); ++pass) {
        if (path.size() == 1)
            fraction_ = static_cast<double>(pass) / static_cast<double>(state.limit);
        if (!loop.index.empty()) {
            counters_[loop.index] = pass;
            scope.define(loop.index, pass);
        }
        // A frame shows no times, so the host needn't wait for each launch. It waits now and then,
        // and in the last pass. That keeps the queue short, and reports a crash in the right loop.
        const bool isLast = pass + 1 == std::min(end, state.limit);
        queuesLaunches_ = job_.request.frame && loop.condition.empty() && !isLast &&
                          pass % passesBetweenWaits != 0;
        runPass(path, scope, pass);
        for (std::size_t i = 0; i < loop.swap.size(); i += 2)
            arrays_.swap(loop.swap[i], loop.swap[i + 1]);
        if (!loop.condition.empty())
            state.isOver = atPlace(stepPlace(path, "while"),
                                   [&] { return !expr::isTrue(scope.evaluate(loop.condition)); });
        if (hooks_.afterPass && !hooks_.afterPass(path, pass + 1))
            state.isOver = true;
    }
    queuesLaunches_ = false;
    counters_.erase(loop.index);
    if (path.size() == 1) {
        fraction_ = -1;
        arrays_.checkGuards("A kernel of this loop", {});
    }
}

void StepRunner::runPass(const StepPath& path, const StepScope& scope, std::size_t pass)
{
    try {
        runSteps(path, scope);
    } catch (const ProblemError& error) {
        Problem problem = error.problem();
        if (pass > 0)
            problem.message += fmt::format(" This was on pass {} of the loop.", pass + 1);
        throw ProblemError(problem);
    }
}

void StepRunner::runKernel(const StepPath& path, const StepScope& scope)
{
    std::vector<Problem> errors;
    std::optional<Launch> launch = bindStep(path, program_->signatures(), scope, errors);
    if (!launch)
        throw ProblemError(errors.at(0));
    if (elementCount(launch->global) == 0)
        return;
    for (Binding& binding : launch->args)
        if (auto* buffer = std::get_if<BufferBinding>(&binding))
            arrays_.fitToMemory(*buffer);
    announce(path);
    if (hooks_.beforeKernel && !hooks_.beforeKernel(path, *launch))
        return;
    StepResult& result = record(path, launchAndWait(*launch), launch->bytes, launch->flops);
    result.items += static_cast<double>(elementCount(launch->global));
    // Reading the guards costs more than a small kernel, so later passes leave it to the loop.
    if (result.launches == 1) {
        result.global = launch->global;
        result.local = launch->local;
        arrays_.checkGuards("The kernel", launch->global);
    }
}

void StepRunner::runOperation(const StepPath& path, const StepScope& scope)
{
    std::vector<Problem> errors;
    const std::optional<OperationLaunch> launch = bindOperation(path, scope, errors);
    if (!launch)
        throw ProblemError(errors.at(0));
    announce(path);
    if (hooks_.beforeOperation && !hooks_.beforeOperation(path))
        return;
    const CommandTime time = operations_.launchAndWait(*launch);
    const bool isStated = !findStep(job_.notebook(), path)->bytes.empty();
    record(path, time, launch->bytes + (isStated ? 0 : operations_.bytesFoundByRunning(*launch)),
           launch->flops);
}

void StepRunner::runPython(const StepPath& path, const StepScope& scope)
{
    announce(path);
    if (hooks_.beforePython && !hooks_.beforePython(path))
        return;
    const PythonStep& step = *findStepAs<PythonStep>(job_.notebook(), path);
    const Clock::time_point began = Clock::now();
    const std::vector<Array> values = callPythonStep(
        job_, step, scope, findBy(job_.report.steps, path, &StepResult::path)->launches);
    const double seconds = secondsSince(began);
    for (std::size_t i = 0; i < values.size(); ++i)
        arrays_.assign(step.writes[i], values[i]);
    record(path, {.device = seconds, .host = seconds}, 0, 0);
}

StepResult& StepRunner::record(const StepPath& path, const CommandTime& time, double bytes,
                               double flops)
{
    StepResult& result = *findBy(job_.report.steps, path, &StepResult::path);
    ++result.launches;
    result.seconds += time.device;
    result.bytes += bytes;
    result.flops += flops;
    if (hooks_.afterLaunch)
        hooks_.afterLaunch(path, time);
    return result;
}

void StepRunner::announce(const StepPath& path)
{
    if (!job_.quiet)
        announcer_.announce(job_, path, "Running", fraction_);
}

CommandTime StepRunner::launchAndWait(const Launch& launch)
{
    const Clock::time_point began = Clock::now();
    const Queue& queue = job_.device.queue();
    Kernel& kernel =
        kernels_.try_emplace(launch.kernel->name, *program_, launch.kernel->name).first->second;
    std::vector<std::pair<BufferBinding, Buffer>> writtenParts;
    for (std::size_t i = 0; i < launch.args.size(); ++i) {
        const Binding& binding = launch.args[i];
        if (const auto* value = std::get_if<ValueBinding>(&binding))
            kernel.setArgBytes(i, value->bytes);
        else if (const auto* local = std::get_if<LocalBinding>(&binding))
            kernel.setArg(i, LocalMemory{local->bytes});
        else if (const auto* buffer = std::get_if<BufferBinding>(&binding))
            kernel.setArg(i,
                          launch.kernel->args[i].writable
                              ? writtenParts.emplace_back(*buffer, arrays_.partOf(*buffer)).second
                              : arrays_.partOf(*buffer));
        else if (std::holds_alternative<NullBinding>(binding))
            kernel.setArg(i, Buffer(queue.context(), 0));
        else if (const auto* image = std::get_if<ImageBinding>(&binding))
            kernel.setArg(i, arrays_.asImage(*image));
        else
            kernel.setArg(i, Sampler(queue.context(), std::get<SamplerOptions>(binding)));
    }
    // This comes after all arguments are set, because a kernel may write an array as a buffer and
    // read it as an image, or the other way round.
    for (std::size_t i = 0; i < launch.args.size(); ++i)
        if (arrayOf(launch.args[i]) && launch.kernel->args[i].writable)
            arrays_.willBeWritten(launch.args[i], launch.kernel->args[i].type);
    job_.report.setup.arguments += secondsSince(began);
    bool launched = false;
    try {
        const auto start = [&] {
            Event event = kernel.launch(
                queue, {.global = launch.global, .local = launch.local, .offset = launch.offset});
            launched = true;
            return event;
        };
        CommandTime time{};
        if (queuesLaunches_)
            start();
        else
            time = queue.time(start);
        for (const auto& [part, buffer] : writtenParts)
            arrays_.takeBack(part, buffer);
        if (!queuesLaunches_)
            queue.finish();
        return time;
    } catch (const Error& error) {
        if (const std::string why =
                isSimulator(job_.device.info()) ? simulatorControl().lastFailure() : "";
            !why.empty())
            throw launched
                ? Error(ErrorKind::Crash, "The kernel crashed. " + why)
                : Error(ErrorKind::Device, "The simulator can't run this kernel. " + why);
        if (!launched)
            throw;
        throw Error(ErrorKind::Crash,
                    fmt::format("The kernel crashed on the device. The usual cause is an index "
                                "far outside an array. {}",
                                error.what()),
                    error.clCode());
    }
}

} // namespace kernelpad
