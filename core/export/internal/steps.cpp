// Loops, arguments and launches.

#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/writer.h>
#include <kernelpad/model/text.h>
#include <kernelpad/notebook/bind_argument.h>
#include <kernelpad/notebook/operations.h>

#include <QString>

namespace kernelpad::host {
namespace {

std::string titleOf(std::string_view what, const Step& step)
{
    return fmt::format("{} {}", what, plainLine(stepTitle(step)));
}

std::string textOf(const std::vector<Setting>& settings, std::string_view key,
                   const std::string& otherwise)
{
    const Setting* setting = findSetting(settings, key);
    return setting && !trim(setting->text).empty() ? setting->text : otherwise;
}

/// An inspection tests no argument in a loop that makes no pass.
const Setting& require(const Setting* setting, const std::string& name)
{
    if (!setting)
        throw Error(ErrorKind::Argument,
                    fmt::format("'{}' has no value that suits its type.", name));
    return *setting;
}

const Setting& laneOf(const Setting& setting, std::size_t lane)
{
    if (setting.kind != Setting::Kind::List)
        return setting;
    return require(lane < setting.items.size() ? &setting.items[lane] : nullptr, setting.key);
}

/// The step's own, or else the one that the kernel requires, or else none.
std::vector<std::string> localSizeOf(const Step& step, const KernelSignature& kernel)
{
    if (!step.local.empty())
        return step.local;
    std::vector<std::string> local;
    for (const std::size_t length : kernel.requiredLocalSize)
        if (local.size() < step.global.size())
            local.push_back(std::to_string(length));
    return local;
}

} // namespace

void Writer::writeSteps(StepPath path, const std::map<std::string, Code>& counters)
{
    const std::vector<Step>& steps =
        path.empty() ? notebook_.steps : findStep(notebook_, path)->steps;
    for (path.push_back(0); path.back() < steps.size(); ++path.back())
        atPlace({Place::Section::Steps, path}, [&] {
            if (steps[path.back()].isLoop())
                writeLoop(path, counters);
            else if (launches_.contains(path))
                writeLaunch(path, counters);
            else
                writeTransform(path, counters);
        });
}

void Writer::writeLoop(const StepPath& path, std::map<std::string, Code> counters)
{
    const Step& loop = *findStep(notebook_, path);
    const Place cell{Place::Section::Steps, path};
    const int depth = static_cast<int>(path.size()) - 1;
    Cursor head =
        open(Stage::Loop, loop.name.empty() ? "Loop" : titleOf("Loop", loop),
             "The host repeats the launches, while the arrays stay on the device.", cell, depth);
    head.numbers = counters;
    head.amidSteps = true;
    Code passes = printIndex(head, *loop.repeat);
    if (cpp_ && !head.fetched.empty()) {
        const std::string limit = names_.fresh("passes");
        add(head, "", "const Int {} = {};", limit, passes.text);
        passes = integerCode(limit, passes.range);
    }
    const std::string counter = !loop.index.empty() ? counterNames_.at(loop.index)
                                : cpp_              ? names_.fresh("pass")
                                                    : "_";
    add(head, "for {0} in range({1}):", "for (Int {0} = 0; {0} < {2}; ++{0}) {{", counter,
        passes.text, passes.at(Level::Sum));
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
        add(head, "    pass", "");
    Cursor end = sentences.empty() ? Cursor{&sections_.back(), cell}
                                   : open(Stage::LoopEnd, "After each pass", join(sentences, " "),
                                          cell, depth + 1);
    end.numbers = counters;
    end.amidSteps = true;
    for (std::size_t i = 0; i < loop.swap.size(); i += 2)
        add(end, "{0}, {1} = {1}, {0}", "std::swap({0}, {1});",
            arrays_.at(loop.swap[i]).holders[0].name, arrays_.at(loop.swap[i + 1]).holders[0].name);
    if (!loop.condition.empty()) {
        add(end, "if {}:", "if ({})",
            operators_.apply("not", print(end, loop.condition, true)).text);
        add(end, "    break", "    break;");
    }
    if (cpp_)
        end.section->lines.push_back({std::string(4 * path.size() - 4, ' ') + '}', cell});
}

std::string Writer::numberValue(Cursor& cursor, const TypeLayout& type, const Setting& setting)
{
    std::vector<Code> lanes;
    for (std::size_t lane = 0; lane < type.lanes; ++lane)
        lanes.push_back(lane > 0 && setting.kind != Setting::Kind::List
                            ? lanes[0]
                            : print(cursor, laneOf(setting, lane).text));
    if (setting.kind == Setting::Kind::Text && lanes[0].kind == Kind::Complex && type.lanes == 2 &&
        type.scalar >= DType::Float32)
        return fmt::format(
            "{}({})",
            typeName(type.scalar == DType::Float32 ? DType::Complex64 : DType::Complex128),
            lanes[0].text);

    const bool half = type.scalar == DType::Float16;
    const std::string scalar =
        cpp_ && !half ? "cl_" + std::string(openClName(type.scalar)) : typeName(type.scalar);
    std::vector<std::string> values;
    for (const Code& lane : lanes) {
        const Code value = isInteger(type.scalar) && !cpp_
                               ? operators_.toInteger(operators_.toNumber(lane))
                           : lane.kind == Kind::Complex ? operators_.toReal(lane)
                                                        : lane;
        values.push_back(cpp_ || type.lanes == 1 ? fmt::format("{}({})", scalar, value.text)
                                                 : value.text);
    }
    if (type.lanes == 1)
        return values[0];
    values.resize(type.size / itemSize(type.scalar), "0"); // a vector of three has room for four
    return fmt::format(fmt::runtime(!cpp_  ? "np.array([{2}], {0})"
                                    : half ? "std::array<{0}, {1}>{{{2}}}"
                                           : "{0}{1}{{{{{2}}}}}"),
                       scalar, half ? values.size() : type.lanes, join(values));
}

void Writer::collectFields(Cursor& cursor, const TypeLayout& type, const Setting& setting,
                           std::size_t offset, const std::string& label, Fields& fields)
{
    if (type.kind == TypeLayout::Kind::Number) {
        fields.emplace_back(offset, numberValue(cursor, type, setting), label);
    } else if (type.kind == TypeLayout::Kind::Array) {
        const TypeLayout& element = type.members.front();
        for (std::size_t i = 0; i < type.lanes; ++i)
            collectFields(cursor, element, laneOf(setting, i), offset + i * element.size,
                          fmt::format("{}[{}]", label, i), fields);
    } else {
        for (const TypeLayout& member : type.members)
            collectFields(cursor, member,
                          require(findSetting(setting.items, member.fieldName), member.fieldName),
                          offset + member.offset,
                          label + (label.empty() ? "" : ".") + member.fieldName, fields);
    }
}

/// It is made with the buffers, outside any loop, since PoCL frees one that a queued launch needs.
std::string Writer::samplerValue(const Place& cell, const Setting& setting)
{
    const Cursor cursor{.section = &*std::ranges::find(sections_, Stage::Buffers, &Section::stage),
                        .cell = cell};
    const std::string name = names_.fresh(setting.key);
    const auto word = [&](std::string_view key, const char* usual) {
        const std::string text = textOf(setting.items, key, usual);
        require(isIdentifier(text) ? &setting : nullptr, setting.key);
        return QString::fromStdString(text).toUpper().toStdString();
    };
    add(cursor, "{} = cl.Sampler(context, {}, cl.addressing_mode.{}, cl.filter_mode.{})",
        "const cl::Sampler {}(context, {}, CL_ADDRESS_{}, CL_FILTER_{});", name,
        isTrue(textOf(setting.items, "normalized", "0")) ? (cpp_ ? "CL_TRUE" : "True")
                                                         : (cpp_ ? "CL_FALSE" : "False"),
        word("address", "clamp_to_edge"), word("filter", "nearest"));
    return name;
}

/// For any argument but an array.
std::string Writer::argumentValue(Cursor& cursor, const KernelArgument& argument,
                                  const Setting& setting)
{
    if (argument.kind == KernelArgument::Kind::Sampler)
        return samplerValue(cursor.cell, setting);
    if (argument.kind == KernelArgument::Kind::Pointer) {
        const TypeLayout& type = argument.type;
        Code size = operators_.literal(std::uint64_t{std::max<std::size_t>(type.size, 1)});
        if (cpp_ && type.kind == TypeLayout::Kind::Number && type.scalar != DType::Float16)
            size.text = fmt::format("sizeof(cl_{}{})", openClName(type.scalar),
                                    type.lanes > 1 ? std::to_string(type.lanes) : "");
        const Code count = printIndex(cursor, textOf(setting.items, "local", setting.text));
        const std::string bytes = operators_.apply("*", count, size).text;
        if (cpp_)
            return "cl::Local(" + bytes + ')';
        // PyOpenCL's type hints for set_arg leave out LocalMemory.
        const std::string name = names_.fresh(argument.name);
        add(cursor, "{}: Any = cl.LocalMemory({})  # bytes", "", name, bytes);
        return name;
    }
    if (argument.type.kind == TypeLayout::Kind::Number)
        return numberValue(cursor, argument.type, setting);

    Fields fields;
    collectFields(cursor, argument.type, setting, 0, "", fields);
    const std::string name = names_.fresh(argument.name);
    add(cursor, "{} = pack({}, {{", "Struct<{1}> {0};", name, argument.type.size);
    for (const auto& [offset, value, label] : fields)
        add(cursor, "    {1}: {2},  # {3}", "{0}.put({1}, {2}); // {3}", name, offset, value,
            plainLine(label));
    add(cursor, "}})", "");
    return name;
}

void Writer::writeLaunch(const StepPath& path, const std::map<std::string, Code>& counters)
{
    const Launchable& launch = launches_.at(path);
    const Step& step = *launch.step;
    const Step& original = *findStep(notebook_, path);
    const KernelSignature& kernel = *launch.signature;
    const Place cell{Place::Section::Steps, path};
    const int depth = static_cast<int>(path.size()) - 1;
    Cursor cursor = open(Stage::Arguments, titleOf("Arguments of", original),
                         "They are set by position, with the kernel's exact types.", cell, depth);
    cursor.numbers = counters;
    cursor.amidSteps = true;

    std::vector<std::string> local = localSizeOf(step, kernel);
    for (std::size_t axis = 0; axis < local.size(); ++axis)
        local[axis] =
            (cursor.numbers[fmt::format("local{}", axis)] = printIndex(cursor, local[axis])).text;

    // An array that is used in another form than its first goes there by way of the host.
    std::vector<std::pair<const ArrayEntry*, const Holder*>> detours;
    for (std::size_t index = 0; index < kernel.args.size(); ++index) {
        const KernelArgument& argument = kernel.args[index];
        std::string value;
        if (takesArray(argument)) {
            const ArrayEntry& array = arrays_.at(arrayFor(step, argument));
            const Holder wanted = holderFor(step, argument);
            const Holder& holder = *std::ranges::find_if(
                array.holders, [&](const Holder& other) { return other.sameForm(wanted); });
            value = holder.name + (holder.dimensions == 0 ? "" : ".image");
            if (&holder != array.holders.data()) {
                transfer(cursor, array, array.holders[0], false);
                transfer(cursor, array, holder, true);
                if (argument.writable)
                    detours.emplace_back(&array, &holder);
            }
        } else {
            const Setting* given = findSetting(step.args, argument.name);
            value = argumentValue(cursor, argument,
                                  given ? *given
                                        : Setting{.key = argument.name, .text = argument.name});
        }
        add(cursor, "{}.set_arg({}, {})  # {}", "{}.setArg({}, {}); // {}", launch.object, index,
            value, plainLine(argument.name));
    }

    cursor.section =
        open(Stage::Launch, titleOf("Launch of", original),
             local.empty() ? "One work-item for each global index; the driver groups them."
                           : "One work-item for each global index, in groups of the local size.",
             cell, depth)
            .section;
    writeEnqueue(cursor, launch, local);
    for (const auto& [array, holder] : detours) {
        transfer(cursor, *array, *holder, false);
        transfer(cursor, *array, array->holders[0], true);
    }
}

void Writer::writeEnqueue(Cursor& cursor, const Launchable& launch,
                          const std::vector<std::string>& local)
{
    const Step& step = *launch.step;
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
    const auto range = [&](const std::vector<std::string>& sizes) -> std::string {
        if (sizes.empty())
            return cpp_ ? "cl::NullRange" : "None";
        return cpp_ ? "cl::NDRange(" + list(sizes) + ')' : list(sizes);
    };
    const std::string guard = join(guards, cpp_ ? " && " : " and ");
    if (!guard.empty())
        add(cursor, "if {}:", "if ({})", guard);
    add(cursor,
        offset.empty() ? "{0}cl.enqueue_nd_range_kernel(queue, {1}, {3}, {4})"
                       : "{0}cl.enqueue_nd_range_kernel(queue, {1}, {3}, {4}, {2})",
        "{0}queue.enqueueNDRangeKernel({1}, {2}, {3}, {4});", guards.empty() ? "" : "    ",
        launch.object, range(offset), range(global), range(local));
}

void Writer::writeTransform(const StepPath& path, const std::map<std::string, Code>& counters)
{
    const Step& step = *findStep(notebook_, path);
    Cursor cursor = open(Stage::Launch, titleOf("In place of", step),
                         "Kernelpad has VkFFT transform on the device. Here NumPy does it on the "
                         "host, likewise without scaling.",
                         {Place::Section::Steps, path}, static_cast<int>(path.size()) - 1);
    cursor.numbers = counters;
    cursor.amidSteps = true;
    const std::string source = arrayFor(step, findOperation(step.op)->args.front());
    const HostArray from = symbols(cursor).array(source, Symbols::Use::Elements).value();
    const ArrayEntry& to = arrays_.at(resultOf(step));
    const std::string dims = printIndex(cursor, textOf(step.options, "dims", "1")).at(Level::Atom);
    const char* form = isComplex(from.dtype) ? "fftn(wide({0}), axes=range(-{1}, 0))"
                                             : "rfftn(wide({0}), axes=range(-{1}, 0))";
    if (!isComplex(to.host.dtype))
        form = R"(irfftn(wide({0}), {2}.shape[-{1}:], range(-{1}, 0), norm="forward"))";
    else if (isTrue(textOf(step.options, "inverse", "0")))
        form = R"(ifftn(wide({0}), axes=range(-{1}, 0), norm="forward"))";
    const std::string call = fmt::format(fmt::runtime(form), from.name, dims, to.host.name);
    add(cursor, "{}.flat[:] = np.fft.{}", "", to.host.name, call);
    transfer(cursor, to, to.holders[0], true);
}

} // namespace kernelpad::host
