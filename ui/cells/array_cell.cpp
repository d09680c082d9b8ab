#include <kernelpad/notebook/file.h>
#include <kernelpad/ui/cells/cell_fields.h>

#include <filesystem>

namespace kernelpad::ui {
namespace {

enum Origin { Generated, Listed, FromFile, Written };

Origin originOf(const ArrayDef& array)
{
    return !array.file.empty() ? FromFile
           : array.values      ? Listed
           : array.isOutput()  ? Written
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

std::int64_t wholeNumber(const std::string& text)
{
    bool isNumber = text.empty();
    const qlonglong number = isNumber ? 0 : qt(text).toLongLong(&isNumber);
    if (!isNumber || number < 0)
        throw Error(ErrorKind::Input, "This takes a whole number, zero or more.");
    return number;
}

void addCount(FieldMaker<ArrayDef>& fields, const ArrayDef& array, const std::string& key,
              const QString& label, std::int64_t ArrayDef::*member, const QString& help)
{
    const auto store = [member](ArrayDef& edited, const std::string& text) {
        edited.*member = wholeNumber(text);
    };
    fields
        .add(key, label, array.*member == 0 ? "" : QString::number(array.*member), store,
             tr("none"), help)
        .rare = true;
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

    const auto storeShape = [](ArrayDef& edited, const std::string& text) {
        edited.shape = text.empty() ? std::nullopt : std::optional(splitList(text));
    };
    fields.add(
        "shape", tr("Shape"),
        !array.shape           ? ""
        : array.shape->empty() ? "[]"
                               : listText(*array.shape),
        storeShape,
        !shaper.isEmpty()        ? made
        : hasOwn || array.values ? tr("that of the values")
                                 : tr("rows, columns"),
        tr("The length of each axis, slowest first. A parameter here follows the size of a file."));
}

void addGeneratorFields(FieldMaker<ArrayDef>& fields, const ArrayDef& array)
{
    const auto storeInit = [](ArrayDef& edited, const std::string& text) {
        if (text.empty())
            throw Error(ErrorKind::Input, "Type random, normal, zeros or an expression of i.");
        edited.init = text;
    };
    fields
        .add("init", tr("Fill"), qt(array.init), storeInit, tr("random"),
             tr("random, normal, zeros, or an expression of the flat index i or of i0, i1, …"))
        .choices = {"random", "normal", "zeros", "1", "i", "sin(i / 100)"};
    const auto storeSeed = [](ArrayDef& edited, const std::string& text) {
        edited.seed = text.empty() ? std::nullopt : std::optional(wholeNumber(text));
    };
    fields
        .add("seed", tr("Seed"), array.seed ? QString::number(*array.seed) : "", storeSeed,
             tr("from the name"), tr("The same seed gives the same numbers on every machine"))
        .rare = true;
}

void addFileFields(FieldMaker<ArrayDef>& fields, const ArrayDef& array)
{
    const auto storeFile = [](ArrayDef& edited, const std::string& text) {
        if (text.empty())
            throw Error(ErrorKind::Input, "Name a file, or choose other values above.");
        edited.file = text;
    };
    fields
        .add("file", tr("File"), qt(array.file), storeFile, {},
             tr("npy, npz, a table, a picture or raw bytes, relative to the notebook"))
        .kind = FieldSpec::Kind::File;
    fields
        .text("key", tr("Key"), &ArrayDef::key, tr("all of it"),
              tr("An npz member or a table column"))
        .rare = true;
    fields
        .text("delimiter", tr("Delimiter"), &ArrayDef::delimiter, tr("found from the table"),
              tr("What separates a table's cells: , ; | tab or space"))
        .rare = true;
    fields
        .text("decimal", tr("Decimal"), &ArrayDef::decimal, tr("found from the table"),
              tr("A table's decimal mark: . or ,"))
        .rare = true;
    addCount(fields, array, "offset", tr("Offset"), &ArrayDef::offset,
             tr("Bytes to skip in a raw file"));
    if (array.shape)
        fields.choice(
            "reshape", tr("Reshape"), {tr("no, keep the file's shape"), tr("yes")},
            array.reshape ? 1 : 0,
            [](ArrayDef& edited, qsizetype chosen) { edited.reshape = chosen == 1; },
            tr("Whether the values take the shape above, or only give its parameters their "
               "values"));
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
    return (array.values       ? tr("listed")
            : array.isOutput() ? tr("output")
            : isWord           ? qt(array.init)
                               : tr("computed")) +
           ' ' + type;
}

} // namespace

CellSpec describeArray(const Notebook& notebook, std::size_t index, const Kernels& kernels)
{
    const ArrayDef& array = notebook.arrays[index];
    const std::optional<StepPath> step = shaperOf(notebook, array.name);
    const QString shaper = step ? qt(findStep(notebook, *step)->op) : "";
    CellSpec spec{.place = {Place::Section::Arrays, {index}},
                  .title = qt(array.name),
                  .summary = summaryOf(array, shaper),
                  .fields = {nameField(array.name, kernels)},
                  .guess = isGuess(array.comments, "")};
    FieldMaker<ArrayDef> fields(
        spec, array, [index](Notebook & edited) -> auto& { return edited.arrays[index]; });
    addTypeFields(fields, array, shaper);
    fields.choice("origin", tr("Values"),
                  {tr("generated"), tr("listed"), tr("from a file"), tr("none: an output")},
                  originOf(array), setOrigin, tr("What the array holds before the steps"));
    if (!array.init.empty())
        addGeneratorFields(fields, array);
    if (array.values)
        fields.add(
            "values", tr("List"), qt(formatSetting(*array.values)),
            [](ArrayDef& edited, const std::string& text) {
                edited.values =
                    parseSetting("values", text.starts_with('[') ? text : '[' + text + ']');
            },
            tr("[[1, 2], [3, 4]]"), tr("Numbers, nested by row"));
    if (!array.file.empty())
        addFileFields(fields, array);
    addCount(fields, array, "pad", tr("Pad to"), &ArrayDef::pad,
             tr("Zeros extend the last axis to this length, as a float3 needs rows of 4"));

    spec.actions.push_back({tr("Duplicate"), [index](Notebook& edited) {
                                ArrayDef copy = edited.arrays[index];
                                copy.name = unusedName(edited, copy.name);
                                edited.arrays.push_back(copy);
                            }});
    addListActions(
        spec, index, notebook.arrays.size(),
        [](Notebook & edited) -> auto& { return edited.arrays; });
    return spec;
}

} // namespace kernelpad::ui
