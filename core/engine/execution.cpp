#include <kernelpad/compute/kernel.h>
#include <kernelpad/engine/checks.h>
#include <kernelpad/engine/device_arrays.h>
#include <kernelpad/engine/execution.h>
#include <kernelpad/model/units.h>
#include <kernelpad/notebook/bind_step.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

using Clock = std::chrono::steady_clock;
using Stage = Progress::Stage;

constexpr std::chrono::milliseconds refreshInterval(100);

Place stepPlace(const StepPath& path, std::string field = {})
{
    return {Place::Section::Steps, path, std::move(field)};
}

Sampler makeSampler(const Context& context, const SamplerBinding& binding)
{
    using From = SamplerBinding::Address;
    using To = SamplerOptions::Address;
    using Filter = SamplerOptions::Filter;
    const std::map<From, To> modes{{From::None, To::None},
                                   {From::ClampToEdge, To::ClampToEdge},
                                   {From::Clamp, To::Clamp},
                                   {From::Repeat, To::Repeat},
                                   {From::MirroredRepeat, To::MirroredRepeat}};
    return Sampler(context, {binding.linear ? Filter::Linear : Filter::Nearest,
                             modes.at(binding.address), binding.normalized});
}

class Execution {
public:
    Execution(Job& job, const Plan& plan)
        : job_(job), program_(*plan.program), arrays_(job, plan.onDevice)
    {
    }

    void run()
    {
        const StepScope scope(job_.workspace,
                              [this](const ArrayDef& array) { return arrays_.contents(array); });
        const bool finished = attempt(job_.report.errors, {}, [&] { runSteps({}, scope); });
        // After an overrun the arrays are still worth a look; after anything else they are not.
        if (!finished && job_.report.errors.back().kind != ErrorKind::Overrun)
            return;
        job_.channel.send(Progress{Stage::Transferring, "Reading back"});
        arrays_.readBack(finished);
        job_.report.ran = true;
        job_.checkpoint();
        if (finished)
            runChecks(job_, StepScope(job_.workspace, [this](const ArrayDef& array) {
                          return findNamed(job_.report.arrays, array.name)->after->array;
                      }));
    }

private:
    void runSteps(StepPath path, const StepScope& scope)
    {
        const std::vector<Step>& steps =
            path.empty() ? job_.notebook().steps : findStep(job_.notebook(), path)->steps;
        for (path.push_back(0); path.back() < steps.size(); ++path.back()) {
            const Step& step = steps[path.back()];
            atPlace(stepPlace(path), [&] {
                if (step.isLoop())
                    runLoop(step, path, scope);
                else
                    runKernel(step, path, scope);
            });
        }
    }

    void runLoop(const Step& loop, const StepPath& path, StepScope scope)
    {
        const std::size_t limit = atPlace(stepPlace(path, "repeat"), [&] {
            return scope.size(*loop.repeat, "The number of passes");
        });
        std::size_t pass = 0;
        bool goesOn = true;
        for (; pass < limit && goesOn; ++pass) {
            if (path.size() == 1)
                fraction_ = static_cast<double>(pass) / static_cast<double>(limit);
            if (!loop.index.empty())
                scope.define(loop.index, pass);
            runPass(path, scope, pass);
            for (std::size_t i = 0; i < loop.swap.size(); i += 2)
                arrays_.swap(loop.swap[i], loop.swap[i + 1]);
            if (!loop.condition.empty())
                goesOn = atPlace(stepPlace(path, "while"),
                                 [&] { return expr::isTrue(scope.evaluate(loop.condition)); });
            sendSnapshotIfDue();
        }

        std::vector<LoopResult>& loops = job_.report.loops;
        auto result = std::ranges::find(loops, path, &LoopResult::path);
        (result == loops.end() ? loops.emplace_back(LoopResult{path}) : *result).passes += pass;
        if (goesOn && pass > 0 && !loop.condition.empty())
            addProblem(job_.report.warnings,
                       {ErrorKind::Launch,
                        fmt::format("The loop stopped at its limit of {} while its condition still "
                                    "held. Raise 'repeat' to let it finish.",
                                    formatCount(limit)),
                        stepPlace(path, "repeat")});
        if (path.size() == 1) {
            fraction_ = -1;
            arrays_.checkGuards("A kernel of this loop", {});
        }
    }

    void runPass(const StepPath& path, const StepScope& scope, std::size_t pass)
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

    void runKernel(const Step& step, const StepPath& path, const StepScope& scope)
    {
        std::vector<Problem> errors;
        const std::optional<Launch> launch = bindStep(path, program_.signatures(), scope, errors);
        if (!launch)
            throw ProblemError(errors.at(0));
        if (elementCount(launch->global) == 0)
            return;

        announce(step, path);
        const double seconds = launchAndWait(*launch);
        StepResult& result = *std::ranges::find(job_.report.steps, path, &StepResult::path);
        result.seconds += seconds;
        result.bytes += launch->bytes;
        result.flops += launch->flops;
        // Reading the guards costs more than a small kernel, so later passes leave it to the loop.
        if (result.launches++ == 0) {
            result.global = launch->global;
            result.local = launch->local;
            arrays_.checkGuards("The kernel", launch->global);
        }
    }

    /// The client must know which step is running, in case it never hears from the worker again.
    void announce(const Step& step, const StepPath& path)
    {
        if (path == announced_ && Clock::now() < nextProgress_)
            return;
        announced_ = path;
        nextProgress_ = Clock::now() + refreshInterval;
        job_.channel.send(
            Progress{Stage::Launching, "Running " + stepTitle(step), stepPlace(path), fraction_});
    }

    double launchAndWait(const Launch& launch)
    {
        const Queue& queue = job_.device.queue();
        Kernel& kernel =
            kernels_.try_emplace(launch.kernel->name, program_, launch.kernel->name).first->second;
        for (std::size_t i = 0; i < launch.args.size(); ++i) {
            const Binding& binding = launch.args[i];
            if (const auto* value = std::get_if<ValueBinding>(&binding))
                kernel.setArgBytes(i, value->bytes);
            else if (const auto* local = std::get_if<LocalBinding>(&binding))
                kernel.setArg(i, LocalMemory{local->bytes});
            else if (const auto* buffer = std::get_if<BufferBinding>(&binding))
                kernel.setArg(i, arrays_.asBuffer(buffer->array));
            else if (const auto* image = std::get_if<ImageBinding>(&binding))
                kernel.setArg(i, arrays_.asImage(*image));
            else
                kernel.setArg(i, makeSampler(queue.context(), std::get<SamplerBinding>(binding)));
        }
        // Only now, as a kernel may also take the same array in its other form, to read.
        for (std::size_t i = 0; i < launch.args.size(); ++i)
            if (arrayOf(launch.args[i]) && launch.kernel->args[i].writable)
                arrays_.willBeWritten(launch.args[i], launch.kernel->args[i].type);
        const auto event = kernel.launch(
            queue, {.global = launch.global, .local = launch.local, .offset = launch.offset});
        try {
            event.wait();
            queue.finish();
        } catch (const Error& error) {
            throw Error(ErrorKind::Crash,
                        fmt::format("The kernel crashed on the device. The usual cause is an index "
                                    "far outside an array. {}",
                                    error.what()),
                        error.clCode());
        }
        return event.seconds();
    }

    /// Spends at most a fifth of a loop's time on showing it.
    void sendSnapshotIfDue()
    {
        if (!job_.request.live || Clock::now() < nextSnapshot_)
            return;
        const Clock::time_point start = Clock::now();
        job_.channel.send(Snapshot{arrays_.snapshot()});
        nextSnapshot_ =
            start + std::max<Clock::duration>(refreshInterval, 5 * (Clock::now() - start));
    }

    Job& job_;
    Program program_;
    DeviceArrays arrays_;
    std::map<std::string, Kernel> kernels_;
    StepPath announced_;
    double fraction_ = -1;
    Clock::time_point nextProgress_;
    Clock::time_point nextSnapshot_ = Clock::now() + refreshInterval;
};

} // namespace

void execute(Job& job, const Plan& plan)
{
    job.checkpoint();
    job.channel.send(Progress{Stage::Transferring, "Uploading"});
    attempt(job.report.errors, {}, [&] { Execution(job, plan).run(); });
}

} // namespace kernelpad
