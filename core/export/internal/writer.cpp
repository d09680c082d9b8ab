#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/writer.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/protocol/results.h>

#include <ranges>

namespace kernelpad::host {
namespace {

/// An inspection that was stopped has no errors either.
bool isComplete(const Notebook& notebook, const RunReport& report)
{
    return report.build && report.build->ok && report.params.size() == notebook.params.size() &&
           std::ranges::all_of(notebook.arrays, [&](const ArrayDef& array) {
               const ArrayResult* result = findNamed(report.arrays, array.name);
               return result && (result->before || (array.file.empty() && !array.values));
           });
}

/// A parameter may serve only `flops` or a sweep, and compilers would warn of it.
void markUnusedConstants(std::deque<Section>& sections)
{
    std::set<std::string> used;
    for (Section& section : sections | std::views::reverse) {
        for (Line& line : section.lines | std::views::reverse) {
            if (line.cell.section == Place::Section::Params && line.text.starts_with("const ") &&
                !used.contains(wrapWords(line.text, 0).at(2)))
                line.text.insert(0, "[[maybe_unused]] ");
            collectNames(line.text, Language::Cpp, used);
        }
    }
}

/// A check means little if the kernel has changed the inputs that it reads. Kernelpad notices that
/// by itself; a program needs a check of its own for each.
Notebook withInputsGuarded(Notebook notebook, const RunReport& report)
{
    std::set<std::string> exposed;
    const CheckedArrays arrays(notebook, report);
    for (const Check& check : notebook.checks)
        for (const std::string& input : arrays.plainInputs(check))
            if (arrays.isExposed(input, check))
                exposed.insert(input);
    for (const std::string& input : exposed)
        notebook.checks.push_back({.array = input, .equals = input + ".before", .rtol = "0"});
    return notebook;
}

} // namespace

Program writeProgram(const Notebook& notebook, const RunReport& report, const Form& form)
{
    if (!isComplete(notebook, report))
        throw inputError(
            "The notebook wasn't read to its end, so there is no program yet. Edit it, and "
            "it is read again.");
    return Writer(withInputsGuarded(notebook, report), report, form).write();
}

Writer::Writer(const Notebook& notebook, const RunReport& report, const Form& form)
    : notebook_(notebook), report_(report), form_(form), dialect_(Dialect::of(form.language)),
      operators_(dialect_), names_(form.language)
{
    for (const Definition& param : notebook.params)
        params_.push_back({names_.fresh(param.name)});
    for (const StepPath& path : stepsOfKind<LoopStep>(notebook))
        if (const std::string& index = findStepAs<LoopStep>(notebook, path)->index;
            !index.empty() && !counterNames_.contains(index))
            counterNames_[index] = names_.fresh(index);
    for (const ArrayResult& result : report.arrays) {
        ArrayEntry& entry = arrays_[result.name];
        entry.host = {names_.fresh(result.name), result.dtype, result.shape};
        entry.result = &result;
        entry.definition.name = result.name;
        if (const ArrayDef* definition = findNamed(notebook.arrays, result.name)) {
            entry.definition = *definition;
            entry.cell = {Place::Section::Arrays,
                          {static_cast<std::size_t>(definition - notebook.arrays.data())}};
        }
        if (startsAsZeros(notebook, result.name))
            entry.definition.init = "zeros";
    }
}

Program Writer::write() &&
{
    writeSetUp();
    const auto inputsAt = std::ssize(sections_);
    for (std::size_t index = 0; index < params_.size(); ++index)
        defineParam(index);
    for (const ArrayResult& result : report_.arrays)
        fill(arrays_.at(result.name));
    planSteps();
    writeBuffers();
    writeBuild();
    writeSteps({}, {});
    writeReadBack();
    writeChecks();

    sections_.insert(sections_.begin() + inputsAt, std::move(inputs_));
    sections_.push_front(std::move(parameters_));
    std::erase_if(sections_, [](const Section& section) { return section.lines.empty(); });
    if (dialect_.isTyped)
        markUnusedConstants(sections_);
    return {form_.language,
            notebook_.title,
            notebook_.notes,
            {std::move_iterator(sections_.begin()), std::move_iterator(sections_.end())},
            std::move(files_)};
}

void Writer::addLine(const Cursor& cursor, const std::string& text)
{
    const std::string indent(4 * static_cast<std::size_t>(cursor.section->depth), ' ');
    for (const auto line : std::views::split(text, '\n'))
        cursor.section->lines.push_back(
            {indent + std::string(line.begin(), line.end()), cursor.cell});
}

Writer::Cursor Writer::open(Stage stage, std::string title, std::string sentence, Place cell)
{
    sections_.push_back({stage, std::move(title), std::move(sentence), cell});
    return {.section = &sections_.back(), .cell = std::move(cell)};
}

/// Returns the file's name, which has only letters, digits and underscores before its dot.
std::string Writer::addFile(const std::string& stem, const std::string& extension, DataFile file)
{
    constexpr std::size_t longestStem = 100;
    const std::string base = stem.substr(0, longestStem);
    file.name = base + extension;
    for (int count = 2; !fileNames_.insert(toLower(file.name)).second; ++count)
        file.name = fmt::format("{}_{}{}", base, count, extension);
    return files_.emplace_back(std::move(file)).name;
}

} // namespace kernelpad::host
