#include <kernelpad/notebook/binding/bind_argument.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/ui/cells/cell_fields.h>

namespace kernelpad::ui {
namespace {

/// The list that holds the step at `path`.
std::vector<Step>& siblingsOf(Notebook& notebook, StepPath path)
{
    path.pop_back();
    return stepsIn(notebook, path);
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

FieldSpec& addSetting(FieldMaker<Step>& fields, const Step& step, const std::string& name,
                      const QString& placeholder, const QString& help)
{
    const Setting* given = findSetting(step.args, name);
    return fields.add(
        {"args." + name, qt(name), given ? qt(formatSetting(*given)) : "", {}, placeholder, help},
        [name](Step& edited, const std::string& text) { storeSetting(edited.args, name, text); });
}

void addArgument(FieldMaker<Step>& fields, const Step& step, const KernelArgument& argument,
                 const Notebook& notebook)
{
    FieldSpec& field =
        addSetting(fields, step, argument.name, placeholderFor(argument, notebook),
                   tr("The kernel's argument %1 %2").arg(qt(argument.typeName), qt(argument.name)));
    field.rare = findNamed(notebook.arrays, argument.name) || shaperOf(notebook, argument.name) ||
                 findNamed(notebook.params, argument.name);
    if (takesArray(argument))
        field.choices = toList(arrayNames(notebook));
    if (takesArray(argument) && argument.kind == KernelArgument::Kind::Pointer)
        field.help += tr(". It takes an array, 0 for NULL, or a part: { array = \"a\", offset = "
                         "64, count = 32 }");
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
    if (!names.contains(qt(kernelOf(step))))
        names.prepend(qt(kernelOf(step)));
    fields.choice(
        "kernel", tr("Kernel"), names, names.indexOf(qt(kernelOf(step))),
        [names](Step& edited, qsizetype chosen) {
            edited.as<KernelStep>()->kernel = names.value(chosen).toStdString();
        },
        tr("The function to launch"));
    fields["global"].problemsAfterNext = true;
    const KernelSignature* kernel = findNamed(kernels, kernelOf(step));
    if (kernel && !kernel->requiredLocalSize.empty())
        fields["local"].placeholder = tr("as the kernel requires");
    fields.goBehind("local");
    if (kernel)
        for (const KernelArgument& argument : kernel->args)
            addArgument(fields, step, argument, notebook);
    else
        for (const Setting& setting : step.args)
            addArgument(fields, step, {.name = setting.key}, notebook);
}

/// Keeps the arrays and options that the other operation has too.
void changeOperation(Step& step, const OperationInfo& operation)
{
    step.as<OperationStep>()->op = operation.name;
    std::erase_if(step.args,
                  [&](const Setting& given) { return !findNamed(operation.args, given.key); });
    std::erase_if(step.as<OperationStep>()->options,
                  [&](const Setting& given) { return !findNamed(operation.options, given.key); });
}

/// As it is typed: columns without their brackets, and code as it is.
void storeOption(Step& step, const OptionInfo& option, const std::string& text)
{
    std::vector<Setting>& options = step.as<OperationStep>()->options;
    if (text.empty() || (option.kind != OptionInfo::Kind::Columns && !option.isCode()))
        return storeSetting(options, option.name, text);
    if (option.isCode())
        return putSetting(options,
                          {.key = option.name,
                           .text = text.find('\n') == std::string::npos ? text : text + '\n'});
    Setting columns{option.name, Setting::Kind::List};
    for (std::string& entry : splitList(text))
        columns.items.push_back({.text = std::move(entry)});
    putSetting(options, columns);
}

void addOption(FieldMaker<Step>& fields, const Step& step, const OptionInfo& option)
{
    const std::string key = "options." + option.name;
    const Setting* given = findSetting(step.as<OperationStep>()->options, option.name);
    QString value = given ? qt(formatSetting(*given)) : "";
    if (option.kind == OptionInfo::Kind::Flag && (!given || value == "True" || value == "False")) {
        const auto choose = [&option](Step& edited, qsizetype chosen) {
            storeOption(edited, option, chosen == 1 ? "True" : "");
        };
        fields
            .choice(key, qt(option.label), {tr("no"), tr("yes")}, value == "True" ? 1 : 0, choose,
                    qt(option.help))
            .rare = value != "True";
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
        {key,
         qt(option.label),
         value,
         {},
         isRange ? tr("all, or first, end") : qt(option.fallback),
         qt(option.help),
         toList(option.suggestions)},
        [&option](Step& edited, const std::string& text) { storeOption(edited, option, text); });
    field.rare = true;
    if (option.isCode() && option.fallback.empty())
        field.kind = FieldSpec::Kind::Code;
}

void addOperationFields(FieldMaker<Step>& fields, const Step& step, const Notebook& notebook)
{
    QStringList names = toList(namesOf(builtInOperations()));
    const QString own = qt(step.as<OperationStep>()->op);
    if (!names.contains(own))
        names << own;
    const auto choose = [](Step& edited, qsizetype chosen) {
        if (chosen >= 0 && chosen < std::ssize(builtInOperations()))
            changeOperation(edited, builtInOperations()[chosen]);
    };
    fields.choice("op", tr("Built-in"), names, names.indexOf(own), choose,
                  tr("One of Kernelpad's own operations"));
    const OperationInfo* operation = operationOf(step);
    if (!operation)
        return;
    for (const OperandInfo& operand : operation->args)
        addSetting(fields, step, operand.name,
                   operand.use == OperandInfo::Use::WriteIfWanted
                       ? tr("optional")
                       : tr("the array %1").arg(qt(operand.name)),
                   qt(operand.help))
            .choices = toList(arrayNames(notebook));
    for (const OptionInfo& option : operation->options)
        addOption(fields, step, option);
}

void addStepActions(CellSpec& spec, const Notebook& notebook, const StepPath& path)
{
    spec.actions.push_back({tr("Duplicate"), [path](Notebook& edited) {
                                insertAfter(edited, path, *findStep(edited, path));
                            }});
    if (path.size() < maxNesting)
        spec.actions.push_back({tr("Repeat in a Loop"), [path](Notebook& edited) {
                                    Step& step = *findStep(edited, path);
                                    step = Step{.kind = LoopStep{.repeat = "10", .steps = {step}}};
                                }});
    if (findStepAs<LoopStep>(notebook, path))
        spec.actions.push_back(
            {tr("Unwrap: Keep Only Its Steps"), [path](Notebook& edited) {
                 const std::vector<Step> inner = takeStep(edited, path).as<LoopStep>()->steps;
                 std::vector<Step>& steps = siblingsOf(edited, path);
                 steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(path.back()),
                              inner.begin(), inner.end());
             }});
    StepPath above = path;
    --above.back();
    if (findStepAs<LoopStep>(notebook, above))
        spec.actions.push_back({tr("Move into the Loop Above"), [path, above](Notebook& edited) {
                                    Step step = takeStep(edited, path);
                                    stepsIn(edited, above).push_back(std::move(step));
                                }});
    const StepPath loop(path.begin(), path.end() - 1);
    if (!loop.empty())
        spec.actions.push_back({tr("Move out of the Loop"), [path, loop](Notebook& edited) {
                                    insertAfter(edited, loop, takeStep(edited, path));
                                }});
    addListActions(
        spec, path.back(), stepsIn(notebook, loop).size(), [path](Notebook & edited) -> auto& {
            return siblingsOf(edited, path);
        });
}

QString summaryOf(const Step& step)
{
    if (const auto* loop = step.as<LoopStep>())
        return tr("repeat %1").arg(qt(loop->repeat));
    if (const auto* launch = step.as<KernelStep>())
        return tr("over %1").arg(toList(launch->global).join(" × "));
    if (const auto* call = step.as<PythonStep>())
        return tr("Python") + (call->writes.empty() ? "" : " → " + listText(call->writes));
    const OperationInfo* operation = operationOf(step);
    if (!operation)
        return {};
    const std::string read =
        operation->args.size() > 1 ? arrayFor(step, operation->args.front()) + ' ' : "";
    return qt(read + "→ " + arrayFor(step, operation->result()));
}

} // namespace

CellSpec describeStep(const Notebook& notebook, const StepPath& path, const Kernels& kernels)
{
    const Step& step = *findStep(notebook, path);
    CellSpec spec{.place = {Place::Section::Steps, path},
                  .title = qt(stepTitle(step)),
                  .summary = summaryOf(step),
                  .guess = isGuess(step.comments, "global"),
                  .hasSource = operationOf(step) != nullptr};
    FieldMaker<Step> fields(
        spec, step, [path](Notebook & edited) -> auto& { return *findStep(edited, path); });
    if (step.as<OperationStep>())
        addOperationFields(fields, step, notebook);
    if (step.as<KernelStep>())
        addLaunchFields(fields, step, notebook, kernels);
    // The name comes first in the file, and last in the form.
    FieldSpec& name = fields["name"];
    name.placeholder = spec.title;
    std::rotate(&name, &name + 1, spec.fields.data() + spec.fields.size());
    addStepActions(spec, notebook, path);
    return spec;
}

} // namespace kernelpad::ui
