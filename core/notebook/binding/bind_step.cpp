#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/bind_step.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/guessing/kernel_text.h>

#include <fmt/core.h>

#include <set>

namespace kernelpad {
namespace {

const KernelSignature& findKernel(const Step& step, const std::vector<KernelSignature>& kernels)
{
    const std::string name = kernelOf(step);
    if (const KernelSignature* kernel = findNamed(kernels, name))
        return *kernel;
    if (kernels.empty())
        throw Error(ErrorKind::Launch,
                    "The program has no kernel. A kernel is a function marked __kernel.");
    const std::vector<std::string> names = namesOf(kernels);
    Step renamed = step;
    renamed.as<KernelStep>()->kernel = nearestName(name, names);
    throw ProblemError(
        {ErrorKind::Launch,
         fmt::format("The program has no kernel '{}'. It has {}.", name, joinWords(names)),
         {},
         {{"Use " + kernelOf(renamed), {}, renamed}}});
}

Shape sizes(const std::vector<std::string>& entries, const StepScope& scope, std::string_view what)
{
    if (entries.size() > 3)
        throw Error(ErrorKind::Launch, fmt::format("{} has {} dimensions, and OpenCL allows 3.",
                                                   what, entries.size()));
    Shape result;
    for (const std::string& entry : entries)
        result.push_back(scope.size(entry, what));
    elementCount(result); // refuses a product that overflows
    return result;
}

bool fits(const KernelArgument& argument, const Setting& setting, const StepScope& scope)
{
    std::vector<Problem> ignored;
    return attempt(ignored, {}, [&] { bindArgument(argument, setting, scope); });
}

[[noreturn]] void refuseUnbound(const Step& step, const KernelSignature& kernel,
                                const KernelArgument& argument, const StepScope& scope)
{
    // After a rename in the signature, the array that has lost its argument is the likely one.
    constexpr std::size_t mostOffers = 2;
    const Notebook& notebook = scope.workspace().notebook();
    std::vector<Fix> fixes;
    for (const ArrayDef& array : scope.workspace().arrays()) {
        const bool taken = std::ranges::any_of(kernel.args, [&](const KernelArgument& other) {
            return arrayFor(step, other) == array.name;
        });
        const Setting setting{.key = argument.name, .text = array.name};
        if (takesArray(argument) && !taken && fixes.size() < mostOffers &&
            fits(argument, setting, scope)) {
            fixes.push_back({"Use " + array.name, {}, step});
            putSetting(fixes.back().step->args, setting);
        }
    }
    fixes.push_back(guessBinding(notebook, step, argument));
    const char* source = takesArray(argument) ? "an array" : "a parameter";
    const bool byName = takesArray(argument) || argument.kind == KernelArgument::Kind::Value;
    throw ProblemError({ErrorKind::Argument,
                        fmt::format("The kernel's {} {} has no value. Give it one in the step{}.",
                                    argument.typeName, argument.name,
                                    byName ? fmt::format(", or add {} of that name", source) : ""),
                        {},
                        fixes});
}

Binding bindByName(const Step& step, const KernelSignature& kernel, const KernelArgument& argument,
                   const StepScope& scope)
{
    if (!findSetting(step.args, argument.name) &&
        (argument.kind == KernelArgument::Kind::Sampler ||
         (!scope.number(argument.name) && !scope.shape(argument.name))))
        refuseUnbound(step, kernel, argument, scope);
    return bindArgument(argument, settingFor(step, argument), scope);
}

/// The calls such as read_imagef that a function makes on an image, and those that it hands the
/// image to. `seen` has the functions and arguments that are done.
void findImageCalls(std::string_view source, const std::string& function, std::size_t position,
                    std::set<std::pair<std::string, std::size_t>>& seen)
{
    constexpr std::size_t mostFunctions = 32;
    if (seen.size() > mostFunctions || !seen.emplace(function, position).second ||
        function.starts_with("read_image") || function.starts_with("write_image"))
        return;
    const KernelText text(source, function);
    for (const auto& [callee, place] : text.callsWith(text.argumentAt(position)))
        findImageCalls(source, callee, place, seen);
}

/// A call of `family` that doesn't suit the image, unless another does: a kernel may choose
/// between them as it runs. Halves are floats.
std::string wrongImageCall(const std::set<std::pair<std::string, std::size_t>>& calls,
                           const std::string& family, const std::string& suffix)
{
    std::string wrong;
    for (const std::string each : {"f", "h", "i", "ui"}) {
        if (!calls.contains({family + each, 0}))
            continue;
        if (each == suffix || (each == "h" && suffix == "f"))
            return {};
        wrong = family + each;
    }
    return wrong;
}

} // namespace

std::optional<Launch> bindStep(const StepPath& path, const std::vector<KernelSignature>& kernels,
                               StepScope scope, std::vector<Problem>& errors)
{
    const Workspace& workspace = scope.workspace();
    const Step& step = *findStep(workspace.notebook(), path);
    const KernelStep& range = *step.as<KernelStep>();
    bool whole = true;
    const auto field = [&](const std::string& name, const std::function<void()>& action) {
        const bool done = attempt(errors, stepPlace(path, name), action);
        whole = whole && done;
        return done;
    };

    Launch launch;
    if (!field("kernel", [&] { launch.kernel = &findKernel(step, kernels); }))
        return std::nullopt;
    const KernelSignature& kernel = *launch.kernel;

    // The other fields may use the local size, so a fault in it would show in each of them.
    const bool hasLocal = field("local", [&] {
        launch.local = sizes(localSizeOf(range, kernel), scope, "The local size");
        if (!launch.local.empty())
            checkLocalSize(step, launch, workspace.device());
    });
    if (!hasLocal)
        return std::nullopt;
    for (std::size_t axis = 0; axis < launch.local.size(); ++axis)
        scope.define("local" + std::to_string(axis), launch.local[axis]);

    field("global", [&] {
        launch.global = sizes(range.global, scope, "The global size");
        checkGlobalSize(step, launch, workspace);
    });
    field("offset", [&] {
        launch.offset = sizes(range.offset, scope, "The offset");
        if (!range.offset.empty() && range.offset.size() != range.global.size())
            throw Error(ErrorKind::Launch,
                        "The offset needs as many dimensions as the global size.");
    });
    for (const KernelArgument& argument : kernel.args)
        field("args." + argument.name,
              [&] { launch.args.push_back(bindByName(step, kernel, argument, scope)); });
    whole = readStatedWork(path, scope, launch.bytes, launch.flops, errors) && whole;
    if (whole)
        field("", [&] { checkLocalMemory(launch, workspace.device()); });
    return whole ? std::optional(std::move(launch)) : std::nullopt;
}

std::vector<Problem> unusedArguments(const Notebook& notebook, const StepPath& path,
                                     const std::vector<KernelSignature>& kernels)
{
    const Step& step = *findStep(notebook, path);
    const KernelSignature* kernel = findNamed(kernels, kernelOf(step));
    std::vector<Problem> warnings;
    for (const Setting& setting : step.args) {
        if (!kernel || findNamed(kernel->args, setting.key))
            continue;
        Step without = step;
        std::erase(without.args, setting);
        warnings.push_back(
            {ErrorKind::Argument,
             fmt::format("The kernel has no argument '{}', so its value is unused.{}", setting.key,
                         didYouMean(setting.key, namesOf(kernel->args))),
             stepPlace(path),
             {{"Remove " + setting.key, {}, without}}});
    }
    return warnings;
}

std::vector<Problem> imageFaults(const Launch& launch, const StepPath& path,
                                 std::string_view source, const Workspace& workspace)
{
    std::vector<Problem> faults;
    for (std::size_t i = 0; i < launch.args.size(); ++i) {
        const auto* image = std::get_if<ImageBinding>(&launch.args[i]);
        if (!image)
            continue;
        const KernelArgument& argument = launch.kernel->args[i];
        const DType dtype = workspace.layout(workspace.definition(image->array)).dtype;
        const std::string suffix = image->normalized || !isInteger(dtype) ? "f"
                                   : dtypeName(dtype).starts_with('u')    ? "ui"
                                                                          : "i";
        std::set<std::pair<std::string, std::size_t>> calls;
        findImageCalls(source, launch.kernel->name, i, calls);
        std::string used = wrongImageCall(calls, "read_image", suffix);
        const std::string wanted = (used.empty() ? "write_image" : "read_image") + suffix;
        if (used.empty())
            used = wrongImageCall(calls, "write_image", suffix);
        if (used.empty())
            continue;
        Problem fault{
            ErrorKind::Argument,
            fmt::format("The kernel uses {} on '{}', which holds {}{}, so the values would be "
                        "undefined. Use {}.",
                        used, image->array, image->normalized ? "normalized " : "",
                        dtypeName(dtype), wanted),
            stepPlace(path, "args." + argument.name)};
        if (used.ends_with('f') && itemSize(dtype) <= 2) {
            Step step = *findStep(workspace.notebook(), path);
            putSetting(step.args, {argument.name,
                                   Setting::Kind::Table,
                                   {},
                                   {{.key = "array", .text = image->array},
                                    {.key = "normalized", .text = "True"}}});
            fault.fixes.push_back({"Take the values as 0 to 1", {}, step});
        }
        faults.push_back(std::move(fault));
    }
    return faults;
}

} // namespace kernelpad
