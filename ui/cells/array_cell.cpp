#include <kernelpad/io/read.h>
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

std::optional<std::int64_t> optionalNumber(const std::string& text)
{
    return text.empty() ? std::nullopt : std::optional(wholeNumber(text));
}

/// For a key that is true, false or left out. `names` are in the order: left out, false, true.
FieldSpec& addSwitch(FieldMaker<ArrayDef>& fields, const ArrayDef& array, const std::string& key,
                     const QString& label, std::optional<bool> ArrayDef::*member,
                     const QStringList& names, const QString& help)
{
    const std::optional<bool> value = array.*member;
    const auto store = [member](ArrayDef& edited, qsizetype chosen) {
        edited.*member = chosen == 0 ? std::nullopt : std::optional(chosen == 2);
    };
    return fields.choice(key, label, names, !value ? 0 : *value ? 2 : 1, store, help);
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
        edited.seed = optionalNumber(text);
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
    addSwitch(fields, array, "header", tr("Header"), &ArrayDef::header,
              {tr("found from the table"), tr("no, the first row is values"), tr("the first row")},
              tr("Whether a table's first row of numbers names its columns"))
        .rare = true;
    const auto storeOffset = [](ArrayDef& edited, const std::string& text) {
        edited.offset = optionalNumber(text);
    };
    fields
        .add("offset", tr("Offset"), array.offset ? QString::number(*array.offset) : "",
             storeOffset, tr("none"), tr("Bytes to skip in a raw file"))
        .rare = true;
    const auto storeConvert = [](ArrayDef& edited, const std::string& text) {
        const std::vector<std::string> words = splitList(text);
        for (const std::string& word : words)
            if (std::ranges::count(io::conversionNames(), word) == 0)
                throw Error(ErrorKind::Input, "This takes grey, rgb, rgba, scale or clip.");
        edited.convert = words;
    };
    FieldSpec& convert =
        fields.add("convert", tr("Convert"), listText(array.convert), storeConvert, tr("nothing"),
                   tr("grey, rgb or rgba for a picture's channels; scale or clip for values beyond "
                      "the dtype"));
    convert.rare = true;
    for (const std::string& name : io::conversionNames())
        convert.choices << qt(name);
    if (array.shape)
        addSwitch(fields, array, "reshape", tr("Reshape"), &ArrayDef::reshape,
                  {tr("only if rows stay whole"), tr("no, keep the file's shape"), tr("yes")},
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
    const auto storePad = [](ArrayDef& edited, const std::string& text) {
        edited.pad = wholeNumber(text);
    };
    fields
        .add("pad", tr("Pad to"), array.pad == 0 ? "" : QString::number(array.pad), storePad,
             tr("none"),
             tr("Zeros extend the last axis to this length, as a float3 needs rows of 4"))
        .rare = true;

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
