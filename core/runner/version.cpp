#include <kernelpad/runner/version.h>

#include <fmt/format.h>

namespace kernelpad {
namespace {

template <typename Cell>
std::vector<Cell> withoutComments(std::vector<Cell> cells)
{
    for (Cell& cell : cells) {
        cell.comments = {};
        if constexpr (std::is_same_v<Cell, Step>) {
            cell.name = {};
            if (auto* loop = cell.template as<LoopStep>())
                loop->steps = withoutComments(std::move(loop->steps));
        }
    }
    return cells;
}

/// The new local size, if that is all that differs.
std::string describeSteps(const Notebook& before, const Notebook& after)
{
    if (withoutComments(before.steps) == withoutComments(after.steps))
        return {};
    for (const StepPath& path : stepsOfKind<KernelStep>(after)) {
        Notebook changed{.steps = before.steps};
        const std::vector<std::string>& local = findStepAs<KernelStep>(after, path)->local;
        auto* step = findStepAs<KernelStep>(changed, path);
        if (!step || step->local == local)
            continue;
        step->local = local;
        if (withoutComments(changed.steps) == withoutComments(after.steps))
            return local.empty() ? "no local size"
                                 : fmt::format("local size {}", fmt::join(local, " × "));
        break;
    }
    return "steps";
}

} // namespace

Version versionOf(const Notebook& notebook, const std::filesystem::path& folder,
                  const RunReport& report)
{
    Version version{notebook, folder};
    if (report.build)
        for (const SourcePart& part : report.build->sources)
            if (!part.file.empty())
                version.files[part.file] = part.bytes;
    for (const SourcePart& part : report.python.parts)
        if (!part.file.empty())
            version.files[part.file] = part.bytes;
    return version;
}

RunRequest requestFor(const Version& version, RunRequest like)
{
    like.notebook = version.notebook;
    like.folder = version.folder;
    like.overlays = version.files;
    return like;
}

std::string describeChange(const Version& before, const Version& after)
{
    const ProgramDef& was = before.notebook.program;
    const ProgramDef& is = after.notebook.program;
    std::vector<std::string> changes;
    if (was.source != is.source || before.files != after.files)
        changes.emplace_back("source");
    if (was.options != is.options || was.defines != is.defines)
        changes.emplace_back("build options");
    for (const Definition& param : after.notebook.params)
        if (const Definition* old = findNamed(before.notebook.params, param.name);
            !old || *old != param)
            changes.push_back(param.name + " = " + param.value);
    if (withoutComments(before.notebook.arrays) != withoutComments(after.notebook.arrays))
        changes.emplace_back("arrays");
    if (std::string steps = describeSteps(before.notebook, after.notebook); !steps.empty())
        changes.push_back(std::move(steps));
    return fmt::format("{}", fmt::join(changes, ", "));
}

} // namespace kernelpad
