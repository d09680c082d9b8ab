#include <kernelpad/expr/expression.h>
#include <kernelpad/model/build_log.h>
#include <kernelpad/model/text.h>
#include <kernelpad/notebook/edits.h>
#include <kernelpad/notebook/guess.h>
#include <kernelpad/notebook/include_folders.h>
#include <kernelpad/notebook/kernel_text.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/operations.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// The notebook's own, then those of its variants.
std::vector<ProgramDef*> allPrograms(Notebook& notebook)
{
    std::vector<ProgramDef*> programs{&notebook.program};
    for (VariantDef& variant : notebook.variants)
        if (variant.program)
            programs.push_back(&*variant.program);
    return programs;
}

struct Renaming {
    const std::string& from;
    const std::string& to;
    const std::map<std::string, std::vector<std::string>>& argumentsOf;

    /// Follows the name through a text.
    void operator()(std::string& text) const
    {
        for (auto places = findMentions(text, from); !places.empty(); places.pop_back())
            text.replace(places.back(), from.size(), to);
    }

    void inName(std::string& name, Comments& comments) const
    {
        if (name != from)
            return;
        name = to;
        if (auto comment = comments.extract(from))
            comments[to] = comment.mapped();
    }

    void inParams(std::vector<Definition>& params, Comments& comments) const
    {
        for (Definition& param : params) {
            inName(param.name, comments);
            (*this)(param.value);
        }
    }

    /// Only one program has been built, so the kernels of the others go by their `source`.
    bool hasArgument(const Step& step, const std::string& source) const
    {
        if (const OperationInfo* operation = findOperation(step.op))
            return findNamed(operation->args, from) != nullptr;
        if (!step.kernel.empty() && KernelText(source, step.kernel).takes(from))
            return true;
        const auto arguments = argumentsOf.find(step.kernel);
        return arguments != argumentsOf.end() && std::ranges::count(arguments->second, from) > 0;
    }

    void inSteps(std::vector<Step>& steps, const std::string& source) const
    {
        for (Step& step : steps) {
            visitTexts(step, *this);
            if (hasArgument(step, source) && !findSetting(step.args, from))
                step.args.push_back({.key = from, .text = to});
            std::erase(step.args, Setting{.key = to, .text = to});
            inSteps(step.steps, source);
        }
    }
};

int depthChange(char letter)
{
    return letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
}

/// "(3, 4)" or "(3,)", as NumPy writes a shape, and not "(a + b) * min(c, d)".
bool isTuple(std::string_view text)
{
    if (!text.starts_with('(') || !text.ends_with(')'))
        return false;
    int depth = 0;
    bool hasComma = false;
    for (const char letter : text.substr(1, text.size() - 2)) {
        depth += depthChange(letter);
        if (depth < 0)
            return false;
        hasComma = hasComma || (letter == ',' && depth == 0);
    }
    return hasComma;
}

} // namespace

Notebook notebookForSources(const std::vector<std::string>& files)
{
    return {.title = std::filesystem::path(files.at(0)).filename().string(),
            .program = {.files = files}};
}

void giveFile(ArrayDef& array, std::string file)
{
    const bool isFloat32ByDefault = array.file.empty() && (array.shape || array.values);
    array = {.name = array.name,
             .dtype = isFloat32ByDefault ? array.dtype.value_or(DType::Float32) : array.dtype,
             .shape = array.shape,
             .file = std::move(file),
             .reshape = !array.shape,
             .pad = array.pad,
             .comments = array.comments};
    clearGuess(array.comments, "");
}

std::string pathFrom(const std::filesystem::path& folder, const std::filesystem::path& file)
{
    return std::filesystem::proximate(file, folder).generic_string();
}

void relocate(Notebook& notebook, const std::filesystem::path& from,
              const std::filesystem::path& to)
{
    if (from == to)
        return;
    const auto move = [&](std::string& file) {
        if (!file.empty() && std::filesystem::path(file).is_relative())
            file = pathFrom(to, from / file);
    };
    for (ArrayDef& array : notebook.arrays)
        move(array.file);
    for (ProgramDef* program : allPrograms(notebook)) {
        std::ranges::for_each(program->files, move);
        if (program->files.empty())
            program->options = rebaseIncludeFolders(program->options, from, to);
        // The notebook's own source looks for headers beside the notebook.
        if (includesFrom(program->source, from))
            addIncludeFolder(program->options, pathFrom(to / includeBase(*program), from));
    }
}

void replaceFile(Notebook& notebook, const std::string& from, const std::string& to)
{
    for (ProgramDef* program : allPrograms(notebook))
        std::ranges::replace(program->files, from, to);
    for (ArrayDef& array : notebook.arrays)
        array.file = array.file == from ? to : array.file;
}

void addSourceFile(ProgramDef& program, const std::string& file,
                   const std::vector<Diagnostic>& diagnostics)
{
    for (const Diagnostic& diagnostic : diagnostics) {
        const std::string include = missingInclude(diagnostic);
        if (include.empty() || !file.ends_with('/' + include))
            continue;
        const std::filesystem::path folder = file.substr(0, file.size() - include.size() - 1);
        addIncludeFolder(program.options,
                         folder.lexically_proximate(includeBase(program)).generic_string());
        return;
    }
    if (std::ranges::count(program.files, file) > 0)
        return;
    const std::filesystem::path oldBase = includeBase(program);
    program.files.insert(program.files.begin(), file);
    program.options = rebaseIncludeFolders(program.options, oldBase, includeBase(program));
}

std::string unusedName(const Notebook& notebook, std::string_view wish)
{
    std::string base;
    for (const char c : wish)
        if (isIdentifier(base + c) || (!base.empty() && !base.ends_with('_')))
            base += isIdentifier(base + c) ? c : '_';
    if (base.empty())
        base = "data";
    if (expr::isElementIndex(base) || expr::isKeyword(base))
        base += '_';
    std::string name = base;
    const std::vector<std::string> arrays = arrayNames(notebook);
    for (int number = 2; findNamed(notebook.params, name) || std::ranges::count(arrays, name) > 0;
         ++number)
        name = base + std::to_string(number);
    return name;
}

void rename(Notebook& notebook, const std::string& from, const std::string& to,
            const std::map<std::string, std::vector<std::string>>& argumentsOf)
{
    const Renaming follow{from, to, argumentsOf};
    follow.inParams(notebook.params, notebook.paramComments);
    for (ArrayDef& array : notebook.arrays) {
        array.name = array.name == from ? to : array.name;
        visitTexts(array, follow);
    }
    for (ProgramDef* program : allPrograms(notebook))
        for (Definition& define : program->defines)
            follow(define.value);
    follow.inSteps(notebook.steps, {});
    for (Check& check : notebook.checks)
        visitTexts(check, follow);
    for (VariantDef& variant : notebook.variants) {
        follow.inParams(variant.params, variant.paramComments);
        if (variant.steps)
            follow.inSteps(*variant.steps,
                           (variant.program ? *variant.program : notebook.program).source);
    }
    for (SweepAxis& axis : notebook.sweep.axes) {
        follow.inName(axis.name, notebook.sweep.comments);
        std::ranges::for_each(axis.values, follow);
    }
    follow(notebook.sweep.where);
}

std::vector<std::string> splitList(std::string_view text)
{
    text = trim(text);
    if ((text.starts_with('[') && text.ends_with(']')) || isTuple(text))
        text = text.substr(1, text.size() - 2);
    std::vector<std::string> entries;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at == text.size() || (text[at] == ',' && depth <= 0)) {
            if (const std::string_view entry = trim(text.substr(start, at - start)); !entry.empty())
                entries.emplace_back(entry);
            start = at + 1;
        } else {
            depth += depthChange(text[at]);
        }
    }
    return entries;
}

} // namespace kernelpad
