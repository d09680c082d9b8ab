#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/generate.h>
#include <kernelpad/io/format.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/build_log.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/include_folders.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/guessing/kernel_text.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/operations/operations.h>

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
        if (const OperationInfo* operation = operationOf(step))
            return findNamed(operation->args, from) != nullptr;
        const std::string kernel = kernelOf(step);
        if (!kernel.empty() && KernelText(source, kernel).takes(from))
            return true;
        const auto arguments = argumentsOf.find(kernel);
        return arguments != argumentsOf.end() && std::ranges::count(arguments->second, from) > 0;
    }

    void inSteps(std::vector<Step>& steps, const std::string& source) const
    {
        for (Step& step : steps) {
            visitTexts(step, *this);
            if (hasArgument(step, source) && !findSetting(step.args, from))
                step.args.push_back({.key = from, .text = to});
            std::erase(step.args, Setting{.key = to, .text = to});
            if (auto* loop = step.as<LoopStep>())
                inSteps(loop->steps, source);
        }
    }
};

/// Whether the name means something of its own in some expressions, or as an `init`.
bool isReserved(const std::string& name)
{
    constexpr std::array words{"pi", "inf", "nan", "device", "local0", "local1", "local2"};
    return expr::isElementIndex(name) || expr::isKeyword(name) || expr::findPattern(name) ||
           std::ranges::count(words, name) > 0;
}

/// Whether a loop or a comprehension has a variable of this name, in any variant.
bool isLoopVariable(const Notebook& whole, const std::string& name)
{
    bool found = false;
    const auto look = [&](const std::string& text) {
        for (const std::size_t at : findMentions(text, name))
            found |= findMentions(trim(text.substr(0, at)), "for").size() >
                     findMentions(text.substr(0, at), "in").size();
    };
    Notebook notebook = whole;
    std::vector<Definition> definitions = notebook.params;
    for (const ProgramDef* program : allPrograms(notebook))
        std::ranges::copy(program->defines, std::back_inserter(definitions));
    for (const VariantDef& variant : notebook.variants) {
        std::ranges::copy(variant.params, std::back_inserter(definitions));
        if (variant.steps)
            std::ranges::copy(*variant.steps, std::back_inserter(notebook.steps));
    }
    for (const Definition& definition : definitions)
        look(definition.value);
    for (ArrayDef& array : notebook.arrays)
        visitTexts(array, look);
    for (Check& check : notebook.checks)
        visitTexts(check, look);
    look(notebook.sweep.where);
    for (const StepPath& path : allSteps(notebook)) {
        visitTexts(*findStep(notebook, path), look);
        const auto* loop = findStepAs<LoopStep>(notebook, path);
        found |= loop && loop->index == name;
    }
    return found;
}

/// Whether anything has this name, also in a variant that is out of view.
bool isTaken(const Notebook& notebook, const std::string& name)
{
    const auto isIn = [&](const VariantDef& variant) {
        return findNamed(variant.params, name) ||
               (variant.steps &&
                std::ranges::count(arrayNames({.steps = *variant.steps}), name) > 0);
    };
    return findNamed(notebook.params, name) || findNamed(notebook.sweep.axes, name) ||
           std::ranges::count(arrayNames(notebook), name) > 0 ||
           std::ranges::any_of(notebook.variants, isIn);
}

void requireSafeRenaming(const Notebook& notebook, const std::string& from, const std::string& to)
{
    if (!isIdentifier(to))
        throw inputError(
            "A name has letters, digits and underscores, and doesn't start with a digit.");
    if (isReserved(to) || isTaken(notebook, to))
        throw inputError("'{}' already means something else.", to);
    if (isLoopVariable(notebook, to))
        throw inputError(
            "'{}' already means something else: it is the variable of a loop or a comprehension.",
            to);
    if (isLoopVariable(notebook, from))
        throw inputError(
            "'{}' is also the variable of a loop or a comprehension. Give that another name first.",
            from);
}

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
    if (array.file.empty() && (array.shape || array.values))
        array.dtype = array.dtype.value_or(DType::Float32);
    // A guessed dtype only stands for a struct's bytes, so the file must not be converted to it.
    if (isGuess(array.comments, "dtype") && !io::optionsByName(file).needsDType)
        array.dtype.reset();
    clearGuess(array.comments, "dtype");
    array = {.name = array.name,
             .dtype = array.dtype,
             .shape = array.shape,
             .file = std::move(file),
             .reshape = array.shape ? std::optional(false) : std::nullopt,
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
    std::ranges::for_each(notebook.python.files, move);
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
    std::ranges::replace(notebook.python.files, from, to);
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
    if (isReserved(base))
        base += '_';
    std::string name = base;
    for (int number = 2; isTaken(notebook, name); ++number)
        name = base + std::to_string(number);
    return name;
}

void rename(Notebook& notebook, const std::string& from, const std::string& to,
            const std::map<std::string, std::vector<std::string>>& argumentsOf)
{
    requireSafeRenaming(notebook, from, to);
    const Renaming follow{from, to, argumentsOf};
    // Where there are elements, their index hides a parameter of its name.
    const auto followUnlessHidden = [&](std::string& text) {
        if (!expr::isElementIndex(from))
            follow(text);
    };
    follow.inParams(notebook.params, notebook.paramComments);
    if (ControlDef* control = findNamed(notebook.controls, from))
        control->name = to;
    for (ArrayDef& array : notebook.arrays) {
        const bool isRandom = expr::findPattern(array.init) == expr::Pattern::Normal ||
                              array.init.find("rand") != std::string::npos || !array.python.empty();
        if (array.name == from && isRandom)
            array.seed = seedOf(array);
        array.name = array.name == from ? to : array.name;
        visitTexts(array, [&](std::string& text) {
            &text == &array.init ? followUnlessHidden(text) : follow(text);
        });
    }
    for (ProgramDef* program : allPrograms(notebook))
        for (Definition& define : program->defines)
            follow(define.value);
    follow.inSteps(notebook.steps, {});
    for (Check& check : notebook.checks)
        visitTexts(check, [&](std::string& text) {
            const bool hasElements =
                !check.array.empty() && (&text == &check.equals || &text == &check.where);
            hasElements ? followUnlessHidden(text) : follow(text);
        });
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
