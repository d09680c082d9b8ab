#include <kernelpad/lessons/exam.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/guessing/kernel_text.h>
#include <kernelpad/notebook/values/workspace.h>

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace kernelpad {
namespace {

using Count = AccessLimit::Count;
using Section = Place::Section;

Fault kernelMisfit(ErrorKind kind, const std::string& message)
{
    return {kind, "The kernel doesn't fit the lesson", message,
            "Grading launches the lesson's own steps. Keep the names and the arguments that the "
            "kernels have in the starter."};
}

/// The rest of a run's message is advice on the notebook's cells, which grading doesn't take.
std::string firstSentence(const std::string& message)
{
    const std::size_t stop = message.find(". ");
    return stop == std::string::npos ? message : message.substr(0, stop + 1);
}

bool mayChange(const Lesson& lesson, const std::string& array)
{
    const Notebook& notebook = lesson.notebook;
    return std::ranges::count(lesson.mayChange, array) > 0 ||
           std::ranges::count(notebook.checks, array, &Check::array) > 0 ||
           isSwapped(notebook, array);
}

/// The check that a problem is about, if it is about one.
std::optional<std::size_t> checkOf(const Problem& problem)
{
    const Place& place = problem.place;
    return place.section == Section::Checks && !place.path.empty() ? std::optional(place.path[0])
                                                                   : std::nullopt;
}

std::uint64_t countOf(const AccessLimit& limit, const LaunchCounts& counts)
{
    if (limit.count == Count::Busiest)
        return counts.busiest;
    const bool wantsLocal = limit.local || limit.count == Count::BankTurns;
    std::uint64_t total = 0;
    for (const LineCounts& line : counts.lines) {
        if (limit.array.empty() ? (line.space == AddressSpace::Local) != wantsLocal
                                : line.array != limit.array)
            continue;
        if (limit.count == Count::Segments || limit.count == Count::BankTurns)
            total += line.counts.cost;
        else if (limit.count == Count::Accesses ||
                 (limit.count == Count::Reads && line.kind == AccessKind::Read) ||
                 (limit.count == Count::Writes && line.kind == AccessKind::Write) ||
                 (limit.count == Count::Atomics && line.kind == AccessKind::Atomic))
            total += line.counts.accesses;
    }
    return total;
}

std::string describeCount(const AccessLimit& limit, std::uint64_t count)
{
    // In the order of AccessLimit::Count.
    constexpr std::array<std::string_view, 7> names{"Reads of {}",
                                                    "Writes to {}",
                                                    "Atomic operations on {}",
                                                    "Reads and writes of {}",
                                                    "Memory segments moved for {}",
                                                    "Turns at the banks for {}",
                                                    "Reads and writes by the busiest work-item"};
    const bool local = limit.local || limit.count == Count::BankTurns;
    const std::string subject = !limit.array.empty() ? "'" + limit.array + "'"
                                : local              ? "local memory"
                                                     : "global memory";
    return fmt::format(fmt::runtime(names.at(static_cast<std::size_t>(limit.count))), subject) +
           ": " + formatCount(count);
}

} // namespace

Exam::Exam(const Lesson& lesson, const ProgramDef& program, Case values, std::uint64_t seed)
    : lesson_(lesson), values_(std::move(values)), notebook_(withVariant(lesson.notebook, ""))
{
    notebook_.program = program;
    applyCase(notebook_, values_);
    std::mt19937_64 seeds(seed);
    for (ArrayDef& array : notebook_.arrays) {
        if (const Definition* input = findNamed(lesson.inputs, array.name))
            array = {.name = array.name,
                     .dtype = array.dtype,
                     .shape = array.shape,
                     .init = input->value,
                     .pad = array.pad};
        if (!array.init.empty())
            array.seed = static_cast<std::int64_t>(seeds() >> 1);
        // The request's folder is the student's.
        if (!array.file.empty())
            array.file = (lesson.folder / array.file).string();
        // Checks see the inputs as they are afterwards, so zeroing them would make 0 right.
        if (!array.isOutput() && !mayChange(lesson, array.name))
            notebook_.checks.push_back(
                {.array = array.name, .equals = array.name + ".before", .rtol = "0", .atol = "0"});
    }
    firstSymptom_ = notebook_.checks.size();
    for (const Symptom& symptom : lesson.symptoms)
        notebook_.checks.push_back(symptom.check);
}

std::string Exam::adviceOn(std::string_view kind, const std::string& otherwise) const
{
    const auto own = lesson_.advice.find(std::string(kind));
    return own == lesson_.advice.end() ? otherwise : own->second;
}

Fault Exam::inThisCase(Fault fault) const
{
    fault.values = values_;
    return fault;
}

std::optional<Fault> Exam::judgeRun(const RunReport& report) const
{
    std::optional<Fault> fault =
        report.build ? judgeArguments(report.build->kernels) : std::nullopt;
    if (!fault)
        fault = judgeErrors(report.errors, report.warnings);
    if (!fault && !report.ran)
        fault = {ErrorKind::Input, lessonAtFault,
                 "A symptom can't be tested. " + report.errors.at(0).message};
    if (fault && fault->kind == ErrorKind::Build && report.build) {
        const std::vector<Diagnostic>& all = report.build->diagnostics;
        if (const auto first = std::ranges::find(all, Severity::Error, &Diagnostic::severity);
            first != all.end())
            fault->place = {first->file, first->line};
    }
    return fault;
}

/// An argument takes the array of its name, which would hand over a reference to whoever asks.
std::optional<Fault> Exam::judgeArguments(const std::vector<KernelSignature>& kernels) const
{
    for (const StepPath& path : allSteps(notebook_)) {
        const Step& step = *findStep(notebook_, path);
        const KernelSignature* kernel = findNamed(kernels, kernelOf(step));
        if (!kernel)
            continue;
        const KernelText solution(lesson_.solution, kernelOf(step));
        for (const KernelArgument& argument : kernel->args)
            if (findNamed(notebook_.arrays, argument.name) &&
                !findSetting(step.args, argument.name) && !solution.has({argument.name}))
                return kernelMisfit(
                    ErrorKind::Argument,
                    fmt::format(
                        "The kernel '{}' takes the array '{}', which this lesson doesn't give it.",
                        kernelOf(step), argument.name));
    }
    return std::nullopt;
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
                                       const std::vector<Problem>& warnings) const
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
        return wrongResult(changed == errors.end() ? *first : *changed, errors, warnings);
    }
    case ErrorKind::Build:
        // Its first line, if it has several, says no more than the title.
        return Fault{first->kind, "It doesn't build",
                     first->message.substr(first->message.find('\n') + 1)};
    case ErrorKind::Overrun:
        fault.title = "Out of bounds";
        fault.advice = adviceOn("bounds", "");
        break;
    case ErrorKind::Crash:
        fault.title = "A crash";
        break;
    case ErrorKind::Timeout:
        fault.title = "Out of time";
        break;
    default:
        if (first->kind == ErrorKind::Argument || first->place.field == "kernel")
            return kernelMisfit(first->kind, firstSentence(first->message));
        fault.message = describe(*first, notebook_);
    }
    return fault;
}

Fault Exam::wrongResult(const Problem& error, const std::vector<Problem>& errors,
                        const std::vector<Problem>& warnings) const
{
    const std::size_t index = checkOf(error).value_or(0);
    const std::string& array = notebook_.checks[index].array;
    if (index >= lesson_.notebook.checks.size())
        return inThisCase(
            {ErrorKind::Check, "An input was changed", firstSentence(error.message),
             fmt::format("`{}` is an input. Read it, but don't write to it.", array)});

    std::string message = error.message;
    std::string advice = "Run it at this size, and look for a pattern in the wrong elements.";
    // That an element was never written says more than the poison that it still holds.
    const ArrayDef* subject = findNamed(notebook_.arrays, array);
    for (const Problem& warning : warnings) {
        if (subject && subject->isOutput() && warning.place.section == Section::Arrays &&
            warning.place.path ==
                StepPath{static_cast<std::size_t>(subject - notebook_.arrays.data())}) {
            message = warning.message;
            advice = "Each element needs a work-item that stores a value in it.";
        }
    }
    advice = adviceOn("result", advice);
    for (std::size_t i = 0; i < lesson_.symptoms.size(); ++i)
        if (lesson_.symptoms[i].check.array == array &&
            std::ranges::count(errors, firstSymptom_ + i, checkOf) == 0) {
            advice = lesson_.symptoms[i].advice;
            break;
        }
    return inThisCase({ErrorKind::Check, "Wrong result", firstSentence(message), advice});
}

std::optional<Fault> Exam::judgeFindings(const SimulationReport& report) const
{
    for (const FindingKind kind :
         {FindingKind::Barrier, FindingKind::Bounds, FindingKind::Race, FindingKind::Uninitialised})
        if (const auto finding = std::ranges::find(report.findings, kind, &Finding::kind);
            finding != report.findings.end())
            return Fault{ErrorKind::Finding, std::string(findingTitle(kind)),
                         finding->message,   adviceOn(findingKindName(kind), finding->advice),
                         finding->place,     values_};
    return std::nullopt;
}

std::optional<Fault> Exam::judgeSimulation(const SimulationReport& report) const
{
    // An answer that Check can't follow must not pass, or spoiling Check would hide any fault.
    if (std::optional<Fault> fault = judgeErrors(report.errors, {})) {
        fault->title = "On Check's simulator: " + toLower(fault->title);
        if (fault->kind == ErrorKind::Device)
            fault->kind = ErrorKind::Finding;
        return fault;
    }
    if (!std::ranges::all_of(report.steps, &SimulatedStep::whole))
        return inThisCase(
            {ErrorKind::Timeout, "Too much work",
             "Check could not follow the kernel to its end, even at this small size.",
             "Look for a loop that never ends, or runs far longer than it needs to."});
    // Check leaves out built-in operations, and that is not the student's doing.
    if (!report.gaps.empty() && stepsOfKind<OperationStep>(notebook_).empty())
        return inThisCase({ErrorKind::Finding, "Could not be checked", report.gaps.front(),
                           "Say it more plainly, with what the lessons have shown."});
    for (const AccessLimit& limit : lesson_.limits)
        if (std::optional<Fault> fault = judgeLimit(limit, report))
            return fault;
    return std::nullopt;
}

std::optional<Fault> Exam::judgeLimit(const AccessLimit& limit,
                                      const SimulationReport& report) const
{
    LaunchCounts counts;
    for (const SimulatedStep& step : report.steps)
        if (limit.kernel.empty() || kernelOf(*findStep(notebook_, step.path)) == limit.kernel)
            counts += step.counts;
    const std::uint64_t count = countOf(limit, counts);

    const DeviceInfo anyDevice;
    const Workspace workspace(notebook_, {}, anyDevice);
    for (const bool isUpper : {false, true}) {
        const std::string& text = isUpper ? limit.most : limit.least;
        if (text.empty())
            continue;
        double bound = 0;
        try {
            bound = expr::toDouble(workspace.evaluate(text, workspace), "A limit");
        } catch (const Error& error) {
            return Fault{ErrorKind::Input, lessonAtFault,
                         fmt::format("Its limit {}: {}", text, error.what())};
        }
        if (isUpper ? static_cast<double>(count) > bound : static_cast<double>(count) < bound)
            return inThisCase(
                {ErrorKind::Check, "Right, but wasteful",
                 fmt::format("{}. This lesson wants {} {:.0f}.", describeCount(limit, count),
                             isUpper ? "at most" : "at least",
                             isUpper ? std::floor(bound) : std::ceil(bound)),
                 limit.advice});
    }
    return std::nullopt;
}

} // namespace kernelpad
