// The calls after the last launch.

#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/writer.h>
#include <kernelpad/expr/check.h>
#include <kernelpad/expr/expression.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/protocol/results.h>

#include <cmath>

namespace kernelpad::host {
namespace {

std::string usualRtol(DType dtype)
{
    const double rtol = expr::usualRtol(dtype);
    return rtol == 0 ? "0" : fmt::format("1e{:.0f}", std::log10(rtol));
}

std::vector<DType> typesIn(const std::string& text, const Notebook& notebook,
                           const RunReport& report)
{
    return listOf(CheckedArrays(notebook, report).readBy(text),
                  [&](const std::string& name) { return findNamed(report.arrays, name)->dtype; });
}

/// The NaN of an unwritten output would match that of another, so none may.
bool readsAnOutput(const Check& check, const Notebook& notebook, const RunReport& report)
{
    return check.python.empty() &&
           std::ranges::any_of(CheckedArrays(notebook, report).readBy(check.equals),
                               [&](const std::string& name) {
                                   const ArrayDef* array = findNamed(notebook.arrays, name);
                                   return (!array || array->isOutput()) &&
                                          !isInteger(findNamed(report.arrays, name)->dtype);
                               });
}

} // namespace

void Writer::writeReadBack()
{
    Cursor cursor = open(Stage::ReadBack, "Read-back",
                         "A launch returns at once. A blocking copy waits for the kernels, and "
                         "brings the results to the host.");
    for (const ArrayResult& result : report_.arrays) {
        const ArrayEntry& array = arrays_.at(result.name);
        cursor.cell = array.cell;
        if (!array.changes)
            continue;
        transfer(cursor, array, array.copies[0], false);
        if (notebook_.checks.empty())
            add(cursor, "show", result.name, array.host.name);
    }
    if (cursor.section->lines.empty()) {
        cursor.cell = {};
        cursor.section->sentence =
            "There is nothing to copy, so the host just waits for the kernels.";
        add(cursor, "finish");
    }
}

std::string Writer::tolerances(Cursor& cursor, const Check& check, const std::string& usual)
{
    const auto real = [&](const std::string& text) {
        const Code code = print(cursor, text);
        return code.kind == Kind::Complex ? operators_.toReal(code).text : code.text;
    };
    std::string text = dialect_.say("rtol", check.rtol.empty() ? usual : real(check.rtol));
    if (!check.atol.empty())
        text += dialect_.say("atol", real(check.atol));
    if (readsAnOutput(check, notebook_, report_))
        text +=
            (check.atol.empty() ? dialect_.say("usual_atol") : "") + dialect_.say("no_nan_matches");
    return text;
}

void Writer::writeCheckInLoop(Cursor& cursor, const Check& check, const HostArray& array)
{
    const std::string limits = tolerances(cursor, check, usualRtol(array.dtype));
    const std::string object = names_.fresh("check_" + array.name);
    addLine(cursor, fmt::format(R"(Check {}("{}", {});)", object, check.array, limits));

    const expr::Expression equals = expr::Expression::parse(check.equals);
    const expr::Expression where = expr::Expression::parse(check.where.empty() ? "1" : check.where);
    Code selected;
    const Code want = forElements(cursor, array, 0, false, [&](Printer& printer) {
        selected = printer.printCondition(where.root());
        return printer.print(equals.root());
    });
    std::string indent = "    ";
    if (!check.where.empty()) {
        addLine(cursor, fmt::format("    if ({})", selected.text));
        indent += indent;
    }
    addLine(cursor, fmt::format("{}{}.compare(i, {}{}, {});", indent, object, array.name,
                                isInteger(array.dtype) ? "(i)" : "[i]", want.text));
    addLine(cursor, "}");
    addLine(cursor, fmt::format("passed &= {}.holds();", object));
}

bool Writer::writeSelection(Cursor& cursor, const Check& check, const HostArray& array)
{
    if (check.where.empty())
        return false;
    const expr::Expression where = expr::Expression::parse(check.where);
    const Code chosen = forElements(cursor, array, 0, false, [&](Printer& printer) {
        return printer.printCondition(where.root());
    });
    addLine(cursor, fmt::format("i = select({}, {})", array.name, chosen.text));
    return true;
}

/// The selection comes first: elsewhere the expected value may be undefined, or take long.
void Writer::writeCheckAtOnce(Cursor& cursor, const Check& check, const HostArray& array)
{
    const std::string limits = tolerances(cursor, check, usualRtol(array.dtype));
    const bool selects = writeSelection(cursor, check, array);
    const expr::Expression equals = expr::Expression::parse(check.equals);
    const Code want = forElements(cursor, array, 0, selects,
                                  [&](Printer& printer) { return printer.print(equals.root()); });
    addLine(cursor, fmt::format(R"(passed &= check("{}", {}, {}, {}{}))", check.array, array.name,
                                want.text, limits, selects ? ", at=i" : ""));
}

void Writer::writeValueCheck(Cursor& cursor, const Check& check)
{
    Code got = operators_.toNumber(print(cursor, check.value));
    const Code want = print(cursor, check.equals);
    const DType precision = expr::precisionOfValue(typesIn(check.value, notebook_, report_),
                                                   typesIn(check.equals, notebook_, report_));
    std::string usual = usualRtol(precision);
    if (got.isWhole() && want.isWhole()) {
        usual = "0";
    } else if (got.isWhole()) {
        const Code isWhole =
            operators_.apply("==", want, operators_.apply("floor", operators_.toReal(want)));
        const Code rtol = operators_.literal(expr::usualRtol(precision));
        usual = operators_.choose(isWhole, operators_.literal(std::int64_t{0}), rtol).text;
    }
    if (dialect_.isTyped && got.width > 64)
        got.text = "static_cast<long double>(" + got.text + ')';
    const std::string limits = tolerances(cursor, check, usual);
    add(cursor, "check_value", names_.fresh("check_value"), quote(check.value, form_.language),
        got.text, want.text, limits);
}

void Writer::writeChecks()
{
    if (notebook_.checks.empty())
        return;
    Cursor cursor = open(Stage::Checks, "Checks",
                         "The host works out what the results should be, and compares.");
    cursor.afterSteps = true;
    add(cursor, "start_checks");
    for (std::size_t index = 0; index < notebook_.checks.size(); ++index) {
        const Check& check = notebook_.checks[index];
        cursor.cell = {Place::Section::Checks, {index}};
        atPlace(cursor.cell, [&] {
            if (!check.python.empty())
                return writePythonCheck(cursor, check);
            if (check.array.empty())
                return writeValueCheck(cursor, check);
            const HostArray& array = arrays_.at(check.array).host;
            if (elementCount(array.shape) == 0)
                return;
            if (!dialect_.hasWholeArrays)
                writeCheckInLoop(cursor, check, array);
            else
                writeCheckAtOnce(cursor, check, array);
        });
    }
    cursor.cell = {};
    add(cursor, form_.jupyter ? "exit_in_jupyter" : "exit");
}

} // namespace kernelpad::host
