#include <kernelpad/capture/argument_values.h>
#include <kernelpad/capture/launch_notebook.h>
#include <kernelpad/io/files.h>
#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/guessing/kernel_text.h>

#include <QRegularExpression>

#include <ranges>

namespace kernelpad {
namespace {

namespace fs = std::filesystem;
using intercept::RecordedArgument;

constexpr std::size_t longestName = 80;

/// The notes are Markdown, and a name in them must stay text.
std::string asCode(const std::string& text)
{
    return '`' + QString::fromStdString(text).simplified().remove('`').toStdString() + '`';
}

/// Empty if all are zero, which stands for a local size or an offset that wasn't given.
std::vector<std::string> textsOf(std::span<const std::size_t> sizes)
{
    if (std::ranges::max(sizes) == 0)
        return {};
    return lengthsAsTexts({sizes.begin(), sizes.end()});
}

/// Makes defines of the options that give a macro a small whole number, so that Tune can vary them.
void liftDefines(ProgramDef& program)
{
    static const QRegularExpression option(R"((?:^| )-D([A-Za-z_]\w*)=(0|[1-9]\d{0,8})(?= |$))");
    QString options = QString::fromStdString(program.options);
    if (options.contains('"') || options.contains("-U"))
        return;
    for (const QRegularExpressionMatch& match : option.globalMatch(QString(options))) {
        const std::string name = match.captured(1).toStdString();
        if (program.options.find("-D" + name + '=') != program.options.rfind("-D" + name + '='))
            continue;
        program.defines.push_back({name, match.captured(2).toStdString()});
        options.remove(QRegularExpression("(^| )-D" + match.captured(1) + R"(=\d+)"));
    }
    program.options = options.trimmed().toStdString();
}

Array withChannelsInOrder(const Array& pixels, const std::vector<std::size_t>& channels)
{
    if (std::ranges::is_sorted(channels))
        return pixels;
    ArrayBuilder result(pixels.dtype(), pixels.shape());
    const std::size_t size = itemSize(pixels.dtype());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const std::size_t channel = i % channels.size();
        std::copy_n(&pixels.bytes()[(i - channel + channels[channel]) * size], size,
                    &result.bytes()[i * size]);
    }
    return std::move(result).finish();
}

} // namespace

LaunchNotebook::LaunchNotebook(CapturedLaunch launch, fs::path out, const std::string& program)
    : launch_(std::move(launch)), out_(std::move(out))
{
    const std::string stem = unusedName({}, launch_.kernel.name.substr(0, longestName));
    name_ = stem;
    for (int number = 2;
         fs::exists(fs::symlink_status(out_ / name_)) || fs::exists(fs::symlink_status(file()));
         ++number)
        name_ = fmt::format("{}-{}", stem, number);
    fs::rename(launch_.folder / "source", out_ / name_);
    notebook_ = {
        .title = launch_.kernel.name,
        .notes = fmt::format(
            "Launch {} of {}, captured from {} on {}.", formatCount(launch_.range.number + 1),
            formatCount(launch_.kernel.launches), asCode(program), asCode(launch_.device)),
        .program = {.files = {name_ + '/' + intercept::mainSource}, .options = launch_.options}};
    liftDefines(notebook_.program);
}

/// Turns a memory's "before" or "after" record into NAME.npy. Returns the notebook's path for it.
std::string LaunchNotebook::store(std::size_t memory, std::string_view kind,
                                  const std::string& name) const
{
    const ArrayType& type = arrays_.at(memory).second;
    const fs::path raw = fs::path(launch_.fileOf(memory, kind)) += ".bin";
    fs::rename(launch_.fileOf(memory, kind), raw);
    Array values =
        io::readArray(raw, {.offset = 0, .dtype = type.dtype, .shape = type.shape}).array;
    fs::remove(raw);
    if (launch_.memories[memory].isImage())
        values = withChannelsInOrder(values, layoutOfImage(launch_.memories[memory]).channels);
    std::string path = fmt::format("{}/{}.npy", name_, name);
    io::writeArrays(out_ / path, {{name, values}});
    return path;
}

void LaunchNotebook::addArray(const KernelArgument& argument, std::size_t memory)
{
    const intercept::RecordedMemory& record = launch_.memories.at(memory);
    const intercept::RecordedLaunch& range = launch_.range;
    ArrayType type =
        record.isImage()
            ? layoutOfImage(record).array
            : typeOfBuffer(argument.type, record.bytes,
                           {range.global.begin(), range.global.begin() + range.dimensions});
    for (const RecordedArgument& other : launch_.arguments)
        if (other.kind == RecordedArgument::Kind::Memory && other.memory == memory &&
            (other.start | other.bytes) % itemSize(type.dtype) != 0)
            type = {DType::UInt8, {record.bytes}};
    const std::string name = unusedName(notebook_, argument.name.substr(0, longestName));
    arrays_[memory] = {name, type};
    notebook_.arrays.push_back({.name = name, .file = store(memory, "before", name)});
}

Setting LaunchNotebook::bindMemory(const KernelArgument& argument, const RecordedArgument& given)
{
    if (!arrays_.contains(given.memory))
        addArray(argument, given.memory);
    const auto& [name, type] = arrays_.at(given.memory);
    const intercept::RecordedMemory& record = launch_.memories[given.memory];
    std::vector<Setting> items{{.key = "array", .text = name}};
    if (record.isImage() ? layoutOfImage(record).normalized
                         : !suits(type, argument.type, given.bytes))
        items.push_back({.key = record.isImage() ? "normalized" : "reinterpret", .text = "True"});
    if (given.bytes != record.bytes)
        for (const auto& [key, bytes] : {std::pair("offset", given.start), {"count", given.bytes}})
            items.push_back({.key = key, .text = std::to_string(bytes / itemSize(type.dtype))});
    return items.size() == 1 ? items[0] : settingOfTable(items);
}

void LaunchNotebook::addLaunch(const KernelSignature& kernel, std::string_view source)
{
    if (kernel.args.size() != launch_.arguments.size())
        throw inputError("Built again, it has {} and not {}.",
                         formatCount(kernel.args.size(), "argument"), launch_.arguments.size());
    const auto sizes = [this](const std::array<std::size_t, 3>& all) {
        return textsOf(std::span(all).first(launch_.range.dimensions));
    };
    Step step{.kind = KernelStep{kernel.name, sizes(launch_.range.global),
                                 sizes(launch_.range.local), sizes(launch_.range.offset)}};

    const auto bind = [&](const KernelArgument& argument, std::size_t index) -> Setting {
        const RecordedArgument& given = launch_.arguments[index];
        const std::string bytes = io::readFile(launch_.fileOf(index, "value"), SIZE_MAX);
        if (argument.kind == KernelArgument::Kind::Value)
            return settingOfValue(argument.type, bytes);
        if (argument.space == AddressSpace::Local) {
            const std::size_t count =
                divUp(given.bytes, std::max<std::size_t>(argument.type.size, 1));
            return settingOfTable({{.key = "local", .text = std::to_string(count)}});
        }
        if (given.kind == RecordedArgument::Kind::Sampler)
            return settingOfSampler(given.sampler);
        if (given.kind == RecordedArgument::Kind::Memory)
            return bindMemory(argument, given);
        if (bytes.find_first_not_of('\0') != std::string::npos)
            throw inputError("It is memory from an extension or from another API, or a pipe.");
        return {.text = "0"};
    };
    for (std::size_t i = 0; i < kernel.args.size(); ++i) {
        const KernelArgument& argument = kernel.args[i];
        try {
            Setting setting = bind(argument, i);
            if (argument.kind == KernelArgument::Kind::Value &&
                setting.kind == Setting::Kind::Text) {
                notebook_.params.push_back({unusedName(notebook_, argument.name), setting.text});
                setting.text = notebook_.params.back().name;
            }
            setting.key = argument.name;
            if (setting.text != argument.name)
                step.args.push_back(std::move(setting));
        } catch (const Error& error) {
            throw inputError("Its argument '{}' can't be kept. {}", argument.name, error.what());
        }
    }
    notebook_.steps = {step};
    if (launch_.hasEnded)
        addChecks(kernel, source);
}

void LaunchNotebook::addChecks(const KernelSignature& kernel, std::string_view source)
{
    const KernelText text(source, kernel.name);
    for (const auto& [memory, array] : arrays_) {
        const auto& [name, type] = array;
        const bool hasChanged = fs::exists(launch_.fileOf(memory, "after"));
        bool mayBeWritten = false;
        bool isOnlyAssigned = true;
        for (const KernelArgument& argument : kernel.args) {
            if (!takesArray(argument) || arrayFor(notebook_.steps[0], argument) != name)
                continue;
            const KernelText::Use use = text.useOf(argument.name);
            mayBeWritten |= argument.writable &&
                            (use.assigned || use.accumulated || use.handedOn || !argument.readable);
            isOnlyAssigned &=
                !argument.readable || (argument.writable && !use.read && !use.accumulated);
        }
        if (!hasChanged && !mayBeWritten)
            continue;

        // An input that a launch leaves as it was is also what is expected of it.
        const std::string expected = unusedName(notebook_, name + "_captured");
        notebook_.arrays.push_back({.name = expected,
                                    .file = hasChanged ? store(memory, "after", expected)
                                                       : findNamed(notebook_.arrays, name)->file});
        notebook_.checks.push_back({.array = name, .equals = expected});
        // Poison in integers that the kernel reads could send it anywhere.
        if (isOnlyAssigned || (hasChanged && !isInteger(type.dtype)))
            likelyOutputs_.push_back(name);
    }
}

Notebook LaunchNotebook::withOutputs(const std::vector<std::string>& names) const
{
    Notebook notebook = notebook_;
    for (const auto& [name, type] : std::views::values(arrays_))
        if (std::ranges::count(names, name) > 0)
            *findNamed(notebook.arrays,
                       name) = {.name = name, .dtype = type.dtype, .shape = textsOf(type.shape)};
    return notebook;
}

void LaunchNotebook::save(const std::vector<std::string>& outputs, const std::string& remark) const
{
    Notebook notebook = withOutputs(outputs);
    if (!notebook.checks.empty())
        notebook.notes += " The checks hold it to the program's own results.";
    for (const std::string& sentence : {launch_.notes, remark})
        notebook.notes += sentence.empty() ? "" : "\n\n" + sentence;
    writeNotebook(file(), notebook);
    for (const ArrayDef& array : notebook_.arrays)
        if (!findBy(notebook.arrays, array.file, &ArrayDef::file))
            fs::remove(out_ / array.file);
}

void LaunchNotebook::discard() const
{
    fs::remove_all(out_ / name_);
}

} // namespace kernelpad
