#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/protocol/results.h>
#include <kernelpad/runner/race.h>
#include <kernelpad/runner/run.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// This many are quick to try, as most fail at once because their shapes don't fit.
constexpr std::size_t mostRivals = 400;

/// One operation that may give one of the user's results.
struct Rival {
    Step step;
    std::string result;
};

/// Adds every way to complete `partial`: an input array for each operand that it lacks, and then
/// each of the operation's usual sets of options.
void addRivals(std::vector<Rival>& rivals, const Rival& partial, const RunReport& ran)
{
    const OperationInfo& operation = *operationOf(partial.step);
    const OperandInfo& next = operation.args[partial.step.args.size()];
    if (!next.isWritten()) {
        for (const ArrayResult& input : ran.arrays) {
            if (!input.before ||
                (!next.shape && !(operation.takes(input.dtype) && operation.takes(input.shape))))
                continue;
            Rival more = partial;
            more.step.args.push_back({.key = next.name, .text = input.name});
            addRivals(rivals, more, ran);
        }
        return;
    }
    const DType src = findNamed(ran.arrays, partial.step.args.front().text)->dtype;
    const std::size_t size = elementCount(findNamed(ran.arrays, partial.result)->shape);
    for (const OptionGuess& guess :
         operation.guesses ? operation.guesses(src, size) : std::vector<OptionGuess>(1)) {
        if (rivals.size() == mostRivals)
            return;
        Step& step = rivals.emplace_back(partial).step;
        for (const auto& [name, text] : guess)
            step.as<OperationStep>()->options.push_back({.key = name, .text = text});
    }
}

/// The results of later steps come first.
std::vector<Rival> rivalsOf(const Notebook& notebook, const RunReport& ran)
{
    std::vector<Rival> rivals;
    std::set<std::string> seen;
    std::vector<ArrayUse> uses = arrayUses(notebook, ran);
    std::ranges::reverse(uses);
    for (const ArrayUse& use : uses)
        for (const std::string& name : use.mayWrite)
            if (const ArrayResult* array = findNamed(ran.arrays, name);
                use.step->as<KernelStep>() && array && array->after && seen.insert(name).second &&
                (array->before ? hasChanged(*array) : !holdsNoValue(*array)))
                for (const OperationInfo& operation : builtInOperations())
                    if (!operation.args.front().isWritten())
                        addRivals(rivals, {{.kind = OperationStep{operation.name}}, name}, ran);
    return rivals;
}

/// The user's parameters and inputs, and the rival's step, which writes arrays of its own.
Notebook notebookOf(const Rival& rival, const Notebook& own, const RunReport& ran)
{
    Notebook notebook{.params = own.params, .arrays = own.arrays};
    notebook.python = own.python;
    notebook.program.defines = own.program.defines; // expressions may name them
    const auto shapeOf = [&](const std::string& name) {
        return lengthsAsTexts(findNamed(ran.arrays, name)->shape);
    };
    // The user's operations are gone, and no longer shape their results.
    for (ArrayDef& array : notebook.arrays)
        if (shaperOf(own, array.name))
            array.shape = shapeOf(array.name);

    Step& step = notebook.steps.emplace_back(rival.step);
    const OperationInfo& operation = *operationOf(step);
    for (const OperandInfo& argument : operation.args)
        if (argument.isWritten() && argument.use != OperandInfo::Use::WriteIfWanted)
            step.args.push_back(
                {.key = argument.name, .text = unusedName(own, "built_in_" + argument.name)});
    // An output with the name of the operation's optional result would be bound to it by name.
    std::erase_if(notebook.arrays, [&](const ArrayDef& array) {
        return array.isOutput() && array.name == operation.args.back().name;
    });

    const ArrayResult& src = *findNamed(ran.arrays, step.args.front().text);
    const ArrayResult& result = *findNamed(ran.arrays, rival.result);
    const OperationCall call{
        step, {src.dtype, src.shape}, result.dtype, result.shape, [](const std::string&) {
            return false;
        }};
    notebook.arrays.push_back({.name = arrayFor(step, operation.result()),
                               .dtype = operation.result().dtype(call),
                               .shape = shapeOf(result.name)});
    return notebook;
}

bool differs(std::optional<double> a, std::optional<double> b)
{
    return !a || !b || !(std::abs(*a - *b) <= 1e-12 * *b);
}

/// Runs one rival after another until one gives the user's result, and then times the two.
class Race : public std::enable_shared_from_this<Race> {
public:
    Race(Client& client, RunRequest request, RunReport ran, Observer<RaceOutcome> observer)
        : client_(client), own_(std::move(request)), ran_(std::move(ran)),
          rivals_(rivalsOf(own_.notebook, ran_)), observer_(std::move(observer))
    {
        own_.depth = RunRequest::Depth::Run;
        own_.sendsSnapshots = false;
        own_.inputs = ran_.inputs;
    }

    void tryRival(std::size_t index)
    {
        if (index == rivals_.size())
            return observer_.onEnd({});
        observer_.onProgress(
            {.text = "Trying the built-in " + operationOf(rivals_[index].step)->name,
             .fraction = static_cast<double>(index) / static_cast<double>(rivals_.size())});
        RunRequest request = own_;
        request.notebook = notebookOf(rivals_[index], own_.notebook, ran_);
        const auto onEnd = [self = shared_from_this(), index, request](const RunOutcome& outcome) {
            const std::vector<Problem>& errors = outcome.report.errors;
            if (!errors.empty() && errors.front().kind == ErrorKind::Cancelled)
                self->observer_.onEnd({.timing = {.error = errors.front()}});
            else if (errors.empty() &&
                     self->matches(self->rivals_[index], request.notebook, outcome.report))
                self->time(self->rivals_[index], request);
            else
                self->tryRival(index + 1);
        };
        startRun(client_, request, {.onEnd = onEnd});
    }

private:
    bool matches(const Rival& rival, const Notebook& notebook, const RunReport& report) const
    {
        const ArrayResult& own = *findNamed(ran_.arrays, rival.result);
        const ArrayResult& theirs = *findNamed(report.arrays, notebook.arrays.back().name);
        // A kernel that skips work mustn't seem fast. It may leave out only a tail of zeros.
        const bool isWhole = own.after->summary.unwrittenCount == 0 ||
                             (startsAsZeros(notebook, theirs.name) &&
                              !differs(own.after->summary.norm, theirs.after->summary.norm));
        return isWhole && differenceFrom(theirs, &own).empty();
    }

    void time(const Rival& rival, const RunRequest& request) const
    {
        const RaceOutcome outcome{operationOf(rival.step)->name, rival.step.args.front().text,
                                  rival.result};
        startTiming(
            client_,
            {.subjects = {own_, request},
             .rule = {.budget = secondsToCompare, .fewest = fewestToCompare},
             .sameResults = true},
            {observer_.onProgress, [outcome, onEnd = observer_.onEnd](const TimingReport& timing) {
                 onEnd({outcome.operation, outcome.input, outcome.result, timing});
             }});
    }

    Client& client_;
    RunRequest own_;
    RunReport ran_;
    std::vector<Rival> rivals_;
    Observer<RaceOutcome> observer_;
};

} // namespace

void startRace(Client& client, const RunRequest& request, const RunReport& ran,
               Observer<RaceOutcome> observer)
{
    std::make_shared<Race>(client, request, ran, std::move(observer))->tryRival(0);
}

std::string describeRace(const RaceOutcome& outcome)
{
    if (outcome.timing.error)
        return "The race ended early. " + outcome.timing.error->message;
    if (outcome.operation.empty())
        return "No built-in operation makes one of your results from one of your inputs, with its "
               "usual options.";
    const std::string same =
        fmt::format("It makes the same '{}' from '{}'", outcome.result, outcome.input);
    const std::optional<Comparison> comparison = comparisonIn(outcome.timing);
    if (!comparison)
        return fmt::format("There is no race with the built-in {}. {}", outcome.operation,
                           objectionTo(outcome.timing));
    const double percent = 100 * comparison->speedUp;
    return fmt::format(
        "Yours reaches {} % of the built-in {}'s speed. {} in {}, and yours takes {}.",
        percent < 10 ? fmt::format("{:.2g}", percent) : fmt::format("{:.0f}", percent),
        outcome.operation, same,
        formatDuration(estimate(outcome.timing.subjects[1].total.seconds).median),
        formatDuration(estimate(outcome.timing.subjects[0].total.seconds).median));
}

} // namespace kernelpad
