#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/notebook/editing/controls.h>
#include <kernelpad/notebook/editing/python_edits.h>
#include <kernelpad/ui/cells/cell_fields.h>

#include <QRegularExpression>

namespace kernelpad::ui {
namespace {

using Section = Place::Section;

CellSpec describeHeading(const Notebook& notebook)
{
    // A lesson's own panel stands above the cells, and has its title.
    CellSpec spec{.title = !notebook.lesson.empty() ? tr("The lesson's notebook")
                           : notebook.title.empty() ? tr("Untitled")
                                                    : qt(notebook.title)};
    const FieldMaker<Notebook> fields(spec, {.title = notebook.title, .notes = notebook.notes},
                                      std::identity());
    return spec;
}

void addControl(CellSpec& spec, const Notebook& notebook, const std::string& param)
{
    if (const ControlDef* control = findNamed(notebook.controls, param))
        spec.control = *control;
    ControlDef shown = spec.control.value_or(ControlDef());
    for (const Field& field : fieldsOf(shown)) {
        if (field.shown == Field::Shown::Never)
            continue;
        spec.fields.push_back(describeField(field));
        spec.fields.back().apply = [param, key = field.key](Notebook& edited,
                                                            const std::string& text) {
            editControl(edited, param, [&](ControlDef& control) {
                storeField(*findBy(fieldsOf(control), key, &Field::key), std::string(trim(text)));
            });
        };
    }
    const bool isLog = shown.scale == "log";
    if (!hasSlider(shown) || isLog)
        spec.actions.push_back(
            {hasSlider(shown) ? tr("Make the Slider Linear") : tr("Add a Slider"),
             [param](Notebook& edited) { giveSlider(edited, param, false); }});
    if (!hasSlider(shown) || !isLog)
        spec.actions.push_back(
            {hasSlider(shown) ? tr("Make the Slider Logarithmic") : tr("Add a Logarithmic Slider"),
             [param](Notebook& edited) { giveSlider(edited, param, true); }});
    if (hasSlider(shown))
        spec.actions.push_back({tr("Remove the Slider"), [param](Notebook& edited) {
                                    editControl(edited, param, [&](ControlDef& control) {
                                        control = {.name = param, .mouse = control.mouse};
                                    });
                                }});
}

CellSpec describeParam(const Notebook& notebook, std::size_t index, const Kernels& kernels)
{
    const Definition& param = notebook.params[index];
    CellSpec spec{.place = {Section::Params, {index}},
                  .title = qt(param.name),
                  .firstFieldInHeader = true,
                  .guess = isGuess(notebook.paramComments, param.name)};
    const auto apply = [index](Notebook& edited, const std::string& text) {
        edited.params[index].value = trim(text);
        clearGuess(edited.paramComments, edited.params[index].name);
    };
    spec.fields.push_back({"value", qt(param.name), qt(param.value), apply, tr("a number"),
                           tr("A number or an expression, such as 1 << 20")});
    spec.fields.push_back(nameField(param.name, kernels));
    addControl(spec, notebook, param.name);
    addListActions(spec, index, notebook.params.size(), std::mem_fn(&Notebook::params));
    return spec;
}

/// A type's name, or a number with a suffix.
bool isOpenClText(const std::string& value)
{
    const QRegularExpression pattern(
        R"(^((u?(char|short|int|long)|half|float|double)\d*|-?[\d.]+[fFuUlL]+)$)");
    return pattern.match(qt(value)).hasMatch();
}

void storeDefines(ProgramDef& program, const std::string& text)
{
    program.defines.clear();
    for (const std::string& entry : splitList(text)) {
        const std::size_t equals = entry.find('=');
        const std::string name(trim(entry.substr(0, equals)));
        if (findNamed(program.defines, name))
            throw Error(ErrorKind::Input, name + " is defined twice.");
        const std::string value =
            equals == std::string::npos ? "1" : std::string(trim(entry.substr(equals + 1)));
        if (isOpenClText(value))
            throw inputError("A define here is a number or an expression. "
                             "For OpenCL C text, put -D {}={} in Options.",
                             name, value);
        program.defines.push_back({name, value});
    }
}

CellSpec describeProgram(const Notebook& notebook, const Kernels& kernels)
{
    const ProgramDef& program = notebook.program;
    CellSpec spec{.place = {Section::Program},
                  .title = program.files.empty() ? tr("source") : listText(program.files),
                  .summary = listText(namesOf(kernels))};
    FieldMaker<ProgramDef> fields(spec, program, &Notebook::program);
    fields["files"].kind = FieldSpec::Kind::File;
    fields.goBehind("files");
    std::vector<std::string> defines;
    for (const Definition& define : program.defines)
        defines.push_back(define.name + " = " + define.value);
    fields.add({"defines",
                tr("Defines"),
                listText(defines),
                {},
                tr("TILE = 16, N = n"),
                tr("Macros whose values are expressions. A define of text goes in the options.")},
               storeDefines);
    return spec;
}

CellSpec describePython(const PythonDef& python, const std::vector<PythonFunction>& functions)
{
    CellSpec spec{.place = {Section::Python},
                  .title = python.files.empty() ? tr(inlinePythonName) : listText(python.files),
                  .summary = listText(namesOf(functions))};
    const FieldMaker<PythonDef> fields(spec, python, &Notebook::python);
    return spec;
}

void setReference(Notebook& notebook, std::size_t index, bool isPython)
{
    if (isPython == notebook.checks[index].python.empty())
        isPython ? checkByPython(notebook, index) : notebook.checks[index].python.clear();
}

CellSpec describeCheck(const Notebook& notebook, std::size_t index)
{
    const Check& check = notebook.checks[index];
    CellSpec spec{.place = {Section::Checks, {index}},
                  .title = qt(check.array.empty() ? check.value : check.array),
                  .summary = qt("= " + (check.python.empty() ? check.equals : check.python + "()") +
                                (check.where.empty() ? "" : " where " + check.where))};
    FieldMaker<Check> fields(
        spec, check, [index](Notebook & edited) -> auto& { return edited.checks[index]; });

    QStringList subjects = toList(arrayNames(notebook));
    if (!check.array.empty() && !subjects.contains(qt(check.array)))
        subjects << qt(check.array);
    subjects << tr("a single value");
    const auto choose = [subjects](Check& edited, qsizetype chosen) {
        const bool ofValue = chosen == subjects.size() - 1;
        if (ofValue && !edited.array.empty())
            edited = {.value = "sum(" + edited.array + ")",
                      .equals = edited.equals,
                      .comments = edited.comments,
                      .python = edited.python};
        if (!ofValue) {
            edited.array = subjects[chosen].toStdString();
            edited.value.clear();
        }
    };
    fields.choice("array", tr("Check"), subjects,
                  check.array.empty() ? subjects.size() - 1 : subjects.indexOf(qt(check.array)),
                  choose, tr("An array, element by element, or one value"));
    const QStringList kinds{tr("an expression"), tr("a Python function")};
    fields
        .choice("reference", tr("Against"), kinds, check.python.empty() ? 0 : 1, {},
                tr("What gives the expected values"))
        .apply = [index, kinds](Notebook& edited, const std::string& text) {
        setReference(edited, index, qt(text) == kinds.back());
    };
    fields["reference"].rare = check.python.empty();
    if (!check.python.empty())
        fields.require(
            "python", [](const Check& edited) { return !edited.python.empty(); },
            "Name a function, or choose an expression above.");
    addListActions(spec, index, notebook.checks.size(), std::mem_fn(&Notebook::checks));
    return spec;
}

} // namespace

QString listText(const std::vector<std::string>& texts)
{
    return toList(texts).join(", ");
}

FieldSpec nameField(const std::string& name, const Kernels& kernels)
{
    std::map<std::string, std::vector<std::string>> arguments;
    for (const KernelSignature& kernel : kernels)
        arguments[kernel.name] = namesOf(kernel.args);
    const auto apply = [name, arguments](Notebook& notebook, const std::string& text) {
        const std::string wanted(trim(text));
        if (wanted != name)
            rename(notebook, name, wanted, arguments);
    };
    return {.key = "name",
            .label = tr("Name"),
            .value = qt(name),
            .apply = apply,
            .help = tr("Everything that uses it follows a new name"),
            .kind = FieldSpec::Kind::Name};
}

std::vector<CellSpec> describeCells(const Notebook& notebook, const Kernels& kernels,
                                    const std::vector<PythonFunction>& functions)
{
    std::vector<CellSpec> cells{describeHeading(notebook)};
    for (std::size_t i = 0; i < notebook.params.size(); ++i)
        cells.push_back(describeParam(notebook, i, kernels));
    for (std::size_t i = 0; i < notebook.arrays.size(); ++i)
        cells.push_back(describeArray(notebook, i, kernels));
    cells.push_back(describeProgram(notebook, kernels));
    if (!notebook.python.isEmpty() || callsPython(notebook))
        cells.push_back(describePython(notebook.python, functions));
    for (const StepPath& path : allSteps(notebook))
        cells.push_back(describeStep(notebook, path, kernels));
    for (std::size_t i = 0; i < notebook.checks.size(); ++i)
        cells.push_back(describeCheck(notebook, i));
    for (CellSpec& cell : cells)
        for (FieldSpec& field : cell.fields)
            if (field.key == "python")
                field.choices = toList(namesOf(functions));
    return cells;
}

} // namespace kernelpad::ui
