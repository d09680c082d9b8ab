// The calls of a notebook's own Python, which an export carries along as functions.py.

#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/writer.h>
#include <kernelpad/expr/check.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/source/source_scanner.h>

#include <fmt/format.h>

namespace kernelpad::host {
namespace {

constexpr auto functionsFile = "functions.py";

} // namespace

std::string Writer::pythonCall(Cursor& cursor, const std::string& function)
{
    if (form_.language == Language::Cpp)
        throw inputError("A C++ program can't call the Python function {}. Export to Python.",
                         function);
    if (!findNamed(files_, functionsFile)) {
        std::vector<std::string> texts;
        for (const SourcePart& part : report_.python.parts)
            texts.push_back(normaliseLines(part.bytes));
        files_.push_back({functionsFile, join(texts, "\n\n")});
    }

    const Symbols known = symbols(cursor);
    const auto isKnown = [&](const std::string& name) {
        return arrays_.contains(name) || known.number(name);
    };
    std::vector<std::string> values;
    for (const PythonArgument& argument : report_.python.function(function).args) {
        const CheckOperand operand = cursor.afterSteps ? checkOperandOf(argument.name, isKnown)
                                                       : CheckOperand{argument.name};
        if (!isKnown(operand.name))
            continue;
        const std::optional<Code> number = known.number(operand.name);
        const auto use = operand.before ? Symbols::Use::Before : Symbols::Use::Elements;
        // The function may change what it is given.
        values.push_back(
            (argument.isPositional ? "" : argument.name + '=') +
            (number ? number->text : known.array(operand.name, use)->name + ".copy()"));
    }
    return fmt::format("functions.{}({})", function, join(values));
}

void Writer::fillFromPython(const ArrayEntry& array)
{
    const ArrayDef& definition = array.definition;
    Cursor cursor{.section = &inputs_, .cell = array.cell};
    const std::string call = pythonCall(cursor, definition.python);
    const std::uint64_t seed = seedOf(definition);
    if (findNamed(files_, functionsFile)->text.find("random") != std::string::npos)
        addLine(cursor, fmt::format("seed_random({})", seed));
    addLine(cursor, definition.pad == 0
                        ? fmt::format("{}.flat[:] = np.ravel({})", array.host.name, call)
                        : fmt::format("{}[..., :{}] = np.reshape({}, {})", array.host.name,
                                      array.lengths.back(), call, dialect_.list(array.lengths)));
}

void Writer::writePythonStep(const StepPath& path, const Counters& counters)
{
    const PythonStep& step = *findStepAs<PythonStep>(notebook_, path);
    Cursor cursor = openStep(
        Stage::Launch, "Call of " + plainLine(step.function),
        "The host does this step, so its arrays come back from the device first.", path, counters);
    const std::string call = pythonCall(cursor, step.function);
    const std::string results = step.writes.size() > 1 ? names_.fresh("results") : "";
    if (step.writes.size() != 1)
        addLine(cursor, results.empty() ? call : results + " = " + call);
    for (std::size_t i = 0; i < step.writes.size(); ++i) {
        const ArrayEntry& to = arrays_.at(step.writes[i]);
        addLine(cursor, fmt::format("{}.flat[:] = np.ravel({})", to.host.name,
                                    results.empty() ? call : fmt::format("{}[{}]", results, i)));
        transfer(cursor, to, to.copies[0], true);
    }
}

void Writer::writePythonCheck(Cursor& cursor, const Check& check)
{
    const std::string call = pythonCall(cursor, check.python);
    if (check.array.empty()) {
        const Code got = operators_.toNumber(print(cursor, check.value));
        return add(cursor, "check_value", "", quote(check.value, form_.language), got.text, call,
                   tolerances(cursor, check, got.isWhole() ? "0" : "1e-5"));
    }
    const HostArray& array = arrays_.at(check.array).host;
    const std::string limits =
        tolerances(cursor, check, fmt::to_string(expr::usualRtol(array.dtype)));
    const bool selects = writeSelection(cursor, check, array);
    addLine(cursor,
            fmt::format(R"(passed &= check("{0}", {1}, np.reshape({2}, {1}.shape){3}, {4}{5}))",
                        check.array, array.name, call, selects ? ".flat[i]" : "", limits,
                        selects ? ", at=i" : ""));
}

} // namespace kernelpad::host
