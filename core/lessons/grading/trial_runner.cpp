#include <kernelpad/capture/launch_notebook.h>
#include <kernelpad/lessons/grading/host_calls.h>
#include <kernelpad/lessons/grading/trial_runner.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/simulation.h>

namespace kernelpad {
namespace {

/// Check's budget for a case that isn't small. A case that needs more runs without Check.
constexpr std::uint64_t largeCaseBudget = 150'000'000;

/// The error, if the computer may have caused it and not the answer.
std::optional<Problem> keepIfAmbiguous(const Problem* error,
                                       const std::vector<Diagnostic>& diagnostics)
{
    using enum ErrorKind;
    const bool isPlaced =
        error && (error->raisedAt ||
                  (error->kind == Build && std::ranges::any_of(diagnostics, &Diagnostic::line)));
    // A missing PyOpenCL raises an exception on the student's line, but is the computer's fault.
    const bool isImport = error && error->kind == Python &&
                          error->message.find("No module named") != std::string::npos;
    if (!error || error->kind == Check || error->kind == Overrun || error->kind == Argument ||
        (isPlaced && !isImport))
        return std::nullopt;
    return *error;
}

} // namespace

std::shared_ptr<Candidate> candidateOf(const Lesson& lesson, const Submission& submission)
{
    return std::make_shared<Candidate>(
        Candidate{answerOf(lesson, submission),
                  {.folder = submission.folder, .overlays = submission.overlays}});
}

struct TrialRunner::Job {
    const Lesson& lesson;
    std::shared_ptr<Candidate> candidate;
    Trial trial;
    Then then;
    Exam exam{lesson, candidate->notebook, trial};
    TrialOutcome outcome;
    std::vector<CapturedLaunch> launches; ///< of a host program, that Check is to follow

    RunRequest request(const std::string& device) const
    {
        RunRequest run = candidate->request;
        run.device = device;
        run.notebook = exam.notebook();
        return run;
    }

    void end()
    {
        if (!outcome.fault && outcome.isWhole && trial.hasLimits)
            outcome.waste = judgeLimits(lesson, exam.notebook(), outcome.tallies);
        if (outcome.waste)
            outcome.waste->values = trial.values;
        then(outcome);
    }
};

TrialRunner::TrialRunner(Client& device)
    : device_(device), simulator_(device.scratch()), python_(device.scratch(), device.drivers())
{
}

TrialRunner::~TrialRunner() = default;

void TrialRunner::begin(std::string device, std::chrono::milliseconds limit)
{
    selector_ = std::move(device);
    limit_ = limit;
    python_.stop();
    calls_.reset();
}

void TrialRunner::stop()
{
    for (Client* client : {&simulator_, &python_})
        if (client->isBusy())
            client->stop();
    if (std::exchange(usesDevice_, false))
        device_.stop();
}

void TrialRunner::start(const Lesson& lesson, const std::shared_ptr<Candidate>& candidate,
                        const Trial& trial, Then then)
{
    const auto job = std::make_shared<Job>(Job{lesson, candidate, trial, std::move(then)});
    if (lesson.isHost)
        runHostProgram(job);
    else if (trial.way == Trial::Way::Checked)
        check(job);
    else
        run(job);
}

bool TrialRunner::acceptKernels(const Shared& job, const std::vector<KernelSignature>& kernels)
{
    Candidate& candidate = *job->candidate;
    if (!candidate.renames && !kernels.empty()) {
        candidate.renames = bindByPosition(candidate.notebook, job->lesson, kernels);
        if (!candidate.renames->empty()) {
            start(job->lesson, job->candidate, job->trial, job->then);
            return false;
        }
    }
    job->outcome.fault = job->exam.judgeArguments(kernels);
    if (job->outcome.fault)
        job->end();
    return !job->outcome.fault;
}

/// Unlike a SimulatorClient, it never has a real driver build what the simulator refuses.
void TrialRunner::simulate(SimulationRequest request,
                           std::function<void(const SimulationReport&)> then)
{
    request.device = simulatedDevice();
    const auto onEnd = [then = std::move(then), limit = limit_](const Ending& ending) {
        if (const std::optional<Problem> failure = failureOf(ending, {.text = "Check"}, limit))
            then({.errors = {*failure}});
        else
            then(*unbox<SimulationReport>(ending.answer));
    };
    // The final report refers to the same array files as the last update. Those are removed with
    // their last user, so the update is kept alive.
    const auto onNotice = [kept = std::make_shared<Notice>()](const Notice& notice) {
        if (unbox<SimulationUpdate>(notice))
            *kept = notice;
    };
    simulator_.send(box(std::move(request)), {onNotice, onEnd}, limit_);
}

void TrialRunner::check(const Shared& job)
{
    const Trial& trial = job->trial;
    SimulationRequest request{.run = job->request(simulatorId),
                              .evaluateChecks = true,
                              .profiles = trial.isMeasured && !job->lesson.goals.empty()};
    if (!trial.isSmall && !trial.isMeasured)
        request.budget = largeCaseBudget;
    simulate(std::move(request), [this, job](const SimulationReport& report) {
        if (!acceptKernels(job, report.kernels))
            return;
        TrialOutcome& outcome = job->outcome;
        outcome.fault = job->exam.judgeFindings(report.findings);
        if (!outcome.fault) {
            outcome.fault = job->exam.judgeSimulation(report);
            outcome.ambiguousError =
                keepIfAmbiguous(job->exam.firstError(report.errors), report.diagnostics);
        }
        outcome.isWhole = report.gaps.empty();
        outcome.tallies = talliesOf(job->lesson, job->exam.notebook(), report,
                                    job->candidate->renames.value_or(Renames()));
        job->end();
    });
}

void TrialRunner::run(const Shared& job)
{
    const bool onDevice = job->trial.way == Trial::Way::OnDevice;
    usesDevice_ = usesDevice_ || onDevice;
    const auto onEnd = [this, job, onDevice](const RunOutcome& ran) {
        usesDevice_ = usesDevice_ && !onDevice;
        const BuildResult build = ran.report.build.value_or(BuildResult());
        if (!acceptKernels(job, build.kernels))
            return;
        job->outcome.fault = job->exam.judgeRun(ran.report);
        job->outcome.ambiguousError =
            keepIfAmbiguous(job->exam.firstError(ran.report.errors), build.diagnostics);
        job->then(job->outcome);
    };
    startRun(onDevice ? device_ : simulator_, job->request(onDevice ? selector_ : simulatorId),
             {.onEnd = onEnd}, limit_);
}

void TrialRunner::runHostProgram(const Shared& job)
{
    const bool simulates = job->trial.way != Trial::Way::OnDevice;
    RunRequest request = job->request(simulates ? simulatorId : selector_);
    try {
        if (!calls_)
            calls_ = std::make_unique<HostCalls>(simulates);
        calls_->watch(request);
    } catch (const Error& error) {
        return job->then({.fault = Fault{error.kind(), "Could not be run", error.what()},
                          .ambiguousError = Problem{error.kind(), error.what()}});
    }
    const auto onEnd = [this, job, simulates](const RunOutcome& ran) {
        TrialOutcome& outcome = job->outcome;
        outcome.fault = job->exam.judgeRun(ran.report);
        outcome.ambiguousError = keepIfAmbiguous(job->exam.firstError(ran.report.errors), {});
        const HostCalls::Activity activity = calls_->takeActivity();
        outcome.tallies.calls = activity.calls;
        outcome.tallies.effort.traffic[hostLink] =
            static_cast<double>(activity.transferredBytes()) / hardware::segmentBytes;
        if (!outcome.fault) {
            outcome.fault = judgeOrigin(job->lesson, ran.report, activity);
            if (!outcome.fault)
                outcome.fault = judgeKernelTime(job->lesson, ran.report, activity);
            if (outcome.fault)
                outcome.fault->values = job->trial.values;
        }
        if (simulates && job->trial.way == Trial::Way::Checked && job->trial.inputs)
            for (const CapturedLaunch& launch : activity.launches)
                if (std::ranges::none_of(job->launches, [&](const CapturedLaunch& other) {
                        return other.kernel.id == launch.kernel.id;
                    }))
                    job->launches.push_back(launch);
        checkLaunches(job, 0);
    };
    startRun(python_, std::move(request), {.onEnd = onEnd}, limit_);
}

void TrialRunner::checkLaunches(const Shared& job, std::size_t index)
{
    if (index == job->launches.size() || job->outcome.ambiguousError)
        return job->end();
    const CapturedLaunch& launch = job->launches[index];
    const auto next = [this, job, index] { checkLaunches(job, index + 1); };
    const auto onChecked = [job, next](const SimulationReport& report) {
        if (std::optional<Fault> fault = job->exam.judgeFindings(report.findings)) {
            // The line number is one within the kernel's string, and so not one of the Python file.
            fault->place = {};
            fault->example = nullptr;
            job->outcome.fault = fault;
        }
        for (const SimulatedStep& step : report.steps) {
            double& span = job->outcome.tallies.effort.spans["the kernel"];
            span = std::max(span, static_cast<double>(step.counts.span));
        }
        next();
    };
    // A launch that no notebook can hold is passed over.
    try {
        const auto made = std::make_shared<LaunchNotebook>(launch, launch.folder, "the program");
        const auto request = [made, folder = launch.folder] {
            return SimulationRequest{
                .run = {.device = simulatorId, .notebook = made->notebook(), .folder = folder}};
        };
        simulate(request(), [=, this, name = launch.kernel.name](const SimulationReport& built) {
            const KernelSignature* kernel = findNamed(built.kernels, name);
            if (!kernel)
                return next();
            try {
                made->addLaunch(*kernel, "");
            } catch (const std::runtime_error&) {
                return next();
            }
            simulate(request(), onChecked);
        });
    } catch (const std::runtime_error&) {
        next();
    }
}

} // namespace kernelpad
