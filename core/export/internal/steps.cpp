// Loops, arguments and launches.

#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/writer.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/operations/operations.h>

#include <QString>
#include <fmt/args.h>

namespace kernelpad::host {
namespace {

std::string titleOf(std::string_view what, const Step& step)
{
    return fmt::format("{} {}", what, plainLine(stepTitle(step)));
}

std::string upperCase(const std::string& word)
{
    return QString::fromStdString(word).toUpper().toStdString();
}

} // namespace

Writer::Cursor Writer::openStep(Stage stage, std::string title, std::string sentence,
                                const StepPath& path, const Counters& counters)
{
    Section* section = open(stage, std::move(title), std::move(sentence), stepPlace(path)).section;
    section->depth = static_cast<int>(path.size()) - (stage == Stage::LoopEnd ? 0 : 1);
    return {.section = section, .cell = section->cell, .numbers = counters, .amidSteps = true};
}

void Writer::writeSteps(StepPath path, const Counters& counters)
{
    for (path.push_back(0); findStep(notebook_, path); ++path.back())
        atPlace(stepPlace(path), [&] {
            if (findStepAs<LoopStep>(notebook_, path))
                writeLoop(path, counters);
            else if (findStepAs<PythonStep>(notebook_, path))
                writePythonStep(path, counters);
            else if (launches_.contains(path))
                writeLaunch(path, counters);
            else
                writeInNumPy(path, counters);
        });
}

void Writer::writeLoop(const StepPath& path, Counters counters)
{
    const Step& step = *findStep(notebook_, path);
    const LoopStep& loop = *step.as<LoopStep>();
    Cursor head = openStep(Stage::Loop, step.name.empty() ? "Loop" : titleOf("Loop", step),
                           "The host repeats the launches, while the arrays stay on the device.",
                           path, counters);
    Code passes = printIndex(head, loop.repeat);
    if (dialect_.isTyped && !head.fetched.empty()) {
        const std::string limit = names_.fresh("passes");
        add(head, "parameter", "Int", limit, passes.text, "");
        passes = integerCode(limit, passes.range);
    }
    const std::string counter = !loop.index.empty() ? counterNames_.at(loop.index)
                                : dialect_.isTyped  ? names_.fresh("pass")
                                                    : "_";
    add(head, "open_loop", counter, passes.text, passes.at(Level::Sum));
    if (!loop.index.empty())
        counters[loop.index] = integerCode(counter, {0, std::max(passes.range.high - 1, 0.0L)});
    writeSteps(path, counters);

    std::vector<std::string> sentences;
    if (!loop.swap.empty())
        sentences.emplace_back("The buffers change names, and nothing is copied.");
    if (!loop.condition.empty())
        sentences.emplace_back(
            "The host decides whether to go on, so it has to wait for any array that it looks at.");
    if (sentences.empty() && loop.steps.empty())
        add(head, "empty_loop");
    Cursor end = sentences.empty() ? Cursor{&sections_.back()}
                                   : openStep(Stage::LoopEnd, "After each pass",
                                              join(sentences, " "), path, counters);
    for (std::size_t i = 0; i < loop.swap.size(); i += 2)
        add(end, "swap", arrays_.at(loop.swap[i]).copies[0].name,
            arrays_.at(loop.swap[i + 1]).copies[0].name);
    if (!loop.condition.empty()) {
        add(end, "if", operators_.apply("not", print(end, loop.condition, true)).text);
        add(end, "break");
    }
    if (const std::string close = dialect_.say("close_loop"); !close.empty())
        end.section->lines.push_back({std::string(4 * path.size() - 4, ' ') + close, head.cell});
}

std::string Writer::numberValue(Cursor& cursor, const NumberField& field)
{
    const TypeLayout& type = field.type;
    std::vector<Code> lanes;
    for (const std::string& text : field.lanes)
        lanes.push_back(print(cursor, text));
    if (lanes.size() == 1 && lanes[0].kind == Kind::Complex && type.lanes == 2 &&
        type.scalar >= DType::Float32)
        return fmt::format("{}({})", dialect_.typeName(complexOfLanes(type.scalar)), lanes[0].text);
    lanes.resize(type.lanes, Code(lanes[0]));

    const bool half = type.scalar == DType::Float16;
    const std::string own = dialect_.typeName(type.scalar);
    const std::string scalar =
        half ? own : dialect_.say("scalar_type", own, openClName(type.scalar));
    std::vector<std::string> values;
    for (const Code& lane : lanes) {
        const Code value = isInteger(type.scalar) && !dialect_.isTyped ? operators_.toInteger(lane)
                           : lane.kind == Kind::Complex                ? operators_.toReal(lane)
                                                                       : lane;
        values.push_back(dialect_.isTyped || type.lanes == 1
                             ? fmt::format("{}({})", scalar, value.text)
                             : value.text);
    }
    if (type.lanes == 1)
        return values[0];
    values.resize(type.size / itemSize(type.scalar), "0"); // a vector of three has room for four
    return dialect_.say(half ? "half_vector" : "vector", scalar, half ? values.size() : type.lanes,
                        join(values));
}

std::string Writer::valueOf(Cursor& cursor, const KernelArgument& argument,
                            const ValueArgument& given)
{
    std::vector<std::string> values;
    for (const NumberField& field : given.fields)
        values.push_back(numberValue(cursor, field));
    if (argument.type.kind == TypeLayout::Kind::Number)
        return values.front();
    const std::string name = names_.fresh(argument.name);
    add(cursor, "open_struct", name, argument.type.size);
    for (std::size_t i = 0; i < values.size(); ++i)
        add(cursor, "struct_field", name, given.fields[i].offset, values[i],
            plainLine(given.fields[i].label));
    add(cursor, "close_struct");
    return name;
}

/// An array that is used in another form than its first goes there by way of the host.
std::string Writer::valueOf(Cursor& cursor, const KernelArgument& argument,
                            const ArrayArgument& given)
{
    if (given.array.empty())
        return dialect_.say("null_buffer");
    const ArrayEntry& array = arrays_.at(given.array);
    const DeviceCopy wanted = copyFor(argument, given);
    const auto copy =
        std::ranges::find_if(array.copies, std::bind_front(&DeviceCopy::sameForm, &wanted));
    if (copy != array.copies.begin()) {
        transfer(cursor, array, array.copies[0], false);
        transfer(cursor, array, *copy, true);
        if (argument.writable)
            cursor.detours.emplace_back(given.array, copy - array.copies.begin());
    }
    if (!given.isPart())
        return copy->name + (copy->dimensions == 0 ? "" : ".image");
    const std::string offset = given.offset.empty() ? "0" : given.offset;
    const auto inBytes = [&](const std::string& count) {
        return printIndex(cursor, fmt::format("({}) * {}", count, itemSize(array.host.dtype))).text;
    };
    const std::string name = names_.fresh(argument.name + "_part");
    add(cursor, "new_part", name, copy->name, inBytes(offset),
        inBytes(given.count.empty() ? fmt::format("{}.size - ({})", given.array, offset)
                                    : given.count));
    return name;
}

std::string Writer::valueOf(Cursor& cursor, const KernelArgument& argument,
                            const LocalArgument& given)
{
    const TypeLayout& type = argument.type;
    Code size = operators_.literal(std::uint64_t{std::max<std::size_t>(type.size, 1)});
    if (type.kind == TypeLayout::Kind::Number && type.scalar != DType::Float16)
        size.text = dialect_.say("size_of",
                                 std::string(openClName(type.scalar)) +
                                     (type.lanes > 1 ? std::to_string(type.lanes) : ""),
                                 size.text);
    const std::string bytes = operators_.apply("*", printIndex(cursor, given.count), size).text;
    const std::string name = names_.fresh(argument.name);
    add(cursor, "new_local", name, bytes);
    return dialect_.say("local", name, bytes);
}

/// It is made with the buffers, outside any loop, since PoCL frees one that a queued launch needs.
std::string Writer::valueOf(Cursor& cursor, const KernelArgument& argument,
                            const SamplerArgument& given)
{
    const std::string name = names_.fresh(argument.name);
    add({.section = &*std::ranges::find(sections_, Stage::Buffers, &Section::stage),
         .cell = cursor.cell},
        "new_sampler", name, dialect_.say(isTrue(given.normalized) ? "yes" : "no"),
        upperCase(given.address), upperCase(given.filter));
    return name;
}

void Writer::writeLaunch(const StepPath& path, const Counters& counters)
{
    const Launchable& launch = launches_.at(path);
    const Step& original = *findStep(notebook_, path);
    Cursor cursor =
        openStep(Stage::Arguments, titleOf("Arguments of", original),
                 "They are set by position, with the kernel's exact types.", path, counters);

    std::vector<std::string> local = launch.sizes.local;
    for (std::size_t axis = 0; axis < local.size(); ++axis)
        local[axis] =
            (cursor.numbers[fmt::format("local{}", axis)] = printIndex(cursor, local[axis])).text;

    for (std::size_t index = 0; index < launch.args.size(); ++index) {
        const KernelArgument& argument = launch.signature.args[index];
        const std::string value =
            std::visit([&](const auto& given) { return valueOf(cursor, argument, given); },
                       launch.args[index]);
        add(cursor, "set_argument", launch.object, index, value, plainLine(argument.name));
    }

    const char* sentence =
        local.empty() ? "One work-item for each global index; the driver groups them."
                      : "One work-item for each global index, in groups of the local size.";
    cursor.section =
        openStep(Stage::Launch, titleOf("Launch of", original), sentence, path, {}).section;
    writeEnqueue(cursor, launch, local);
    for (const auto& [name, copy] : cursor.detours) {
        const ArrayEntry& array = arrays_.at(name);
        transfer(cursor, array, array.copies[copy], false);
        transfer(cursor, array, array.copies[0], true);
    }
}

void Writer::writeEnqueue(Cursor& cursor, const Launchable& launch,
                          const std::vector<std::string>& local)
{
    const KernelStep& step = launch.sizes;
    std::vector<std::string> global;
    std::vector<std::string> guards;
    for (const std::string& text : step.global) {
        const Code size = printIndex(cursor, text);
        global.push_back(size.text);
        if (size.range.low <= 0)
            guards.push_back(size.at(Level::Sum) + " > 0");
    }
    std::vector<std::string> offset;
    for (const std::string& text : step.offset)
        offset.push_back(printIndex(cursor, text).text);
    const auto range = [&](const std::vector<std::string>& sizes) {
        return sizes.empty() ? dialect_.say("no_range")
                             : dialect_.say("range", dialect_.list(sizes));
    };
    if (!guards.empty())
        add(cursor, "if", join(guards, ' ' + dialect_.say("and") + ' '));
    addLine(cursor, (guards.empty() ? "" : "    ") +
                        dialect_.say(offset.empty() ? "launch" : "launch_at", launch.object,
                                     range(global), range(local), range(offset)));
}

void Writer::writeInNumPy(const StepPath& path, const Counters& counters)
{
    const Step& step = *findStep(notebook_, path);
    Cursor cursor = openStep(Stage::Launch, titleOf("In place of", step),
                             "Kernelpad does this on the device. Here NumPy does it on the host.",
                             path, counters);
    const OperationInfo& operation = *operationOf(step);
    const OperationCall call = callOf(step);
    const std::string form = operation.numpy(call);
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    for (const OperandInfo& operand : operation.args) {
        const auto use = operand.isWritten() ? Symbols::Use::Shape : Symbols::Use::Elements;
        values.push_back(fmt::arg(operand.name.c_str(),
                                  symbols(cursor).array(arrayFor(step, operand), use)->name));
    }
    for (const OptionInfo& option : operation.options) {
        const std::string text = call.option(option.name);
        const Code code = option.kind == OptionInfo::Kind::Flag ? print(cursor, text, true)
                                                                : printIndex(cursor, text);
        values.push_back(fmt::arg(option.name.c_str(), code.at(Level::Atom)));
    }
    const ArrayEntry& to = arrays_.at(arrayFor(step, operation.result()));
    addLine(cursor, fmt::format("{}.flat[:] = {}", to.host.name, fmt::vformat(form, values)));
    transfer(cursor, to, to.copies[0], true);
}

} // namespace kernelpad::host
