#include <kernelpad/io/read.h>
#include <kernelpad/notebook/editing/python_edits.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/ui/cells/cell_fields.h>

#include <filesystem>

namespace kernelpad::ui {
namespace {

enum Origin { Generated, Listed, FromFile, Written, FromPython };

Origin originOf(const ArrayDef& array)
{
    return !array.file.empty()     ? FromFile
           : !array.python.empty() ? FromPython
           : array.values          ? Listed
           : array.isOutput()      ? Written
                                   : Generated;
}

void setOrigin(ArrayDef& array, qsizetype origin)
{
    if (origin == originOf(array))
        return;
    ArrayDef fresh{
        .name = array.name, .dtype = array.dtype, .shape = array.shape, .comments = array.comments};
    if (origin == Listed) {
        fresh.values = parseSetting("values", "[1, 2, 3, 4]");
        fresh.shape.reset();
    } else if (origin == FromFile) {
        giveFile(fresh, array.name + ".npy");
    } else {
        fresh.init = origin == Generated ? "random" : "";
        fresh.shape = array.shape.value_or(std::vector<std::string>{"1024"});
    }
    array = fresh;
}

/// `shaper` is the operation that shapes the array, if one does.
void addTypeFields(FieldMaker<ArrayDef>& fields, const ArrayDef& array, const QString& shaper)
{
    const QString made = tr("as %1 makes it").arg(shaper);
    const bool hasOwn = !array.file.empty() || !shaper.isEmpty();
    QStringList dtypes;
    for (const DType dtype : allDTypes)
        dtypes << qt(dtypeName(dtype));
    if (hasOwn)
        dtypes << (shaper.isEmpty() ? tr("the file's own") : made);
    const auto storeDType = [](ArrayDef& edited, qsizetype chosen) {
        const auto index = static_cast<std::size_t>(chosen);
        edited.dtype = index < allDTypes.size() ? std::optional(allDTypes.at(index)) : std::nullopt;
    };
    fields.choice("dtype", tr("dtype"), dtypes,
                  !array.dtype && hasOwn
                      ? dtypes.size() - 1
                      : static_cast<qsizetype>(array.dtype.value_or(DType::Float32)),
                  storeDType, tr("The type of an element: float32 is OpenCL's float"));

    if (hasOwn || array.values)
        fields["shape"].placeholder = shaper.isEmpty() ? tr("that of the values") : made;
}

bool hasOnlyKnownConversions(const ArrayDef& array)
{
    return std::ranges::all_of(array.convert, [](const std::string& word) {
        return std::ranges::count(io::conversionNames(), word) > 0;
    });
}

QString summaryOf(const ArrayDef& array, const QString& shaper)
{
    if (!shaper.isEmpty())
        return tr("output of %1").arg(shaper);
    QString type = qt(dtypeName(array.dtype.value_or(DType::Float32)));
    if (array.shape)
        type += '[' + listText(*array.shape) + ']';
    if (originOf(array) == FromFile)
        return qt(std::filesystem::path(array.file).filename().string());
    const bool isWord = isIdentifier(array.init) && array.init.size() > 2;
    return (array.values            ? tr("listed")
            : array.isOutput()      ? tr("output")
            : !array.python.empty() ? qt(array.python + "()")
            : isWord                ? qt(array.init)
                                    : tr("computed")) +
           ' ' + type;
}

} // namespace

CellSpec describeArray(const Notebook& notebook, std::size_t index, const Kernels& kernels)
{
    const ArrayDef& array = notebook.arrays[index];
    const std::optional<StepPath> step = shaperOf(notebook, array.name);
    const QString shaper = step ? qt(operationOf(*findStep(notebook, *step))->name) : "";
    CellSpec spec{.place = {Place::Section::Arrays, {index}},
                  .title = qt(array.name),
                  .summary = summaryOf(array, shaper),
                  .fields = {nameField(array.name, kernels)},
                  .guess = isGuess(array.comments, "")};
    FieldMaker<ArrayDef> fields(
        spec, array, [index](Notebook & edited) -> auto& { return edited.arrays[index]; });
    addTypeFields(fields, array, shaper);
    fields.goBehind("shape");
    const QStringList origins{tr("generated"), tr("listed"), tr("from a file"),
                              tr("none: an output"), tr("from Python")};
    FieldSpec& origin = fields.choice("origin", tr("Values"), origins, originOf(array), setOrigin,
                                      tr("What the array holds before the steps"));
    origin.apply = [apply = origin.apply, index, python = origins.back()](Notebook& edited,
                                                                          const std::string& text) {
        apply(edited, text);
        if (qt(text) == python && edited.arrays[index].python.empty())
            fillByPython(edited, index);
    };
    const auto hasValues = [](const ArrayDef& edited) { return !edited.isOutput(); };
    if (!trim(array.init).empty())
        fields.require("init", hasValues, "Type random, normal, zeros or an expression of i.");
    if (!array.python.empty())
        fields.require("python", hasValues, "Name a function, or choose other values above.");
    if (!array.file.empty()) {
        fields["file"].kind = FieldSpec::Kind::File;
        fields.require("file", hasValues, "Name a file, or choose other values above.");
        fields.require("convert", hasOnlyKnownConversions,
                       "This takes grey, rgb, rgba, scale or clip.");
    }

    spec.actions.push_back({tr("Duplicate"), [index](Notebook& edited) {
                                ArrayDef copy = edited.arrays[index];
                                copy.name = unusedName(edited, copy.name);
                                edited.arrays.push_back(copy);
                            }});
    addListActions(spec, index, notebook.arrays.size(), std::mem_fn(&Notebook::arrays));
    return spec;
}

} // namespace kernelpad::ui
