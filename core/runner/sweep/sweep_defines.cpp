#include <kernelpad/model/source/source_defines.h>
#include <kernelpad/model/source/source_options.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/sweep/sweep_defines.h>
#include <kernelpad/runner/sweep/sweep_names.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

struct PlacedDefine {
    const SourcePart* part;
    SourceDefine define;
};

/// Those of the user's own text, and not of the built-in headers.
std::vector<PlacedDefine> placedDefines(const Contender& contender)
{
    std::vector<PlacedDefine> all;
    for (const SourcePart& part : contender.sources)
        if (!part.file.empty() || part.name == inlineSourceName)
            for (SourceDefine& define : definesIn(part.bytes))
                all.push_back({&part, std::move(define)});
    return all;
}

bool isSetByOption(const Contender& contender, const std::string& name)
{
    const SourceOptions options = readOptions({.options = contender.notebook.program.options});
    return findNamed(options.defines, name) != nullptr;
}

std::vector<PlacedDefine> sweptDefines(const Contender& contender)
{
    const Notebook& notebook = contender.notebook;
    std::set<std::string> names;
    for (const SweepAxis& axis : notebook.sweep.axes)
        if (!localDimension(axis.name))
            names.insert(axis.name);
    for (const Definition& define : notebook.program.defines)
        if (axisBehind(notebook, define.name))
            names.insert(define.name);

    std::vector<PlacedDefine> all =
        names.empty() ? std::vector<PlacedDefine>() : placedDefines(contender);
    for (const PlacedDefine& each : all)
        if (each.define.undefines)
            names.erase(each.define.name);
    std::erase_if(all, [&](const PlacedDefine& each) {
        const SourceDefine& define = each.define;
        // A macro with no value is only tested for being defined, which every value would make it.
        return !names.contains(define.name) || isSetByOption(contender, define.name) ||
               (findNamed(notebook.program.defines, define.name) ? define.isGuarded
                                                                 : define.value.empty());
    });
    return all;
}

std::string markerOf(std::size_t index)
{
    return fmt::format("KERNELPAD_REACHED_{}", index);
}

std::string& textIn(Version& version, const SourcePart& part)
{
    return part.file.empty() ? version.notebook.program.source : version.files.at(part.file);
}

void addDefineOfParam(Notebook& notebook, const std::string& name)
{
    if (!findNamed(notebook.program.defines, name))
        notebook.program.defines.push_back({name, name});
}

std::vector<TakenDefine> reachedDefines(const Contender& contender, const RunReport& probe)
{
    const std::vector<PlacedDefine> swept = sweptDefines(contender);
    const bool hasAnswer =
        probe.build && findNamed(probe.build->overridden, markerOf(swept.size()));
    std::vector<TakenDefine> reached;
    for (std::size_t i = 0; i < swept.size(); ++i) {
        if (hasAnswer && !findNamed(probe.build->overridden, markerOf(i)))
            continue;
        const auto& [part, define] = swept[i];
        if (TakenDefine* known = findNamed(reached, define.name))
            known->value = known->value == define.value ? define.value : "";
        else
            reached.push_back({.name = define.name,
                               .variant = contender.name,
                               .place = {part->name, define.line},
                               .value = define.isNumber() ? define.value : ""});
    }
    return reached;
}

} // namespace

std::optional<Version> probeOfDefines(const Contender& contender)
{
    const std::vector<PlacedDefine> swept = sweptDefines(contender);
    if (swept.empty())
        return std::nullopt;
    Version probe = contender.standing;
    for (std::size_t i = swept.size(); i-- > 0;) {
        probe.notebook.program.defines.push_back({markerOf(i), "1"});
        textIn(probe, *swept[i].part)
            .insert(swept[i].define.begin, "#define " + markerOf(i) + " 1\n");
    }
    // The last marker is always reached, and so shows that the compiler has answered.
    probe.notebook.program.defines.push_back({markerOf(swept.size()), "1"});
    probe.notebook.program.source += "\n\n#define " + markerOf(swept.size()) + " 1\n";
    return probe;
}

void takeOverDefines(Contender& contender, const Notebook& notebook, const RunReport& probe)
{
    contender.taken = reachedDefines(contender, probe);
    const std::vector<Definition> declared = withVariant(notebook, contender.name).params;
    for (TakenDefine& taken : contender.taken) {
        // A parameter that only the sweep has stands at the source's value.
        for (Notebook* each : {&contender.notebook, &contender.standing.notebook})
            if (Definition* param = findNamed(each->params, taken.name);
                param && !findNamed(declared, taken.name) && !taken.value.empty())
                param->value = taken.value;
        addDefineOfParam(contender.notebook, taken.name);
        std::string& source = contender.notebook.program.source;
        source = withDefineBlanked(source, taken.name);
        for (auto& [file, bytes] : contender.files)
            if (std::string blanked = withDefineBlanked(bytes, taken.name); blanked != bytes) {
                bytes = std::move(blanked);
                taken.files.push_back(file);
            }
        std::erase_if(contender.overridden,
                      [&](const OverriddenDefine& each) { return each.name == taken.name; });
    }
}

void adoptDefine(Notebook& notebook, const std::string& name)
{
    addDefineOfParam(notebook, name);
    notebook.program.source = withDefineGuarded(notebook.program.source, name);
}

std::string whyNotTakenOver(const Contender& contender, const std::string& name)
{
    if (isSetByOption(contender, name))
        return fmt::format("The option -D {} sets it. To vary it, move it from the options to the "
                           "program's defines.",
                           name);
    std::string why;
    for (const auto& [part, define] : placedDefines(contender)) {
        if (define.name != name)
            continue;
        if (define.undefines)
            return fmt::format("The #undef at {}:{} would remove its values. Remove that line.",
                               part->name, define.line);
        why = fmt::format("The #define at {}:{} {}, so there is nothing to vary.", part->name,
                          define.line,
                          define.value.empty() ? "gives it no value"
                                               : "is in a branch that the compiler doesn't take");
    }
    return why;
}

} // namespace kernelpad
