#include <kernelpad/engine/checks.h>
#include <kernelpad/engine/python/python_calls.h>
#include <kernelpad/expr/check.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/values/step_scope.h>
#include <kernelpad/protocol/results.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

Place checkField(std::size_t index, std::string field)
{
    return {Place::Section::Checks, {index}, std::move(field)};
}

const char* expectationKey(const Check& check)
{
    return check.python.empty() ? "equals" : "python";
}

expr::Tolerance toleranceOf(const Check& check, std::size_t index, const StepScope& scope)
{
    const auto read = [&](const std::string& text, const char* field) -> std::optional<double> {
        if (text.empty())
            return std::nullopt;
        return atPlace(checkField(index, field), [&] {
            const double value = expr::toDouble(scope.evaluate(text), "A tolerance");
            if (!(value >= 0))
                throw Error(ErrorKind::Input, "A tolerance must be zero or more.");
            return value;
        });
    };
    return {read(check.rtol, "rtol"), read(check.atol, "atol")};
}

/// The names in a check: those of a step, with the arrays as the run has left them.
class ResultScope : public StepScope {
public:
    explicit ResultScope(const Job& job)
        : StepScope(job.workspace,
                    [&job](const ArrayDef& array) {
                        return findNamed(job.report.arrays, array.name)->after->array;
                    }),
          arrays_(job.report.arrays)
    {
    }

    std::optional<Array> unwritten(const std::string& name) const override
    {
        return findNamed(arrays_, name)->after->unwritten;
    }

private:
    const std::vector<ArrayResult>& arrays_;
};

/// The results, and beside them what a check's Python function has returned.
class ReferenceScope : public ResultScope {
public:
    static constexpr auto name = "python_reference_";

    ReferenceScope(const ResultScope& results, Array reference)
        : ResultScope(results), reference_(std::move(reference))
    {
    }

    std::optional<Shape> shape(const std::string& of) const override
    {
        return of == name ? reference_.shape() : ResultScope::shape(of);
    }

    Array array(const std::string& of, bool before) const override
    {
        return of == name ? reference_ : ResultScope::array(of, before);
    }

    std::optional<Array> unwritten(const std::string& of) const override
    {
        return of == name ? std::nullopt : ResultScope::unwritten(of);
    }

private:
    Array reference_;
};

/// The check with `moment`, such as ".before", after each array of `names` whose elements its
/// `equals` reads without one.
Check withMoment(Check check, const std::vector<std::string>& names, std::string_view moment)
{
    for (const std::string& name : names) {
        for (auto places = findMentions(check.equals, name); !places.empty(); places.pop_back()) {
            const std::size_t end = places.back() + name.size();
            const std::string_view rest = std::string_view(check.equals).substr(end);
            if (!rest.starts_with('.') || rest.starts_with(".real") || rest.starts_with(".imag"))
                check.equals.insert(end, moment);
        }
    }
    return check;
}

/// Gives the verdicts on the results of one run.
class Judge {
public:
    explicit Judge(Job& job) : job_(job), scope_(job), arrays_(job.notebook(), job.report) {}

    void judge(std::size_t index)
    {
        const Check& check = job_.notebook().checks[index];
        expr::CheckOutcome outcome = evaluate(check, index);
        Problem problem{ErrorKind::Check,
                        check.array.empty() ? expr::describeOutcome(outcome, check.value, {})
                                            : expr::describeOutcome(outcome, check.array,
                                                                    *scope_.shape(check.array)),
                        checkField(index, "")};
        askAboutChangedInputs(check, index, outcome, problem);
        if (outcome.failed)
            markFailures(check.array, *std::exchange(outcome.failed, std::nullopt));
        if (const std::optional<Array> expected = std::exchange(outcome.expected, std::nullopt))
            keepExpected(check.array, *expected);
        if (!outcome.passed)
            job_.report.errors.push_back(problem);
        job_.report.checks.push_back({index, std::move(outcome), problem.message});
    }

private:
    /// Adds a check's failing elements to those of the array's other checks.
    void markFailures(const std::string& name, Array failed)
    {
        ArrayResult& result = *findNamed(job_.report.arrays, name);
        if (result.failed) {
            ArrayBuilder both(DType::Bool, failed.shape());
            std::ranges::transform(failed.bytes(), result.failed->bytes(), both.bytes().begin(),
                                   std::bit_or());
            failed = std::move(both).finish();
        }
        result.failedCount =
            static_cast<std::size_t>(std::ranges::count(failed.bytes(), std::byte{1}));
        result.failed = job_.channel.arrays().share(failed);
    }

    /// Merges the expected values of an array's failing checks, which mostly cover different parts
    /// of it. Outside its own part, a check's expected values equal the array's.
    void keepExpected(const std::string& name, Array expected)
    {
        ArrayResult& result = *findNamed(job_.report.arrays, name);
        if (result.expected) {
            const std::size_t size = itemSize(expected.dtype());
            ArrayBuilder both(expected.dtype(), expected.shape());
            for (std::size_t at = 0; at < both.bytes().size(); at += size) {
                const std::span old = result.expected->bytes().subspan(at, size);
                const bool isOpen =
                    std::ranges::equal(old, result.after->array.bytes().subspan(at, size));
                std::ranges::copy(isOpen ? expected.bytes().subspan(at, size) : old,
                                  both.bytes().subspan(at).begin());
            }
            expected = std::move(both).finish();
        }
        result.expected = job_.channel.arrays().share(expected);
    }

    /// The arrays that `earlier` names are read as they were before the steps.
    expr::CheckOutcome evaluate(const Check& check, std::size_t index,
                                const std::vector<std::string>& earlier = {}) const
    {
        if (check.python.empty())
            return compare(check, withMoment(check, earlier, ".before").equals, index, scope_);
        return compare(
            check, std::string(ReferenceScope::name) + (check.array.empty() ? "[0]" : ""), index,
            ReferenceScope(scope_, callPythonCheck(job_, check, scope_, earlier)));
    }

    expr::CheckOutcome compare(const Check& check, const std::string& expected, std::size_t index,
                               const StepScope& scope) const
    {
        const Workspace& workspace = job_.workspace;
        expr::Tolerance tolerance = toleranceOf(check, index, scope);
        tolerance.opaque = arrays_.isOpaque(check);
        const expr::Expression& equals = workspace.parse(expected);
        if (check.array.empty())
            return expr::checkValue(workspace.parse(check.value), equals, tolerance, scope);
        const auto where =
            check.where.empty() ? std::nullopt : std::optional(workspace.parse(check.where));
        return expr::checkArray(check.array, equals, where, tolerance, scope);
    }

    /// A plain `a` is the array after the steps. A kernel that spoils an input could so make any
    /// result seem right.
    void askAboutChangedInputs(const Check& check, std::size_t index, expr::CheckOutcome& outcome,
                               Problem& problem) const
    {
        std::vector<std::string> changed;
        bool spoilt = false;
        for (const std::string& name : arrays_.plainInputs(check)) {
            const ArrayResult& input = *findNamed(job_.report.arrays, name);
            if (!hasChanged(input))
                continue;
            changed.push_back(name);
            const auto isConstant = [](const ArraySummary& all) { return all.min == all.max; };
            const bool isWiped =
                isConstant(input.after->summary) && !isConstant(input.before->summary);
            spoilt = spoilt || isWiped || arrays_.isExposed(name, check);
        }
        if (changed.empty() || (outcome.passed && !spoilt))
            return;
        bool passesBefore = false;
        std::vector<Problem> ignored;
        attempt(ignored, {}, [&] { passesBefore = evaluate(check, index, changed).passed; });
        if (passesBefore == outcome.passed)
            return;

        const std::string& name = changed.front();
        const std::string stem = name + (check.python.empty() ? '.' : '_');
        const auto offer = [&](const std::string& moment) {
            if (check.python.empty())
                problem.fixes.push_back({.label = "Use " + stem + moment,
                                         .check = withMoment(check, changed, '.' + moment)});
        };
        offer("before");
        if (passesBefore) {
            problem.message += fmt::format(" The steps changed '{}', and the check holds for its "
                                           "first values: write {}before.",
                                           name, stem);
            return;
        }
        outcome.passed = false;
        problem.message = fmt::format(
            "The steps changed '{0}', and the check holds only for the changed values. Write "
            "{1}before for the input as it was, or {1}after if the changed values are meant.",
            name, stem);
        offer("after");
    }

    Job& job_;
    ResultScope scope_;
    CheckedArrays arrays_;
};

} // namespace

void inspectChecks(Job& job)
{
    const StepScope scope(job.workspace);
    for (std::size_t i = 0; i < job.notebook().checks.size(); ++i) {
        const Check& check = job.notebook().checks[i];
        const auto field = [&](const char* name, const std::function<void()>& action) {
            attempt(job.report.errors, checkField(i, name), action);
        };
        const auto refuseIf = [](bool fault, const char* message) {
            if (fault)
                throw Error(ErrorKind::Input, message);
        };
        const bool ofArray = !check.array.empty();
        field(ofArray ? "array" : "value", [&] {
            refuseIf(ofArray != check.value.empty(), "A check is of either an array or a value.");
            if (ofArray)
                job.workspace.definition(check.array);
            else
                scope.checkNames(check.value, false);
        });
        field(expectationKey(check), [&] {
            refuseIf(check.equals.empty() && check.python.empty(),
                     "Say what the result should equal, such as 2 * a.before.");
            refuseIf(!check.equals.empty() && !check.python.empty(),
                     "A check has either 'equals' or 'python'.");
            if (check.python.empty())
                scope.checkNames(check.equals, ofArray);
            else
                requireOperands(job.workspace.python().function(check.python), scope, true);
        });
        field("where", [&] {
            refuseIf(!ofArray && !check.where.empty(),
                     "Only a check of an array can have 'where'.");
            if (!check.where.empty())
                scope.checkNames(check.where, true);
        });
        field("", [&] { toleranceOf(check, i, scope); });
    }
}

void runChecks(Job& job)
{
    Judge judge(job);
    for (std::size_t i = 0; i < job.notebook().checks.size(); ++i) {
        job.channel.send(Progress{Progress::Stage::Checking, "Checking", checkField(i, "")});
        attempt(job.report.errors, checkField(i, expectationKey(job.notebook().checks[i])),
                [&] { judge.judge(i); });
    }
}

} // namespace kernelpad
