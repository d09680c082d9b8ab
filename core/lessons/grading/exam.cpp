#include <kernelpad/lessons/grading/exam.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/guessing/kernel_text.h>

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace kernelpad {
namespace {

Fault kernelMisfit(ErrorKind kind, const std::string& message)
{
    return {kind, "The kernel doesn't fit the lesson", message,
            "Grading launches the lesson's own steps. Keep the names of the starter's kernels, and "
            "the types and the order of their arguments."};
}

/// The rest of a run's message advises changes to cells, and grading ignores a student's cells.
std::string firstSentence(const std::string& message)
{
    const std::size_t stop = message.find(". ");
    return stop == std::string::npos ? message : message.substr(0, stop + 1);
}

Fault untestableSymptom(const Problem& error)
{
    return {ErrorKind::Input, lessonAtFault, "A symptom can't be tested. " + error.message};
}

std::string adviceOnInput(const std::string& array)
{
    return fmt::format("`{}` is an input. Read it, but don't write to it.", array);
}

bool mayChange(const Lesson& lesson, const std::string& array)
{
    const Notebook& notebook = lesson.notebook;
    return std::ranges::count(lesson.mayChange, array) > 0 ||
           std::ranges::count(notebook.checks, array, &Check::array) > 0 ||
           isSwapped(notebook, array) || !findNamed(notebook.arrays, array);
}

/// The check that a problem is about, if it is about one.
std::optional<std::size_t> checkOf(const Problem& problem)
{
    const Place& place = problem.place;
    return place.section == Place::Section::Checks && !place.path.empty()
               ? std::optional(place.path[0])
               : std::nullopt;
}

std::vector<std::string> argumentNames(const std::string& source, const std::string& kernel)
{
    const KernelText text(source, kernel);
    std::vector<std::string> names;
    while (!text.argumentAt(names.size()).empty())
        names.push_back(text.argumentAt(names.size()));
    return names;
}

/// The names of a kernel's arguments. The solution's are preferred, as it may have more than the
/// starter.
std::vector<std::string> lessonsArguments(const Lesson& lesson, const std::string& kernel)
{
    std::vector<std::string> names = argumentNames(lesson.solution.source, kernel);
    return names.empty() ? argumentNames(lesson.notebook.program.source, kernel) : names;
}

} // namespace

std::string adviceOn(const Lesson& lesson, std::string_view kind, const std::string& otherwise)
{
    return valueAt(lesson.advice, std::string(kind)).value_or(otherwise);
}

Renames bindByPosition(Notebook& answer, const Lesson& lesson,
                       const std::vector<KernelSignature>& kernels)
{
    Renames renames;
    for (const StepPath& path : stepsOfKind<KernelStep>(answer)) {
        Step& step = *findStep(answer, path);
        const KernelSignature* kernel = findNamed(kernels, kernelOf(step));
        if (!kernel || lesson.ownSteps)
            continue;
        const std::vector<std::string> wanted = lessonsArguments(lesson, kernel->name);
        const std::vector<std::string> given = namesOf(kernel->args);
        const auto isIn = [](const std::vector<std::string>& names) {
            return
                [&names](const std::string& name) { return std::ranges::count(names, name) > 0; };
        };
        if (std::ranges::all_of(given, isIn(wanted)) || std::ranges::all_of(wanted, isIn(given)))
            continue;
        // Further arguments, such as a length, go by their names.
        std::vector<Setting> args;
        for (std::size_t i = 0; i < std::min(given.size(), wanted.size()); ++i) {
            const Setting* setting = findSetting(step.args, wanted[i]);
            args.push_back(setting ? *setting : Setting{.text = wanted[i]});
            args.back().key = given[i];
            renames[kernel->name][given[i]] = wanted[i];
        }
        step.args = std::move(args);
    }
    return renames;
}

Exam::Exam(const Lesson& lesson, Notebook answer, Trial trial)
    : lesson_(lesson), trial_(std::move(trial)), notebook_(std::move(answer))
{
    applyCase(notebook_, trial_.values);
    std::mt19937_64 seeds(trial_.seed);
    for (ArrayDef& array : notebook_.arrays) {
        if (const auto inits = valueAt(lesson.inputs, array.name); inits && trial_.inputs)
            array = {.name = array.name,
                     .dtype = array.dtype,
                     .shape = array.shape,
                     .init = inits->at(*trial_.inputs % inits->size()),
                     .pad = array.pad};
        if (trial_.inputs && !(array.init.empty() && array.python.empty()))
            array.seed = static_cast<std::int64_t>(seeds() >> 33);
        // Checks see the inputs as they are after the steps. An answer could pass by setting all
        // inputs and results to 0, so inputs must stay unchanged.
        if (!array.isOutput() && !mayChange(lesson, array.name))
            notebook_.checks.push_back(
                {.array = array.name, .equals = array.name + ".before", .rtol = "0", .atol = "0"});
    }
    firstSymptom_ = notebook_.checks.size();
    if (trial_.hasSymptoms)
        for (const Symptom& symptom : lesson.symptoms)
            notebook_.checks.push_back(symptom.check);
}

Fault Exam::inThisCase(Fault fault, FailingCase example) const
{
    fault.values = trial_.values;
    example.notebook = notebook_;
    example.notebook.checks.resize(firstSymptom_);
    fault.example = std::make_shared<const FailingCase>(std::move(example));
    return fault;
}

/// An argument gets the array of its name. Without this test, an answer could read the expected
/// results by naming their array as an argument.
std::optional<Fault> Exam::judgeArguments(const std::vector<KernelSignature>& kernels) const
{
    for (const StepPath& path : stepsOfKind<KernelStep>(notebook_)) {
        const Step& step = *findStep(notebook_, path);
        const KernelSignature* kernel = findNamed(kernels, kernelOf(step));
        if (!kernel || lesson_.ownSteps)
            continue;
        const std::vector<std::string> given = lessonsArguments(lesson_, kernel->name);
        for (const KernelArgument& argument : kernel->args)
            if (!given.empty() && findNamed(notebook_.arrays, argument.name) &&
                !findSetting(step.args, argument.name) &&
                std::ranges::count(given, argument.name) == 0)
                return kernelMisfit(
                    ErrorKind::Argument,
                    fmt::format(
                        "The kernel '{}' takes the array '{}', which this lesson doesn't give it.",
                        kernel->name, argument.name));
    }
    return std::nullopt;
}

std::optional<Fault> Exam::judgeRun(const RunReport& report) const
{
    std::optional<Fault> fault =
        judgeErrors(report.errors, report.checks,
                    report.build ? report.build->diagnostics : std::vector<Diagnostic>());
    if (!fault && !report.ran)
        fault = untestableSymptom(report.errors.at(0));
    return fault;
}

const Problem* Exam::firstError(const std::vector<Problem>& errors) const
{
    // A symptom that doesn't hold, or doesn't suit these sizes, is no fault.
    const auto first = std::ranges::find_if(errors, [this](const Problem& error) {
        return checkOf(error).value_or(0) < firstSymptom_ ||
               (error.kind != ErrorKind::Check && error.kind != ErrorKind::Input);
    });
    return first == errors.end() ? nullptr : &*first;
}

std::optional<Fault> Exam::judgeErrors(const std::vector<Problem>& errors,
                                       const std::vector<CheckResult>& checks,
                                       const std::vector<Diagnostic>& diagnostics) const
{
    const Problem* first = firstError(errors);
    if (!first)
        return std::nullopt;
    Fault fault = inThisCase({first->kind, "Could not be run", first->message});
    switch (first->kind) {
    case ErrorKind::Check: {
        // An input that was changed is the cause of whatever else is wrong.
        const auto changed = std::ranges::find_if(errors, [this](const Problem& error) {
            const std::size_t index = checkOf(error).value_or(0);
            return index >= lesson_.notebook.checks.size() && index < firstSymptom_;
        });
        return wrongResult(changed == errors.end() ? *first : *changed, errors, checks);
    }
    case ErrorKind::Build:
        // Its first line, if it has several, says no more than the title.
        fault = {first->kind, "It doesn't build",
                 first->message.substr(first->message.find('\n') + 1)};
        if (const Diagnostic* at = findBy(diagnostics, Severity::Error, &Diagnostic::severity))
            fault.place = {at->file, at->line};
        break;
    case ErrorKind::Python:
        fault.title = "The program stops with an error";
        if (first->raisedAt)
            fault.place = {first->raisedAt->file, first->raisedAt->line};
        break;
    case ErrorKind::Overrun:
        fault.title = "Out of bounds";
        fault.advice = adviceOn(lesson_, "bounds", "");
        break;
    case ErrorKind::Crash:
        fault.title = "A crash";
        break;
    case ErrorKind::Timeout:
        fault.title = "Out of time";
        fault.example = nullptr;
        break;
    default:
        if (!lesson_.ownSteps &&
            (first->kind == ErrorKind::Argument || first->place.field == "kernel"))
            return kernelMisfit(first->kind, firstSentence(first->message));
        fault.message = describe(*first, notebook_);
        fault.advice = lesson_.ownSteps ? adviceOn(lesson_, "cells", "") : "";
    }
    return fault;
}

Fault Exam::wrongResult(const Problem& error, const std::vector<Problem>& errors,
                        const std::vector<CheckResult>& checks) const
{
    const std::size_t index = checkOf(error).value_or(0);
    const std::string& array = notebook_.checks[index].array;
    const CheckResult* result = findBy(checks, index, &CheckResult::index);
    const bool isUnwritten = result && result->outcome.first && result->outcome.first->got.empty();
    FailingCase example;
    if (result && result->outcome.first && !array.empty() && !isUnwritten)
        example.recording.element = {array, {result->outcome.first->index}};
    if (index >= lesson_.notebook.checks.size())
        return inThisCase({ErrorKind::Check, "An input was changed", firstSentence(error.message),
                           adviceOnInput(array)},
                          example);

    std::string advice =
        adviceOn(lesson_, "result",
                 isUnwritten ? "Each element needs a work-item that stores a value in it."
                             : "Open this case, and look for a pattern in the wrong elements.");
    for (std::size_t i = 0; i < lesson_.symptoms.size() && trial_.hasSymptoms; ++i)
        if (lesson_.symptoms[i].check.array == array &&
            std::ranges::count(errors, firstSymptom_ + i, checkOf) == 0) {
            advice = lesson_.symptoms[i].advice;
            break;
        }
    return inThisCase({ErrorKind::Check, "Wrong result", firstSentence(error.message), advice},
                      example);
}

std::optional<Fault> Exam::judgeFindings(const std::vector<Finding>& findings) const
{
    using enum FindingKind;
    for (const FindingKind kind : {Barrier, Arithmetic, Bounds, Race, Uninitialised})
        if (const Finding* finding = findBy(findings, kind, &Finding::kind))
            return inThisCase(
                {ErrorKind::Finding, std::string(findingTitle(kind)), finding->message,
                 adviceOn(lesson_, findingKindName(kind), finding->advice), finding->place},
                {.launch = LaunchId{finding->step, finding->pass},
                 .recording = {.item = finding->item, .line = finding->place}});
    return std::nullopt;
}

std::optional<Fault> Exam::judgeConstWrites(const SimulationReport& report) const
{
    for (const SimulatedStep& step : report.steps) {
        const std::vector<StepArgument> arguments =
            argumentsOf(notebook_, *findStep(notebook_, step.path), report.kernels);
        for (const LineCounts& line : step.counts.lines)
            if (const StepArgument* argument = findNamed(arguments, line.array);
                argument && !argument->array.empty() && !argument->mayWrite &&
                line.space != AddressSpace::Local && line.kind != AccessKind::Read)
                return inThisCase(
                    {ErrorKind::Check, "An input was changed",
                     fmt::format("Line {} writes to '{}', which is declared const.",
                                 line.place.line, line.array),
                     adviceOnInput(argument->array), line.place},
                    {.launch = LaunchId{step.path}, .recording = {.line = line.place}});
    }
    return std::nullopt;
}

std::optional<Fault> Exam::judgeSimulation(const SimulationReport& report) const
{
    if (std::optional<Fault> fault = judgeConstWrites(report))
        return fault;
    if (std::optional<Fault> fault = judgeErrors(report.errors, report.checks, report.diagnostics))
        return fault;
    if (!report.errors.empty() && report.checks.empty())
        return untestableSymptom(report.errors.front());
    if (!trial_.isSmall || report.gaps.empty())
        return std::nullopt;
    // An answer that Check can't follow must not pass, or it could hide any fault that way.
    if (!std::ranges::all_of(report.steps, &SimulatedStep::whole))
        return Fault{ErrorKind::Timeout,
                     "Too much work",
                     "Check could not follow the kernel to its end, even at this small size.",
                     "Look for a loop that never ends, or runs far longer than it needs to.",
                     {},
                     trial_.values};
    // Check may leave out a built-in operation, and that is not the student's doing.
    if (!stepsOfKind<OperationStep>(notebook_).empty())
        return std::nullopt;
    return inThisCase({ErrorKind::Finding, "Could not be checked", report.gaps.front(),
                       "Write the kernel more simply, with what the lessons have shown."});
}

} // namespace kernelpad
