#include <kernelpad/lessons/exam.h>
#include <kernelpad/lessons/grader.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/run.h>

#include <QRandomGenerator>
#include <fmt/core.h>

namespace kernelpad {
namespace {

Fault unreadable(const Error& error)
{
    return {error.kind(), "It can't be graded", error.what()};
}

} // namespace

struct Grader::Sitting {
    Lesson lesson;
    GradeOptions options;
    GradeObserver observer;
    RunRequest request; ///< less the notebook
    ProgramDef program;
    Grade grade;
    bool canCheck = true;
    bool hasOwnSettings = false;
    std::size_t index = 0; ///< of the case under way, among the small cases and then the others
    /// What Check had against the answer other than a finding. The device words most faults better,
    /// and counts mean nothing until the results are right, so this waits until the device is done.
    std::optional<Fault> deferred;
};

/// What came of one program in one case.
struct Grader::Outcome {
    std::optional<Problem> error;
    std::optional<Fault> fault;
    std::optional<Fault> deferred;
    std::vector<std::string> gaps;
    bool isPlaced = false; ///< a compiler has named a line of the source

    /// Whether a broken compiler, a full disk or a stalled device could have caused the error.
    bool isDoubtful() const
    {
        return error && error->kind != ErrorKind::Check && error->kind != ErrorKind::Overrun &&
               error->kind != ErrorKind::Argument && !isPlaced;
    }
};

Grader::Grader(Client& device) : device_(device), simulator_(device.scratch(), device.drivers()) {}

Grader::~Grader()
{
    stop();
}

void Grader::stop()
{
    if (!std::exchange(current_, nullptr))
        return;
    if (simulator_.isBusy())
        simulator_.stop();
    else
        device_.stop();
}

void Grader::start(const Lesson& lesson, const Submission& submission, const GradeOptions& options,
                   GradeObserver observer)
{
    stop();
    const std::uint32_t seed =
        options.seed != 0 ? options.seed : QRandomGenerator::system()->bounded(1U, 1'000'000'000U);
    const auto sitting =
        std::make_shared<Sitting>(Sitting{.lesson = lesson,
                                          .options = options,
                                          .observer = std::move(observer),
                                          .request = {.device = options.device,
                                                      .folder = submission.folder,
                                                      .overlays = submission.overlays},
                                          .grade = {.lesson = lesson.id, .seed = seed}});
    try {
        sitting->program = programOf(lesson, submission);
    } catch (const Error& error) {
        return finish(sitting, unreadable(error));
    }
    const ProgramDef& given = sitting->program;
    sitting->hasOwnSettings =
        (!submission.options.empty() && submission.options != given.options) ||
        (!submission.defines.empty() && submission.defines != given.defines);
    if (const std::string missing = missingForSimulation(); !missing.empty()) {
        sitting->canCheck = false;
        sitting->grade.unchecked.push_back(fmt::format(
            "Races, stray reads{} were not checked. {}",
            lesson.limits.empty() ? " and barriers" : ", barriers and the use of memory", missing));
    }
    current_ = sitting;
    proceed(sitting);
}

void Grader::startFile(const Course& course, const std::string& lesson,
                       const std::filesystem::path& file, const GradeOptions& options,
                       GradeObserver observer)
{
    stop();
    Submission submission;
    const Lesson* answered = nullptr;
    try {
        submission = readSubmission(file);
        if (lesson.empty() && submission.lesson.empty())
            throw usageError("'{}' doesn't say which lesson it answers. Name the lesson, or "
                             "begin with the lesson's own notebook.",
                             file.filename().string());
        answered = &course.lesson(lesson.empty() ? submission.lesson : lesson);
    } catch (const Error& error) {
        return observer.onEnd({.lesson = lesson, .fault = unreadable(error)});
    }
    if (std::exchange(hasRunAFile_, true))
        device_.stop();
    start(*answered, submission, options, std::move(observer));
}

void Grader::proceed(const std::shared_ptr<Sitting>& sitting)
{
    const Lesson& lesson = sitting->lesson;
    if (sitting->index == lesson.smallCases.size() + lesson.cases.size())
        return finish(sitting, sitting->deferred);
    put(sitting, sitting->program, [this, sitting](const Outcome& outcome) {
        outcome.isDoubtful() ? findCulprit(sitting, outcome) : take(sitting, outcome);
    });
}

void Grader::take(const std::shared_ptr<Sitting>& sitting, const Outcome& outcome)
{
    if (!outcome.gaps.empty())
        sitting->grade.unchecked = outcome.gaps;
    if (!sitting->deferred)
        sitting->deferred = outcome.deferred;
    // An endless kernel would take the device's whole time limit, to be told the same.
    const bool isEndless = sitting->deferred && sitting->deferred->kind == ErrorKind::Timeout;
    if (outcome.fault || isEndless)
        return finish(sitting, outcome.fault ? outcome.fault : sitting->deferred);
    ++sitting->index;
    proceed(sitting);
}

void Grader::findCulprit(const std::shared_ptr<Sitting>& sitting, const Outcome& outcome)
{
    // The remark keeps a driver's cache from standing in for its compiler.
    ProgramDef solution = sitting->lesson.notebook.program;
    solution.source = fmt::format("{}\n// {}\n", sitting->lesson.solution,
                                  QRandomGenerator::system()->generate64());
    put(sitting, solution, [this, sitting, outcome](const Outcome& control) {
        if (control.isDoubtful()) {
            sitting->grade.graded = false;
            return finish(sitting,
                          Fault{ErrorKind::Device, "It could not be graded",
                                "The lesson's own solution can't be run here either, so this says "
                                "nothing about the answer. " +
                                    control.error->message});
        }
        // A stall or a lack of memory may have passed. A crash that did would still be a fault.
        const ErrorKind kind = outcome.error->kind;
        if (kind != ErrorKind::Timeout && kind != ErrorKind::Device)
            return take(sitting, outcome);
        put(sitting, sitting->program,
            [this, sitting](const Outcome& again) { take(sitting, again); });
    });
}

void Grader::put(const std::shared_ptr<Sitting>& sitting, const ProgramDef& program,
                 std::function<void(const Outcome&)> then)
{
    const Lesson& lesson = sitting->lesson;
    const std::size_t index = sitting->index;
    const std::size_t small = lesson.smallCases.size();
    const Case& values = index < small ? lesson.smallCases[index] : lesson.cases[index - small];
    const bool simulated = index < small && sitting->canCheck;
    const Exam exam(lesson, program, values, std::uint64_t{sitting->grade.seed} << 32 | index);
    RunRequest request = sitting->request;
    request.notebook = exam.notebook();
    sitting->observer.onProgress(
        {.text = (simulated ? "Checking with " : "Running with ") + describeCase(values),
         .fraction =
             static_cast<double>(index) / static_cast<double>(small + lesson.cases.size())});

    const auto deliver = [this, sitting, exam, then = std::move(then)](
                             Outcome outcome, const std::vector<Problem>& errors,
                             const std::vector<Diagnostic>& diagnostics) {
        if (const Problem* error = exam.firstError(errors))
            outcome.error = *error;
        outcome.isPlaced = outcome.error && outcome.error->kind == ErrorKind::Build &&
                           std::ranges::any_of(diagnostics, &Diagnostic::line);
        if (sitting == current_)
            then(outcome);
    };
    const auto onCheck = [exam, deliver](const SimulationReport& report) {
        deliver({{}, exam.judgeFindings(report), exam.judgeSimulation(report), report.gaps},
                report.errors, report.diagnostics);
    };
    const auto onRun = [exam, deliver](const RunOutcome& outcome) {
        const RunReport& report = outcome.report;
        deliver({{}, exam.judgeRun(report)}, report.errors,
                report.build ? report.build->diagnostics : std::vector<Diagnostic>());
    };
    if (simulated)
        simulator_.start({.run = std::move(request), .evaluateChecks = true}, {.onEnd = onCheck},
                         sitting->options.limit);
    else
        startRun(device_, std::move(request), {.onEnd = onRun}, sitting->options.limit);
}

void Grader::finish(const std::shared_ptr<Sitting>& sitting, std::optional<Fault> fault)
{
    current_.reset();
    const Lesson& lesson = sitting->lesson;
    Grade& grade = sitting->grade;
    if (fault && fault->title == Exam::lessonAtFault)
        grade.graded = false;
    if (fault && grade.graded && sitting->program == lesson.notebook.program)
        fault->advice = "This is still the starter. Do the task, or take a hint to get going.";
    if (fault && grade.graded && sitting->hasOwnSettings)
        fault->advice += fmt::format("{}Only the source is graded: it is built with the lesson's "
                                     "options and defines, not with this notebook's.",
                                     fault->advice.empty() ? "" : "\n");
    grade.fault = std::move(fault);
    if (grade.passed()) {
        grade.held.push_back(
            fmt::format("Right results in all {}.",
                        formatCount(lesson.cases.size() + lesson.smallCases.size(), "case")));
        if (sitting->canCheck)
            grade.held.emplace_back("Check found no fault.");
        if (sitting->canCheck && !lesson.limits.empty())
            grade.held.emplace_back("The use of memory is within the lesson's limits.");
    }
    sitting->observer.onEnd(grade);
}

std::string Specimen::objectionTo(const Grade& grade) const
{
    const std::string told = grade.fault ? describeFault(*grade.fault) : "";
    if (kind == Kind::Solution)
        return grade.passed() ? "" : "It should pass, but is told: " + told;
    if (grade.passed())
        return "It should fail, but passes.";
    const ErrorKind cause = grade.fault->kind;
    if (kind == Kind::Starter && (cause == ErrorKind::Build || cause == ErrorKind::Argument ||
                                  cause == ErrorKind::Input || cause == ErrorKind::Launch))
        return "It should build and run, but is told: " + told;
    if (told.find(says) == std::string::npos)
        return fmt::format("It should be told \"{}\", but is told: {}", says, told);
    return {};
}

std::vector<Specimen> specimensOf(const Lesson& lesson)
{
    std::vector<Specimen> all{
        {Specimen::Kind::Starter, "the starter", lesson.notebook.program.source},
        {Specimen::Kind::Solution, "the solution", lesson.solution}};
    for (const Mistake& mistake : lesson.mistakes)
        all.push_back({Specimen::Kind::Mistake, mistake.name, mistake.source, mistake.says});
    return all;
}

} // namespace kernelpad
