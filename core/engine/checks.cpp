#include <kernelpad/engine/checks.h>
#include <kernelpad/expr/check.h>

namespace kernelpad {
namespace {

Place checkField(std::size_t index, std::string field)
{
    return {Place::Section::Checks, {index}, std::move(field)};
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

expr::CheckOutcome evaluate(const Check& check, std::size_t index, const StepScope& after)
{
    const Workspace& workspace = after.workspace();
    const expr::Tolerance tolerance = toleranceOf(check, index, after);
    const expr::Expression& equals = workspace.parse(check.equals);
    if (check.array.empty())
        return expr::checkValue(workspace.parse(check.value), equals, tolerance, after);
    const auto where =
        check.where.empty() ? std::nullopt : std::optional(workspace.parse(check.where));
    return expr::checkArray(after.array(check.array, false), equals, where, tolerance, after);
}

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
        field("equals", [&] {
            refuseIf(check.equals.empty(),
                     "Say what the result should equal, such as 2 * a.before.");
            scope.checkNames(check.equals, ofArray);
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

void runChecks(Job& job, const StepScope& after)
{
    for (std::size_t i = 0; i < job.notebook().checks.size(); ++i) {
        const Check& check = job.notebook().checks[i];
        job.channel.send(Progress{Progress::Stage::Checking, "Checking", checkField(i, "")});
        attempt(job.report.errors, checkField(i, "equals"), [&] {
            expr::CheckOutcome outcome = evaluate(check, i, after);
            const std::string message =
                check.array.empty()
                    ? expr::describeOutcome(outcome, check.value, {})
                    : expr::describeOutcome(outcome, check.array, *after.shape(check.array));
            if (!outcome.passed)
                job.report.errors.push_back({ErrorKind::Check, message, checkField(i, "")});
            job.report.checks.push_back({i, std::move(outcome), message});
        });
    }
}

} // namespace kernelpad
