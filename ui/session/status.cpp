#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/protocol/results.h>
#include <kernelpad/runner/wording.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QObject>
#include <QRegularExpression>

namespace kernelpad::ui {
namespace {

using Section = Place::Section;

template <typename Cells>
bool sameName(const Cells& then, const Cells& now, std::size_t index)
{
    return index < then.size() && index < now.size() && then[index].name == now[index].name;
}

/// Whether the place is still that of the cell that the attempt knew there.
bool isSameCell(const Place& cell, const Attempt& attempt, const Notebook& now)
{
    const Notebook& then = attempt.notebook;
    switch (cell.section) {
    case Section::Params:
        return sameName(then.params, now.params, cell.path.front());
    case Section::Arrays:
        return sameName(then.arrays, now.arrays, cell.path.front());
    case Section::Steps: {
        const Step* before = findStep(then, cell.path);
        const Step* after = findStep(now, cell.path);
        return before && after && kernelOf(*before) == kernelOf(*after) &&
               operationOf(*before) == operationOf(*after);
    }
    case Section::Checks:
        return cell.path.front() < std::min(then.checks.size(), now.checks.size());
    default:
        return true;
    }
}

bool isOutdated(const Place& cell, const Attempt& attempt, const Notebook& now)
{
    if (!isSameCell(cell, attempt, now))
        return true;
    switch (cell.section) {
    case Section::Params:
        return attempt.notebook.params != now.params;
    case Section::Arrays:
        return attempt.outdated.arrays.contains(now.arrays[cell.path.front()].name);
    case Section::Steps:
        return attempt.outdated.steps.contains(cell.path);
    case Section::Checks:
        return attempt.outdated.checks.contains(cell.path.front());
    case Section::Python:
        return attempt.since.python || attempt.notebook.python != now.python;
    case Section::Program:
        return attempt.since.program || attempt.notebook.program != now.program;
    default:
        return attempt.since.program || attempt.since.python || attempt.notebook != now;
    }
}

/// The inspection's problems stand until the next one, which is moments away. A run's stand until
/// their cell goes out of date.
std::vector<Problem> problemsOf(const Notebook& notebook, const NotebookState& state,
                                std::vector<Problem> RunReport::*list, const Place* cell = nullptr)
{
    std::vector<Problem> problems;
    const auto wanted = [&](const Problem& problem) {
        return problem.kind != ErrorKind::Cancelled && (!cell || problem.place.sameCell(*cell));
    };
    const auto isCurrent = [&](const std::optional<Attempt>& attempt) {
        return attempt && !attempt->since.program && attempt->notebook == notebook;
    };
    // A quick F5 overtakes the inspection.
    const bool isOvertaken = isCurrent(state.lastRun) && !isCurrent(state.inspection);
    if (const std::optional<Attempt>& attempt = state.inspection; attempt && !isOvertaken) {
        for (Problem problem : attempt->outcome.report.*list) {
            if (!wanted(problem) || !isSameCell(problem.place, *attempt, notebook))
                continue;
            // A fix holds whole cells, and would undo what has been typed into them since.
            if (attempt->notebook.arrays != notebook.arrays ||
                attempt->notebook.steps != notebook.steps ||
                attempt->notebook.checks != notebook.checks ||
                attempt->notebook.program != notebook.program || attempt->since.program)
                problem.fixes.clear();
            problems.push_back(std::move(problem));
        }
    }
    // The results may be an earlier run's, and their failed checks go with them.
    for (const std::optional<Attempt>* run : {&state.lastRun, &state.results}) {
        if (!*run)
            continue;
        for (const Problem& problem : (*run)->outcome.report.*list) {
            const bool known = std::ranges::any_of(problems, [&](const Problem& other) {
                return other.place == problem.place && other.message == problem.message;
            });
            if (wanted(problem) && !known && !isOutdated(problem.place, **run, notebook))
                problems.push_back(problem);
        }
    }
    for (Problem& problem : problems)
        problem.message = messageOf(problem, notebook);
    return problems;
}

const RunReport* reportOn(const Place& cell, const std::optional<Attempt>& attempt,
                          const Notebook& notebook)
{
    return attempt && isSameCell(cell, *attempt, notebook) ? &attempt->outcome.report : nullptr;
}

/// Whether the value is a plain number, such as "1e3" or "0.5 + 2j", and not a formula.
bool isPlainNumber(const std::string& value)
{
    static const QRegularExpression number(
        R"(^-?[\d.]+(e[-+]?\d+)?( ?[-+] ?[\d.]+(e[-+]?\d+)?j)?$)");
    return qt(value).contains(number);
}

void addInspected(CellStatus& status, const Place& cell, const Notebook& notebook,
                  const RunReport& report)
{
    if (cell.section == Section::Params) {
        const Definition& definition = notebook.params[cell.path.front()];
        const ParamResult* param = findNamed(report.params, definition.name);
        status.number = param ? param->value : "";
        if (param && !param->fileOf.empty()) {
            status.givenValue = qt(param->value);
            status.figure = QObject::tr("from %1").arg(qt(param->fileOf));
            status.detail = QObject::tr("The file of %1 gives its value.").arg(qt(param->fileOf));
        } else if (param && param->value != definition.value && !isPlainNumber(definition.value)) {
            status.figure = "= " + qt(param->value);
        }
    } else if (cell.section == Section::Arrays) {
        if (const ArrayResult* array =
                findNamed(report.arrays, notebook.arrays[cell.path.front()].name)) {
            const std::string size = formatBytes(byteCount(array->shape, itemSize(array->dtype)));
            status.detail = qt(formatArrayType(array->dtype, array->shape) + ", " + size +
                               (array->description.empty() ? "" : " (" + array->description + ")"));
        }
    } else if (cell.section == Section::Steps) {
        if (const OperationInfo* operation = operationOf(*findStep(notebook, cell.path)))
            status.detail = qt(operation->summary);
        else if (const StepResult* step = findBy(report.steps, cell.path, &StepResult::path))
            status.detail = qt(describeSizes(*step));
    }
}

/// False if the run has no result for the cell.
bool addResult(CellStatus& status, const Place& cell, const RunReport& report,
               const std::vector<StepResult>& times)
{
    if (cell.section == Section::Steps) {
        if (const StepResult* step = findBy(times, cell.path, &StepResult::path))
            status.figure =
                qt(formatDuration(step->seconds) + (step->simulated ? " simulated" : ""));
        else if (const LoopResult* loop = findBy(report.loops, cell.path, &LoopResult::path))
            status.figure = qt(formatCount(loop->passes)) + " ×";
        return !status.figure.isEmpty();
    }
    if (cell.section != Section::Checks)
        return true;
    const CheckResult* check = findBy(report.checks, cell.path.front(), &CheckResult::index);
    if (check && check->outcome.passed)
        status.detail = qt(check->message);
    return check != nullptr;
}

QString failureText(const Problem& error, const Notebook& notebook, const NotebookState& state)
{
    const Step* step =
        error.place.section == Section::Steps ? findStep(notebook, error.place.path) : nullptr;
    const QString name = step ? qt(stepTitle(*step)) : QObject::tr("The run");
    switch (error.kind) {
    case ErrorKind::Build:
        return step ? QObject::tr("%1 doesn't build").arg(name)
                    : QObject::tr("The program doesn't build");
    case ErrorKind::Check:
        return qt(describeChecks(state.results->outcome.report, notebook));
    case ErrorKind::Crash:
        return QObject::tr("%1 crashed").arg(name);
    case ErrorKind::Overrun:
        return QObject::tr("%1 wrote outside an array").arg(name);
    case ErrorKind::Finding:
        return QObject::tr("Check finds a fault in %1").arg(step ? name : QObject::tr("a kernel"));
    case ErrorKind::Python:
        return QObject::tr("Python has an error");
    case ErrorKind::Device:
        return QObject::tr("No device can run this");
    default:
        return step ? QObject::tr("%1 can't be launched").arg(name)
                    : QObject::tr("A cell has an error");
    }
}

/// The marks are those of all the array's checks together, so they go once any is out of date.
void markMismatches(PlotItem& item, const ArrayResult& array, const Attempt& results,
                    const Notebook& now)
{
    const expr::CheckOutcome* first = nullptr;
    for (const CheckResult& check : results.outcome.report.checks) {
        if (results.notebook.checks[check.index].array != array.name || !check.outcome.first)
            continue;
        if (isOutdated({Section::Checks, {check.index}}, results, now))
            return;
        first = first ? first : &check.outcome;
    }
    if (!first || !array.failed)
        return;
    item.failed = array.failed;
    item.expected = array.expected;
    item.failedCount = array.failedCount;
    item.firstMismatch = first->first->index;
    item.worstMismatch = first->worst->index;
}

PlotItem itemOf(const ArrayResult& array)
{
    PlotItem item{.name = qt(array.name), .columnNames = array.columnNames};
    if (array.before)
        std::tie(item.before, item.beforeSummary) =
            std::pair(array.before->array, array.before->summary);
    if (array.after)
        std::tie(item.after, item.afterSummary, item.unwritten) =
            std::tie(array.after->array, array.after->summary, array.after->unwritten);
    return item;
}

void addFieldItems(std::vector<PlotItem>& items, const ArrayResult& array, bool stale)
{
    for (const FieldResult& part : array.fields)
        if (part.before || part.after)
            items
                .emplace_back(itemOf({.name = array.name + '.' + part.field.name,
                                      .before = part.before,
                                      .after = part.after}))
                .stale = stale;
}

} // namespace

CellStatus cellStatus(const Place& cell, const Notebook& notebook, const NotebookState& state,
                      const std::vector<StepResult>& times)
{
    CellStatus status{.errors = problemsOf(notebook, state, &RunReport::errors, &cell),
                      .warnings = problemsOf(notebook, state, &RunReport::warnings, &cell)};
    if (const RunReport* report = reportOn(cell, state.inspection, notebook))
        addInspected(status, cell, notebook, *report);
    if (const RunReport* report = reportOn(cell, state.results, notebook);
        report && addResult(status, cell, *report, times))
        status.state =
            isOutdated(cell, *state.results, notebook) ? CellState::Outdated : CellState::Done;
    if (!status.errors.empty())
        status.state = CellState::Failed;
    if (state.running && state.running->place.sameCell(cell))
        status.state = CellState::Running;
    return status;
}

std::vector<Problem> errorsOf(const Notebook& notebook, const NotebookState& state)
{
    return problemsOf(notebook, state, &RunReport::errors);
}

std::vector<Problem> warningsOf(const Notebook& notebook, const NotebookState& state)
{
    return problemsOf(notebook, state, &RunReport::warnings);
}

bool resultsAreOutdated(const NotebookState& state)
{
    if (!state.results)
        return false;
    const Outdated& outdated = state.results->outdated;
    return !outdated.arrays.empty() || !outdated.steps.empty() || !outdated.checks.empty();
}

Verdict verdictOn(const Notebook& notebook, const NotebookState& state)
{
    if (state.running)
        return {CellState::Running, qt(state.running->text) + "…"};
    if (const auto errors = problemsOf(notebook, state, &RunReport::errors); !errors.empty())
        return {CellState::Failed, failureText(errors.front(), notebook, state),
                // The Check tab shows a finding better than its step does.
                errors.front().kind == ErrorKind::Finding ? std::nullopt
                                                          : std::optional(errors.front().place)};
    if (state.frame)
        return {CellState::NotRun, state.frame->loop
                                       ? QObject::tr("Frames have no checks: press F5")
                                       : QObject::tr("Not checked yet")};
    if (state.lastRun && !isOutdated({}, *state.lastRun, notebook) &&
        !state.lastRun->outcome.report.errors.empty())
        return {CellState::NotRun, QObject::tr("Stopped")};
    if (!state.results)
        return {CellState::NotRun, QObject::tr("Press F5 to run")};
    const RunReport& report = state.results->outcome.report;
    if (resultsAreOutdated(state) || report.checks.size() != notebook.checks.size())
        return {CellState::Outdated, QObject::tr("Out of date: press F5")};

    Verdict verdict{CellState::Done, notebook.checks.empty()
                                         ? QObject::tr("Ran, with no checks")
                                         : qt(describeChecks(report, notebook))};
    if (const auto warnings = problemsOf(notebook, state, &RunReport::warnings);
        !warnings.empty()) {
        verdict.text += ", " + qt(formatCount(warnings.size(), "warning"));
        verdict.cause = warnings.front().place;
        verdict.warns = true;
    }
    return verdict;
}

std::vector<PlotItem> plotItems(const Notebook& notebook, const NotebookState& state)
{
    std::vector<PlotItem> items;
    for (const std::string& name : arrayNames(notebook)) {
        const auto arrayIn = [&](const std::optional<Attempt>& attempt) {
            return attempt ? findNamed(attempt->outcome.report.arrays, name) : nullptr;
        };
        const ArrayResult* result = arrayIn(state.results);
        const ArrayResult* preview = arrayIn(state.inspection);
        const bool stale = result && state.results->outdated.arrays.contains(name);
        // After a file is loaded, plot its values rather than the result of the earlier file.
        const auto fileIn = [&](const Notebook& form) {
            const ArrayDef* array = findNamed(form.arrays, name);
            return array ? array->file : "";
        };
        const bool isNewData = stale && (fileIn(state.results->notebook) != fileIn(notebook) ||
                                         state.results->since.arrays.contains(name));
        const ArrayResult* latest = findNamed(state.snapshot, name);
        if (!latest && state.frame)
            latest = findNamed(state.frame->arrays, name);
        if (latest) {
            items.push_back(itemOf(*latest));
            // What a loop started from is of no interest while it plays, and would halve the
            // picture.
            if (state.frame && state.frame->loop) {
                items.back().origin = PlotItem::Origin::Frame;
                if (hasChanged(*latest))
                    items.back().before.reset();
            }
            addFieldItems(items, *latest, false);
            continue;
        }
        if (preview && preview->before && (!result || isNewData)) {
            items.push_back(itemOf(*preview));
        } else if (result) {
            items.push_back(itemOf(*result));
            items.back().stale = stale;
            markMismatches(items.back(), *result, *state.results, notebook);
        }
        const bool showsResult = result && !(preview && preview->before && isNewData);
        if (const ArrayResult* whole = showsResult ? result : preview)
            addFieldItems(items, *whole, showsResult && stale);
    }
    return items;
}

ElementId elementOf(const std::string& plotted, std::size_t index, const NotebookState& state)
{
    const std::string name = plotted.substr(0, plotted.find('.'));
    const ArrayResult* array =
        state.results ? findNamed(state.results->outcome.report.arrays, name) : nullptr;
    for (const FieldResult& part : array ? array->fields : std::vector<FieldResult>()) {
        const std::size_t count = elementCount(part.field.shape);
        if (plotted == name + '.' + part.field.name)
            return {name,
                    {index / count * array->shape.back() * itemSize(array->dtype) +
                     part.field.offset + index % count * itemSize(part.field.dtype)},
                    true};
    }
    return {plotted, {index}};
}

std::vector<Diagnostic> pythonMarks(const Notebook& notebook, const NotebookState& state)
{
    std::vector<Diagnostic> marks;
    for (const Problem& error : problemsOf(notebook, state, &RunReport::errors))
        if (error.raisedAt)
            marks.push_back(*error.raisedAt);
    return marks;
}

} // namespace kernelpad::ui
