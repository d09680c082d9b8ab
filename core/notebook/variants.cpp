#include <kernelpad/model/error.h>
#include <kernelpad/model/text.h>
#include <kernelpad/notebook/variants.h>

#include <fmt/core.h>

#include <utility>

namespace kernelpad {

Notebook withVariant(Notebook notebook, const std::string& name)
{
    const std::vector<VariantDef> variants = std::exchange(notebook.variants, {});
    if (name.empty())
        return notebook;
    const VariantDef* variant = findNamed(variants, name);
    if (!variant)
        throw Error(ErrorKind::Usage,
                    fmt::format("There is no variant '{}'.{} The notebook has {}.", name,
                                didYouMean(name, namesOf(variants)),
                                variants.empty() ? "none" : joinWords(namesOf(variants))));
    for (const Definition& param : variant->params) {
        Definition* own = findNamed(notebook.params, param.name);
        (own ? *own : notebook.params.emplace_back()) = param;
    }
    if (variant->program)
        notebook.program = *variant->program;
    if (variant->steps)
        notebook.steps = *variant->steps;
    return notebook;
}

} // namespace kernelpad
