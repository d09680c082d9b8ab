// Parameters and arrays in the host's memory.

#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/writer.h>
#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/generate.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/operations/operations.h>

namespace kernelpad::host {
namespace {

/// More `values` than this go into a file.
constexpr std::size_t mostLiterals = 256;

struct DeviceFact {
    std::string_view name;
    std::string_view property;
    long double most;
};

constexpr DeviceFact deviceFacts[] = {
    {"device.compute_units", "MAX_COMPUTE_UNITS", 0x1p16L},
    {"device.max_work_group_size", "MAX_WORK_GROUP_SIZE", 0x1p16L},
    {"device.local_mem_size", "LOCAL_MEM_SIZE", 0x1p32L},
    {"device.global_mem_size", "GLOBAL_MEM_SIZE", 0x1p48L}};

[[noreturn]] void refuseCycle(const std::string& name)
{
    throw inputError(
        "'{}' depends on itself in a branch that isn't taken, so a program can't put it in "
        "order. Remove that branch.",
        name);
}

void flatten(const Setting& values, std::vector<const std::string*>& leaves)
{
    if (values.kind == Setting::Kind::Text)
        leaves.push_back(&values.text);
    for (const Setting& item : values.items)
        flatten(item, leaves);
}

} // namespace

Symbols Writer::symbols(Cursor& cursor)
{
    const auto number = [this, &cursor](const std::string& name) -> std::optional<Code> {
        if (const auto found = cursor.numbers.find(name); found != cursor.numbers.end())
            return found->second;
        if (const Definition* definition = findNamed(notebook_.params, name)) {
            ParamEntry& param =
                defineParam(static_cast<std::size_t>(definition - notebook_.params.data()));

            cursor.needsSetUp |= param.needsSetUp;
            return param.code;
        }
        if (const Definition* define = defineNamed(notebook_, name))
            return print(cursor, define->value);
        const DeviceFact* fact = std::ranges::find(deviceFacts, name, &DeviceFact::name);
        if (fact == std::end(deviceFacts))
            return std::nullopt;
        cursor.needsSetUp = true;
        return integerCode(dialect_.say("device_fact", fact->property, toLower(fact->property)),
                           {1, fact->most});
    };
    const auto array = [this, &cursor](const std::string& name,
                                       Symbols::Use use) -> std::optional<HostArray> {
        const auto found = arrays_.find(name);
        if (found == arrays_.end())
            return std::nullopt;
        ArrayEntry& entry = found->second;
        cursor.needsSetUp = true;
        declare(entry);
        HostArray host = entry.host;
        if (use == Symbols::Use::Shape)
            return host;
        fill(entry);
        if (use == Symbols::Use::Before && (cursor.amidSteps || cursor.afterSteps))
            host.name = before(entry);
        else if (cursor.amidSteps && entry.changes && cursor.fetched.insert(name).second)
            transfer(cursor, entry, entry.copies.front(), false);
        return host;
    };
    return {number, array};
}

Code Writer::print(Cursor& cursor, const std::string& text, bool asCondition)
{
    const Symbols known = symbols(cursor);
    // An argument or parameter may have a name that no expression can, such as `lambda`.
    if (const std::optional<Code> named = isIdentifier(text) ? known.number(text) : std::nullopt)
        return asCondition ? operators_.toCondition(*named) : *named;
    const expr::Expression expression = expr::Expression::parse(text);
    Printer printer(dialect_, names_, known);
    Code code =
        asCondition ? printer.printCondition(expression.root()) : printer.print(expression.root());
    for (const std::string& line : printer.takePrelude())
        addLine(cursor, line);
    return code;
}

Code Writer::printIndex(Cursor& cursor, const std::string& text)
{
    return operators_.toIndex(print(cursor, text));
}

bool Writer::isTrue(const std::string& text)
{
    Section unused;
    Cursor cursor{.section = &unused};
    for (const auto& [counter, name] : counterNames_)
        cursor.numbers[counter] = integerCode(name, {0, 0x1p62L});
    const Range range = print(cursor, text).range;
    if (range.holds(0) && range.magnitude() != 0)
        throw inputError(
            "A program must know whether '{}' holds before it runs. Write true or false "
            "there, or the name of a parameter.",
            text);
    return !range.holds(0);
}

Writer::ParamEntry& Writer::defineParam(std::size_t index)
{
    ParamEntry& param = params_[index];
    const Definition& definition = notebook_.params[index];
    if (param.code)
        return param;
    if (std::exchange(param.started, true))
        refuseCycle(definition.name);

    Section own;
    Cursor cursor{.section = &own, .cell = {Place::Section::Params, {index}}};
    const ParamResult& result = *findNamed(report_.params, definition.name);
    const Code value = print(cursor, result.value);
    Code code = atPlace(cursor.cell, [&] {
        return result.fileOf.empty() ? print(cursor, definition.value) : value;
    });
    code = value.kind == Kind::Complex ? operators_.toComplex(code)
           : value.kind == Kind::Real  ? operators_.toReal(code)
           : value.range.width() > 64  ? operators_.toInteger(code)
                                       : operators_.toIndex(code);
    add(cursor, "parameter", Operators::cppType(value), param.name, code.text,
        result.fileOf.empty() ? "" : dialect_.say("remark", "from the file of " + result.fileOf));
    std::ranges::move(own.lines,
                      std::back_inserter((cursor.needsSetUp ? inputs_ : parameters_).lines));

    // On another device, what follows from the device's facts has another value.
    const bool mayDiffer = cursor.needsSetUp && code.range.width() <= 64;
    param.needsSetUp = cursor.needsSetUp;
    param.code = {.text = param.name,
                  .kind = value.kind,
                  .range = mayDiffer ? code.range.joined(value.range) : value.range,
                  .width = value.range.width() > 64 ? 128 : 64};
    param.code->natural = param.code->range.low >= 0;
    return param;
}

void Writer::declare(ArrayEntry& array)
{
    if (array.state == State::Shaping)
        refuseCycle(array.definition.name);
    if (array.state != State::Unseen)
        return;
    array.state = State::Shaping;
    std::vector<std::string> entries = array.definition.shape.value_or(std::vector<std::string>());
    if (const std::optional<StepPath> maker = shaperOf(notebook_, array.definition.name)) {
        const OperationCall call = callOf(*findStep(notebook_, *maker));
        entries = resultShape(call.step, *resultNamed(notebook_, call.step, array.definition.name),
                              call.src, array.host.dtype);
    }

    // A file may overrule the notebook's lengths.
    const Shape& shape = array.host.shape;
    const bool padded = array.definition.pad != 0;
    Cursor cursor{.section = &inputs_, .cell = array.cell};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        array.lengths.push_back(std::to_string(shape[axis]));
        if (entries.size() != shape.size())
            continue;
        const Code length = atPlace(array.cell, [&] { return printIndex(cursor, entries[axis]); });
        if (array.definition.file.empty() ||
            length.range.holds(static_cast<long double>(shape[axis])))
            array.lengths.back() = length.text;
    }
    std::vector<std::string> lengths = array.lengths;
    if (padded)
        lengths.back() = std::to_string(shape.back());
    add(cursor, "new_array", array.host.name, dialect_.typeName(array.host.dtype),
        dialect_.list(lengths));
    array.state = State::Shaped;
}

void Writer::fill(ArrayEntry& array)
{
    declare(array);
    if (array.state == State::Filling)
        refuseCycle(array.definition.name);
    if (array.state == State::Filled)
        return;
    array.state = State::Filling;
    const ArrayDef& definition = array.definition;
    Cursor cursor{.section = &inputs_, .cell = array.cell};
    atPlace(array.cell, [&] {
        if (definition.isOutput() || expr::findPattern(definition.init) == expr::Pattern::Zeros)
            return;
        if (!definition.python.empty())
            return fillFromPython(array);
        if (definition.init.empty())
            return fillFromValues(array);
        if (definition.pad == 0)
            return fillFromInit(array, array.host);
        HostArray rows{names_.fresh(array.host.name + "_rows"), array.host.dtype, array.host.shape};
        const Range length = printIndex(cursor, definition.shape.value().back()).range;
        rows.shape.back() =
            static_cast<std::size_t>(std::min<long double>(length.high, rows.shape.back()));
        add(cursor, "new_array", rows.name, dialect_.typeName(rows.dtype),
            dialect_.list(array.lengths));
        fillFromInit(array, rows);
        add(cursor, "copy_rows", rows.name, array.host.name);
    });
    array.state = State::Filled;
}

void Writer::fillFromInit(const ArrayEntry& array, const HostArray& target)
{
    const ArrayDef& definition = array.definition;
    const std::int64_t seed = seedOf(definition);
    Cursor cursor{.section = &inputs_, .cell = array.cell};
    if (expr::findPattern(definition.init))
        return add(cursor, "fill_pattern", trim(definition.init), target.name, seed);

    const expr::Expression init = expr::Expression::parse(definition.init);
    const Code code =
        forElements(cursor, target, static_cast<std::uint64_t>(seed), false, [&](Printer& printer) {
            return operators_.toStorable(printer.print(init.root()), target.dtype);
        });
    // Lines are broken inside brackets, which would otherwise be those of some call.
    const bool isLong = target.name.size() + code.text.size() > 85;
    add(cursor, "store_elements", target.name, code.at(isLong ? Level::Atom : Level::Conditional));
}

void Writer::fillFromValues(const ArrayEntry& array)
{
    const HostArray& host = array.host;
    Cursor cursor{.section = &inputs_, .cell = array.cell};
    if (!array.definition.values || array.definition.pad != 0 ||
        elementCount(host.shape) > mostLiterals) {
        const std::string file = addFile(array.definition.name, dialect_.say("data_extension"),
                                         {.array = array.result->before.value().array});
        return add(cursor, "load_array", host.name, file);
    }
    std::vector<const std::string*> leaves;
    flatten(*array.definition.values, leaves);
    std::vector<std::string> values;
    for (const std::string* leaf : leaves) {
        Code code = print(cursor, *leaf);
        // C++'s braces refuse conversions that might lose something.
        const bool plain =
            code.literal && (code.isInteger() ? code.range.high < 100 : !isInteger(host.dtype));
        code = isInteger(host.dtype) ? operators_.toInteger(code)
                                     : operators_.toStorable(code, host.dtype);
        values.push_back(dialect_.isTyped && !plain
                             ? fmt::format("{}({})", dialect_.typeName(host.dtype), code.text)
                             : code.text);
    }
    add(cursor, "list_values", host.name, join(values));
}

std::string Writer::before(ArrayEntry& array)
{
    if (!array.changes)
        return array.host.name;
    if (array.before.empty()) {
        array.before = names_.fresh(array.host.name + "_before");
        add({.section = &inputs_, .cell = array.cell}, "copy_array", array.before, array.host.name);
    }
    return array.before;
}

Code Writer::forElements(Cursor& cursor, const HostArray& array, std::uint64_t seed, bool selected,
                         const std::function<Code(Printer&)>& body)
{
    Printer printer(dialect_, names_, symbols(cursor));
    printer.forElementsOf(array, seed);
    if (selected)
        printer.useSelection();
    std::vector<std::string> axes;
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis)
        axes.push_back(fmt::format("i{}", axis));

    Code code;
    bool atOnce = true;
    try {
        code = body(printer);
    } catch (const NeedsScalars&) {
        atOnce = false;
        printer.useScalars();
        code = body(printer);
        code.text =
            fmt::format("tabulate({}, lambda i{}{}: {}{})", array.name, axes.empty() ? "" : ", ",
                        join(axes), code.text, selected ? ", at=i" : "");
    }
    for (const std::string& line : printer.takePrelude())
        addLine(cursor, line);

    add(cursor, "open_elements", array.name);
    bool usesAxes = false;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        if (printer.usesIndex(axes[axis])) {
            add(cursor, "axis_index", axis, array.name);
            usesAxes = true;
        }
    if (atOnce && !selected && printer.usesIndex("i"))
        add(cursor, axes.size() == 1 ? "all_indices" : "all_indices_in_shape", array.name);
    if (atOnce && usesAxes)
        add(cursor, selected ? "selected_axis_indices" : "all_axis_indices", join(axes),
            array.name);
    return code;
}

} // namespace kernelpad::host
