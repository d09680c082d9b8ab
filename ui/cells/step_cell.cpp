#include <kernelpad/notebook/bind_argument.h>
#include <kernelpad/notebook/file.h>
#include <kernelpad/ui/cells/cell_fields.h>

namespace kernelpad::ui {
namespace {

/// The list that holds the step at `path`.
std::vector<Step>& siblingsOf(Notebook& notebook, StepPath path)
{
    path.pop_back();
    return path.empty() ? notebook.steps : findStep(notebook, path)->steps;
}

Step takeStep(Notebook& notebook, const StepPath& path)
{
    std::vector<Step>& steps = siblingsOf(notebook, path);
    Step step = std::move(steps[path.back()]);
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(path.back()));
    return step;
}

void insertAfter(Notebook& notebook, const StepPath& path, Step step)
{
    std::vector<Step>& steps = siblingsOf(notebook, path);
    steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(path.back() + 1), std::move(step));
}

QString placeholderFor(const KernelArgument& argument, const Notebook& notebook)
{
    if (findNamed(notebook.arrays, argument.name))
        return tr("the array %1").arg(qt(argument.name));
    if (findNamed(notebook.params, argument.name))
        return tr("the parameter %1").arg(qt(argument.name));
    if (argument.space == AddressSpace::Local)
        return tr("how many elements");
    return takesArray(argument) ? tr("an array's name") : qt(argument.typeName);
}

void addArgument(FieldMaker<Step>& fields, const Step& step, const KernelArgument& argument,
                 const Notebook& notebook)
{
    const Setting* given = findSetting(step.args, argument.name);
    const auto store = [name = argument.name](Step& edited, const std::string& text) {
        if (text.empty())
            std::erase_if(edited.args, [&](const Setting& setting) { return setting.key == name; });
        else
            putSetting(edited.args, parseSetting(name, text));
    };
    FieldSpec& field = fields.add(
        "args." + argument.name, qt(argument.name), given ? qt(formatSetting(*given)) : "", store,
        placeholderFor(argument, notebook),
        tr("The kernel's argument %1 %2").arg(qt(argument.typeName), qt(argument.name)));
    if (takesArray(argument))
        field.choices = toList(namesOf(notebook.arrays));
    if (argument.kind == KernelArgument::Kind::Image)
        for (const ArrayDef& array : notebook.arrays)
            field.choices << QString(R"({ array = "%1", normalized = true })").arg(qt(array.name));
    if (argument.kind == KernelArgument::Kind::Sampler)
        field.choices = {R"({ filter = "nearest", address = "clamp_to_edge" })",
                         R"({ filter = "linear", address = "clamp" })",
                         R"({ filter = "linear", address = "repeat", normalized = true })"};
}

void addLaunchFields(FieldMaker<Step>& fields, const Step& step, const Notebook& notebook,
                     const Kernels& kernels)
{
    QStringList names = toList(namesOf(kernels));
    if (!names.contains(qt(step.kernel)))
        names.prepend(qt(step.kernel));
    fields.choice(
        "kernel", tr("Kernel"), names, names.indexOf(qt(step.kernel)),
        [names](Step& edited, qsizetype chosen) {
            edited.kernel = names.value(chosen).toStdString();
        },
        tr("The function to launch"));
    fields
        .list("global", tr("Global size"), &Step::global, tr("a.size, or width, height"),
              tr("How many work-items run, in up to three dimensions. Dimension 0 comes first."))
        .problemsAfterNext = true;
    const KernelSignature* kernel = findNamed(kernels, step.kernel);
    const bool required = kernel && !kernel->requiredLocalSize.empty();
    fields.list("local", tr("Local size"), &Step::local,
                required ? tr("as the kernel requires") : tr("the driver chooses"),
                tr("How many work-items make a work-group. It must divide the global size."));
    if (kernel)
        for (const KernelArgument& argument : kernel->args)
            addArgument(fields, step, argument, notebook);
    else
        for (const Setting& setting : step.args)
            addArgument(fields, step, {.name = setting.key}, notebook);

    fields.list("offset", tr("Offset"), &Step::offset, tr("none"), tr("Added to every global id"))
        .rare = true;
    fields
        .text("bytes", tr("Bytes"), &Step::bytes, tr("the arguments' sizes"),
              tr("The bytes that a launch moves, for GB/s"))
        .rare = true;
    fields
        .text("flops", tr("Operations"), &Step::flops, tr("unknown"),
              tr("The floating-point operations of a launch, for GFLOP/s"))
        .rare = true;
    fields
        .choice(
            "timed", tr("Timed"), {tr("yes"), tr("no, it is a reference")}, step.timed ? 0 : 1,
            [](Step& edited, qsizetype chosen) { edited.timed = chosen == 0; },
            tr("Whether the step counts towards the kernel time"))
        .rare = step.timed;
}

void addLoopFields(FieldMaker<Step>& fields, const Step& step)
{
    fields.add(
        "repeat", tr("Repeat"), qt(*step.repeat),
        [](Step& edited, const std::string& text) { edited.repeat = text; }, tr("100"),
        tr("How many passes the loop makes, at most"));
    fields.text("index", tr("Counter"), &Step::index, tr("a name, such as k"),
                tr("Counts the passes from 0, for the steps inside"));
    fields.list("swap", tr("Swap"), &Step::swap, tr("old, new"),
                tr("Two arrays that change places after each pass"));
    fields.text("while", tr("While"), &Step::condition, tr("always"),
                tr("Tested after each pass, such as changed[0]"));
}

void addStepActions(CellSpec& spec, const Notebook& notebook, const StepPath& path)
{
    spec.actions.push_back({tr("Duplicate"), [path](Notebook& edited) {
                                insertAfter(edited, path, *findStep(edited, path));
                            }});
    if (path.size() < maxNesting)
        spec.actions.push_back({tr("Repeat in a Loop"), [path](Notebook& edited) {
                                    Step& step = *findStep(edited, path);
                                    step = Step{.repeat = "10", .steps = {step}};
                                }});
    if (findStep(notebook, path)->isLoop())
        spec.actions.push_back({tr("Unwrap: Keep Only Its Steps"), [path](Notebook& edited) {
                                    const std::vector<Step> inner = takeStep(edited, path).steps;
                                    std::vector<Step>& steps = siblingsOf(edited, path);
                                    steps.insert(steps.begin() +
                                                     static_cast<std::ptrdiff_t>(path.back()),
                                                 inner.begin(), inner.end());
                                }});
    StepPath above = path;
    --above.back();
    if (const Step* previous = findStep(notebook, above); previous && previous->isLoop())
        spec.actions.push_back({tr("Move into the Loop Above"), [path, above](Notebook& edited) {
                                    Step step = takeStep(edited, path);
                                    findStep(edited, above)->steps.push_back(std::move(step));
                                }});
    const StepPath loop(path.begin(), path.end() - 1);
    if (!loop.empty())
        spec.actions.push_back({tr("Move out of the Loop"), [path, loop](Notebook& edited) {
                                    insertAfter(edited, loop, takeStep(edited, path));
                                }});
    addListActions(
        spec, path.back(), (loop.empty() ? notebook.steps : findStep(notebook, loop)->steps).size(),
        [path](Notebook & edited) -> auto& { return siblingsOf(edited, path); });
}

} // namespace

CellSpec describeStep(const Notebook& notebook, const StepPath& path, const Kernels& kernels)
{
    const Step& step = *findStep(notebook, path);
    CellSpec spec{.place = {Place::Section::Steps, path},
                  .title = qt(stepTitle(step)),
                  .summary = step.isLoop() ? tr("repeat %1").arg(qt(*step.repeat))
                                           : tr("over %1").arg(toList(step.global).join(" × ")),
                  .guess = isGuess(step.comments, "global")};
    FieldMaker<Step> fields(
        spec, step, [path](Notebook & edited) -> auto& { return *findStep(edited, path); });
    if (step.isLoop())
        addLoopFields(fields, step);
    else
        addLaunchFields(fields, step, notebook, kernels);
    fields
        .text("name", tr("Name"), &Step::name, qt(stepTitle(step)),
              tr("What results call the step"))
        .rare = true;
    addStepActions(spec, notebook, path);
    return spec;
}

} // namespace kernelpad::ui
