#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/editing/variants.h>

#include <algorithm>
#include <utility>

namespace kernelpad {
namespace {

bool isEmpty(const ProgramDef& program)
{
    return program.files.empty() && trim(program.source).empty();
}

/// Whether the notebook only holds what its variants have in common.
bool isIncomplete(const Notebook& notebook)
{
    return std::ranges::any_of(notebook.variants, [&](const VariantDef& variant) {
        return (notebook.steps.empty() && variant.steps && !variant.steps->empty()) ||
               (isEmpty(notebook.program) && launchesKernels(notebook) && variant.program &&
                !isEmpty(*variant.program));
    });
}

/// Null for the notebook's own.
VariantDef* findVariant(Notebook& notebook, const std::string& name)
{
    VariantDef* variant =
        findNamed(notebook.variants, name.empty() ? variantNames(notebook).front() : name);
    if (variant || name.empty())
        return variant;
    std::vector<std::string> names = variantNames(notebook);
    if (name == variantTitle({}) && names.front().empty())
        return nullptr;
    std::ranges::transform(names, names.begin(), variantTitle);
    throw usageError("There is no variant '{}'.{} The notebook has {}.", name,
                     didYouMean(name, names),
                     notebook.variants.empty() ? "none" : joinWords(names));
}

/// Its parameters return to the variant, and `shared` has the values that they stood in for.
void separateParams(Notebook& edited, VariantDef& variant, const std::vector<Definition>& shared)
{
    std::erase_if(variant.params,
                  [&](const Definition& own) { return !findNamed(edited.params, own.name); });
    for (Definition& param : std::exchange(edited.params, {})) {
        Definition* own = findNamed(variant.params, param.name);
        const Definition* kept = own ? findNamed(shared, param.name) : &param;
        if (own)
            *own = param;
        if (kept)
            edited.params.push_back(*kept);
    }
}

} // namespace

bool replacesNothing(const VariantDef& variant)
{
    return variant.params.empty() && !variant.program && !variant.steps;
}

std::vector<std::string> variantNames(const Notebook& notebook)
{
    std::vector<std::string> names = namesOf(notebook.variants);
    if (!isIncomplete(notebook) && std::ranges::none_of(notebook.variants, replacesNothing) &&
        !findNamed(notebook.variants, variantTitle({})))
        names.emplace(names.begin());
    return names;
}

bool hasParamAnywhere(const Notebook& notebook, const std::string& name)
{
    return findNamed(notebook.params, name) ||
           std::ranges::any_of(notebook.variants, [&](const VariantDef& variant) {
               return findNamed(variant.params, name);
           });
}

std::string variantTitle(const std::string& name)
{
    return name.empty() ? "main" : name;
}

Notebook withVariant(Notebook notebook, const std::string& name)
{
    if (const VariantDef* variant = findVariant(notebook, name)) {
        // Additions go first, so that a parameter which an edit appends stays the last.
        std::ptrdiff_t added = 0;
        for (const Definition& param : variant->params) {
            if (Definition* shared = findNamed(notebook.params, param.name))
                *shared = param;
            else
                notebook.params.insert(notebook.params.begin() + added++, param);
        }
        notebook.program = variant->program.value_or(notebook.program);
        notebook.steps = variant->steps.value_or(notebook.steps);
    }
    notebook.variants.clear();
    return notebook;
}

void editVariant(Notebook& notebook, const std::string& name,
                 const std::function<void(Notebook&)>& change)
{
    const VariantDef* current = findVariant(notebook, name);
    // All that is out of view goes along as variants, where a change of name reaches it too.
    std::vector<VariantDef> hidden = notebook.variants;
    hidden.push_back(
        {.params = notebook.params, .program = notebook.program, .steps = notebook.steps});
    Notebook edited = withVariant(notebook, name);
    edited.variants = hidden;
    change(edited);
    if (edited.variants.size() != hidden.size())
        edited.variants = hidden;
    const VariantDef shared = std::move(edited.variants.back());
    edited.variants.pop_back();

    if (current && !replacesNothing(*current)) {
        VariantDef& variant = *findNamed(edited.variants, current->name);
        separateParams(edited, variant, shared.params);
        if (variant.program)
            variant.program = std::exchange(edited.program, *shared.program);
        if (variant.steps)
            variant.steps = std::exchange(edited.steps, *shared.steps);
        if (replacesNothing(variant)) // it mustn't turn into the notebook's own
            variant.steps = edited.steps;
    }
    // An emptied editor mustn't take the notebook's own out of the list.
    if (variantNames(notebook).front().empty() && !variantNames(edited).front().empty() &&
        !findNamed(edited.variants, variantTitle({})))
        edited.variants.insert(edited.variants.begin(), {.name = variantTitle({})});
    std::erase_if(edited.controls, [&](const ControlDef& control) {
        return !hasParamAnywhere(edited, control.name);
    });
    notebook = std::move(edited);
}

VariantDef& copyVariant(Notebook& notebook, const std::string& name)
{
    const VariantDef* original = findVariant(notebook, name);
    const Notebook view = withVariant(notebook, name);
    VariantDef copy{.params = original ? original->params : std::vector<Definition>(),
                    .program = view.program};
    if (!view.steps.empty())
        copy.steps = view.steps;
    std::string stem = original ? original->name : "variant";
    stem.erase(stem.find_last_not_of("0123456789") + 1);
    for (int number = 2; copy.name.empty() || findNamed(notebook.variants, copy.name); ++number)
        copy.name = stem + std::to_string(number);
    return notebook.variants.emplace_back(std::move(copy));
}

void renameVariant(Notebook& notebook, const std::string& from, const std::string& to)
{
    if (to == variantTitle(from))
        return;
    if (to.empty() ||
        !std::ranges::all_of(to, [](char c) { return c == '-' || isWordCharacter(c); }))
        throw inputError("A variant's name has letters, digits, underscores and hyphens.");
    if (std::ranges::count(variantNames(notebook), to, variantTitle) > 0)
        throw inputError("Another variant is called '{}'.", to);
    if (VariantDef* variant = findVariant(notebook, from))
        variant->name = to;
    else
        notebook.variants.insert(notebook.variants.begin(), {.name = to});
}

void removeVariant(Notebook& notebook, const std::string& name)
{
    if (notebook.variants.size() == 1 && isIncomplete(notebook))
        notebook = withVariant(notebook, name);
    std::erase_if(notebook.variants,
                  [&](const VariantDef& variant) { return variant.name == name; });
}

} // namespace kernelpad
