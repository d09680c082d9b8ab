#include <kernelpad/expr/check.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/protocol/results.h>

#include <fmt/format.h>

namespace kernelpad {

std::vector<ArrayUse> arrayUses(const Notebook& notebook, const RunReport& report)
{
    const std::vector<KernelSignature> noKernels;
    std::vector<ArrayUse> uses;
    for (const StepResult& result : report.steps) {
        if (report.ran && result.launches == 0)
            continue;
        ArrayUse& use =
            uses.emplace_back(ArrayUse{findStep(notebook, result.path), result.launches});
        for (const StepArgument& argument :
             argumentsOf(notebook, *use.step, report.build ? report.build->kernels : noKernels)) {
            if (!argument.array.empty())
                use.takes.insert(argument.array);
            if (argument.mayWrite)
                use.mayWrite.insert(argument.array);
        }
    }
    return uses;
}

CheckedArrays::CheckedArrays(const Notebook& notebook, const RunReport& report)
    : notebook_(notebook), report_(report), uses_(arrayUses(notebook, report))
{
}

std::set<std::string> CheckedArrays::readBy(const std::string& expression) const
{
    expr::Names used = expr::Expression::parse(expression).names();
    used.plain.merge(used.before);
    std::erase_if(used.plain,
                  [this](const std::string& name) { return !findNamed(report_.arrays, name); });
    return used.plain;
}

expr::Names CheckedArrays::namesIn(const Check& check) const
{
    if (check.python.empty())
        return expr::Expression::parse(check.equals).names();
    const auto isKnown = [this](const std::string& name) {
        return findNamed(report_.arrays, name) || findNamed(report_.params, name);
    };
    expr::Names names;
    for (const PythonArgument& argument : report_.python.function(check.python).args) {
        const CheckOperand operand = checkOperandOf(argument.name, isKnown);
        (operand.before ? names.before : names.plain).insert(operand.name);
        if (operand.after)
            names.after.insert(operand.name);
    }
    return names;
}

std::set<std::string> CheckedArrays::subjectsOf(const Check& check) const
{
    return check.array.empty() ? readBy(check.value) : std::set{check.array};
}

std::vector<const ArrayUse*> CheckedArrays::writersFor(const Check& check) const
{
    const std::set<std::string> subjects = subjectsOf(check);
    std::vector<const ArrayUse*> writers;
    for (const ArrayUse& use : uses_)
        if (std::ranges::find_first_of(use.mayWrite, subjects) != use.mayWrite.end())
            writers.push_back(&use);
    return writers;
}

bool CheckedArrays::isOpaque(const Check& check) const
{
    const std::vector<const ArrayUse*> writers = writersFor(check);
    if (!check.python.empty() || writers.size() != 1 || writers[0]->launches > 1)
        return true;
    if (const OperationInfo* operation = operationOf(*writers[0]->step);
        operation && operation->spreadsRounding)
        return true;
    const std::set<std::string> read = readBy(check.equals);
    return read.empty() ? writers[0]->takes.size() > 1
                        : !std::ranges::includes(writers[0]->takes, read);
}

std::vector<std::string> CheckedArrays::plainInputs(const Check& check) const
{
    const expr::Names used = namesIn(check);
    if (!used.before.empty() || !used.after.empty())
        return {};
    std::vector<std::string> inputs;
    for (const ArrayDef& array : notebook_.arrays) {
        const std::optional<ArrayValues>& before = findNamed(report_.arrays, array.name)->before;
        const bool isZeros = array.init == "zeros" || (before && before->summary.norm == 0.0);
        if (used.plain.contains(array.name) && !array.isOutput() && !isZeros &&
            !isSwapped(notebook_, array.name))
            inputs.push_back(array.name);
    }
    return inputs;
}

bool CheckedArrays::isExposed(const std::string& input, const Check& check) const
{
    return std::ranges::none_of(
               notebook_.checks,
               [&](const Check& other) { return subjectsOf(other).contains(input); }) &&
           std::ranges::any_of(writersFor(check), [&](const ArrayUse* writer) {
               return writer->mayWrite.contains(input);
           });
}

bool hasChanged(const ArrayResult& array)
{
    return array.before && array.after &&
           array.before->array.bytes().data() != array.after->array.bytes().data();
}

bool holdsNoValue(const ArrayResult& array)
{
    const ArraySummary& summary = array.after->summary;
    return !array.before && array.after->array.size() > 0 &&
           summary.unwrittenCount + summary.nanCount == array.after->array.size();
}

std::string differenceFrom(const ArrayResult& reference, const ArrayResult* array)
{
    if (!array || array->shape != reference.shape)
        return fmt::format("'{}' has another shape.", reference.name);
    if (array->after->array.bytes().data() == reference.after->array.bytes().data())
        return {};
    expr::MapScope scope;
    scope.arrays = {{"got", array->after->array}, {"want", reference.after->array}};
    std::vector<std::string> conditions{"True"};
    for (const ArrayResult* each : {array, &reference}) {
        if (!each->after->unwritten)
            continue;
        const std::string mask = fmt::format("unwritten{}", conditions.size());
        scope.arrays[mask] = *each->after->unwritten;
        conditions.push_back("not " + mask);
    }
    const auto where = conditions.size() == 1
                           ? std::nullopt
                           : std::optional(expr::Expression::parse(
                                 fmt::to_string(fmt::join(conditions, " and "))));
    const expr::CheckOutcome outcome =
        expr::checkArray("got", expr::Expression::parse("want"), where, {.opaque = true}, scope);
    return outcome.mismatches == 0
               ? ""
               : expr::describeOutcome(outcome, reference.name, reference.shape);
}

} // namespace kernelpad
