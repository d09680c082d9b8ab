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
    if (findNamed(notebook.arrays, argument.name) || shaperOf(notebook, argument.name))
        return tr("the array %1").arg(qt(argument.name));
    if (findNamed(notebook.params, argument.name))
        return tr("the parameter %1").arg(qt(argument.name));
    if (argument.space == AddressSpace::Local)
        return tr("how many elements");
    return takesArray(argument) ? tr("an array's name") : qt(argument.typeName);
}

/// An empty text takes the setting away.
void storeSetting(std::vector<Setting>& settings, const std::string& key, const std::string& text)
{
    if (text.empty())
        std::erase_if(settings, [&](const Setting& setting) { return setting.key == key; });
    else
        putSetting(settings, parseSetting(key, text));
}

void addArgument(FieldMaker<Step>& fields, const Step& step, const KernelArgument& argument,
                 const Notebook& notebook)
{
    const Setting* given = findSetting(step.args, argument.name);
    const auto store = [name = argument.name](Step& edited, const std::string& text) {
        storeSetting(edited.args, name, text);
    };
    FieldSpec& field = fields.add(
        "args." + argument.name, qt(argument.name), given ? qt(formatSetting(*given)) : "", store,
        placeholderFor(argument, notebook),
        tr("The kernel's argument %1 %2").arg(qt(argument.typeName), qt(argument.name)));
    if (takesArray(argument))
        field.choices = toList(arrayNames(notebook));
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
}

/// Keeps the arrays and options that the other operation has too.
void changeOperation(Step& step, const OperationInfo& operation)
{
    step.op = operation.name;
    std::erase_if(step.args,
                  [&](const Setting& given) { return !findNamed(operation.args, given.key); });
    std::erase_if(step.options,
                  [&](const Setting& given) { return !findNamed(operation.options, given.key); });
}

void addOperand(FieldMaker<Step>& fields, const Step& step, const OperandInfo& operand,
                const Notebook& notebook)
{
    const Setting* given = findSetting(step.args, operand.name);
    const auto store = [name = operand.name](Step& edited, const std::string& text) {
        storeSetting(edited.args, name, text);
    };
    fields
        .add("args." + operand.name, qt(operand.name), given ? qt(formatSetting(*given)) : "",
             store, tr("the array %1").arg(qt(operand.name)), qt(operand.help))
        .choices = toList(arrayNames(notebook));
}

/// As it is typed: columns without their brackets, and code as it is.
void storeOption(Step& step, const OptionInfo& option, const std::string& text)
{
    if (text.empty() || (option.kind != OptionInfo::Kind::Columns && !option.code))
        return storeSetting(step.options, option.name, text);
    if (option.code)
        return putSetting(step.options,
                          {.key = option.name,
                           .text = text.find('\n') == std::string::npos ? text : text + '\n'});
    Setting columns{option.name, Setting::Kind::List};
    for (std::string& entry : splitList(text))
        columns.items.push_back({.text = std::move(entry)});
    putSetting(step.options, columns);
}

void addOption(FieldMaker<Step>& fields, const Step& step, const OptionInfo& option)
{
    const std::string key = "options." + option.name;
    const Setting* given = findSetting(step.options, option.name);
    QString value = given ? qt(formatSetting(*given)) : "";
    if (option.flag && (!given || value == "True" || value == "False")) {
        const auto choose = [&option](Step& edited, qsizetype chosen) {
            storeOption(edited, option, chosen == 1 ? "True" : "");
        };
        fields.choice(key, qt(option.label), {tr("no"), tr("yes")}, value == "True" ? 1 : 0, choose,
                      qt(option.help));
        return;
    }
    const bool isRange = option.kind == OptionInfo::Kind::Columns;
    if (isRange && given && given->kind == Setting::Kind::List) {
        QStringList ends;
        for (const Setting& item : given->items)
            ends << qt(formatSetting(item));
        value = ends.join(", ");
    }
    FieldSpec& field = fields.add(
        key, qt(option.label), value,
        [&option](Step& edited, const std::string& text) { storeOption(edited, option, text); },
        isRange ? tr("all, or first, end") : qt(option.fallback), qt(option.help));
    field.choices = toList(option.suggestions);
    if (option.code && option.fallback.empty()) {
        field.kind = FieldSpec::Kind::Code;
        field.rare = true;
    }
}

void addOperationFields(FieldMaker<Step>& fields, const Step& step, const Notebook& notebook)
{
    QStringList names = toList(namesOf(builtInOperations()));
    if (!names.contains(qt(step.op)))
        names << qt(step.op);
    const auto choose = [names](Step& edited, qsizetype chosen) {
        if (const OperationInfo* operation = findOperation(names.value(chosen).toStdString()))
            changeOperation(edited, *operation);
    };
    fields.choice("op", tr("Built-in"), names, names.indexOf(qt(step.op)), choose,
                  tr("One of Kernelpad's own operations"));
    const OperationInfo* operation = findOperation(step.op);
    if (!operation)
        return;
    for (const OperandInfo& operand : operation->args)
        addOperand(fields, step, operand, notebook);
    for (const OptionInfo& option : operation->options)
        addOption(fields, step, option);
}

void addTimingFields(FieldMaker<Step>& fields, const Step& step)
{
    const QString known = tr("as the operation counts");
    fields
        .text("bytes", tr("Bytes"), &Step::bytes,
              step.isOperation() ? known : tr("the arguments' sizes"),
              tr("The bytes that a launch moves, for GB/s"))
        .rare = true;
    fields
        .text("flops", tr("Operations"), &Step::flops, step.isOperation() ? known : tr("unknown"),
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

QString summaryOf(const Step& step)
{
    if (step.isLoop())
        return tr("repeat %1").arg(qt(*step.repeat));
    if (!step.isOperation())
        return tr("over %1").arg(toList(step.global).join(" × "));
    const OperationInfo* operation = findOperation(step.op);
    if (!operation)
        return {};
    const std::string read =
        operation->args.size() > 1 ? arrayFor(step, operation->args.front()) + ' ' : "";
    return qt(read + "→ " + arrayFor(step, operation->args.back()));
}

} // namespace

CellSpec describeStep(const Notebook& notebook, const StepPath& path, const Kernels& kernels)
{
    const Step& step = *findStep(notebook, path);
    CellSpec spec{.place = {Place::Section::Steps, path},
                  .title = qt(stepTitle(step)),
                  .summary = summaryOf(step),
                  .guess = isGuess(step.comments, "global"),
                  .hasSource = findOperation(step.op) != nullptr};
    FieldMaker<Step> fields(
        spec, step, [path](Notebook & edited) -> auto& { return *findStep(edited, path); });
    if (step.isLoop())
        addLoopFields(fields, step);
    else if (step.isOperation())
        addOperationFields(fields, step, notebook);
    else
        addLaunchFields(fields, step, notebook, kernels);
    if (!step.isLoop())
        addTimingFields(fields, step);
    fields
        .text("name", tr("Name"), &Step::name, qt(stepTitle(step)),
              tr("What results call the step"))
        .rare = true;
    addStepActions(spec, notebook, path);
    return spec;
}

} // namespace kernelpad::ui
