#include <kernelpad/expr/generate.h>
#include <kernelpad/io/read.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/editing/controls.h>
#include <kernelpad/notebook/fields.h>

namespace kernelpad {
namespace {

using enum Field::Holds;
using enum Field::Shown;

// clang-format off
std::vector<Field> fieldsOfKind(KernelStep& launch, Step& step)
{
    return {
        {"kernel", &launch.kernel},
        {"global", &launch.global, Expression, Always, "Global size", "a.size, or width, height",
         "How many work-items run, in up to three dimensions. Dimension 0 comes first."},
        {"local", &launch.local, Expression, Rarely, "Local size", "the driver chooses",
         "How many work-items make a work-group. It must divide the global size."},
        {"offset", &launch.offset, Expression, Rarely, "Offset", "none", "Added to every global id"},
        {"args", &step.args, Expression}};
}

std::vector<Field> fieldsOfKind(OperationStep& operation, Step& step)
{
    return {{"op", &operation.op}, {"args", &step.args, Expression}, {"options", &operation.options}};
}

std::vector<Field> fieldsOfKind(PythonStep& call, Step&)
{
    return {
        {"python", &call.function, Text, Always, "Function", "a function of the notebook's Python",
         "Its arguments take the arrays, parameters and counters of their names"},
        {"writes", &call.writes, Name, Always, "Writes", "nothing",
         "The arrays that it returns, in order"}};
}

std::vector<Field> fieldsOfKind(LoopStep& loop, Step&)
{
    return {
        {"repeat", &loop.repeat, Expression, Always, "Repeat", "100",
         "How many passes the loop makes, at most"},
        {"index", &loop.index, Text, Rarely, "Counter", "a name, such as k",
         "Counts the passes from 0, for the steps inside"},
        {"swap", &loop.swap, Name, Rarely, "Swap", "old, new",
         "Two arrays that change places after each pass"},
        {"while", &loop.condition, Expression, Rarely, "While", "always",
         "Tested after each pass, such as changed[0]"}};
}

} // namespace

std::vector<Field> fieldsOf(Notebook& notebook)
{
    return {{"title", &notebook.title, Text, Always, "Title"},
            {"lesson", &notebook.lesson},
            {"notes", &notebook.notes, Lines, Always, "Notes", "Markdown, shown above the cells"}};
}

std::vector<Field> fieldsOf(ControlDef& control)
{
    const Field::Shown ofSlider = hasSlider(control) ? Rarely : Never;
    return {
        {"min", &control.min, Expression, Always, "From", "no slider",
         "Where its slider starts. If both ends are whole numbers, so are the values between."},
        {"max", &control.max, Expression, Always, "To", "no slider", "Where its slider ends"},
        {"step", &control.step, Expression, ofSlider, "Step", "any",
         "The slider moves in steps of this size from its start"},
        {"scale", &control.scale, Text, ofSlider, "Scale", "linear",
         "On a logarithmic slider, each factor of ten is equally long", {"linear", "log"}},
        {"mouse", &control.mouse, Text, Rarely, "Mouse", "nothing",
         "What the mouse on a picture does to it, while Live is on or a loop plays. pan: it is the "
         "picture's middle, a complex number. zoom: it is the picture's width. point, column or "
         "row: it is where the button is held. press: it is 1 while the button is held.",
         mouseRoles()}};
}

std::vector<Field> fieldsOf(ArrayDef& array)
{
    const std::string_view init = trim(array.init);
    const bool isPattern = expr::findPattern(init).has_value();
    const bool isFile = !array.file.empty();
    const Field::Shown ofFile = isFile ? Rarely : Never;
    const char* found = "found from the table";
    return {
        {"dtype", &array.dtype},
        {"shape", &array.shape, Expression, Always, "Shape", "rows, columns",
         "The length of each axis, slowest first. A parameter here follows the size of a file."},
        {"init", &array.init, isPattern ? Text : Expression, init.empty() ? Never : Always, "Fill",
         "random", "random, normal, zeros, or an expression of the flat index i or of i0, i1, …",
         {"random", "normal", "zeros", "1", "i", "sin(i / 100)"}},
        {"python", &array.python, Text, array.python.empty() ? Never : Always, "Function", "",
         "A function of the notebook's Python. Its arguments take the parameters and arrays of their names."},
        {"seed", &array.seed, Text, init.empty() && array.python.empty() ? Never : Rarely, "Seed", "from the name",
         "The same seed gives the same numbers on every machine"},
        {"values", &array.values, Expression, array.values ? Always : Never, "List",
         "[[1, 2], [3, 4]]", "Numbers, nested by row"},
        {"file", &array.file, Text, isFile ? Always : Never, "File", "",
         "npy, npz, HDF5, MATLAB, a table, a picture or raw bytes, relative to the notebook"},
        {"key", &array.key, Word, ofFile, "Key", "all of it", "An npz member, a dataset, a variable, a field or a table column"},
        {"offset", &array.offset, Text, ofFile, "Offset", "none", "Bytes to skip in a raw file"},
        {"delimiter", &array.delimiter, Text, ofFile, "Delimiter", found,
         "What separates a table's cells: , ; | tab or space"},
        {"decimal", &array.decimal, Text, ofFile, "Decimal", found, "A table's decimal mark: . or ,"},
        {"header", &array.header, Text, ofFile, "Header", "",
         "Whether a table's first row of numbers names its columns",
         {found, "no, the first row is values", "the first row"}},
        {"convert", &array.convert, Text, ofFile, "Convert", "nothing",
         "grey, rgb or rgba for a picture's channels; scale or clip for values beyond the dtype",
         io::conversionNames()},
        {"reshape", &array.reshape, Text, isFile && array.shape ? Always : Never, "Reshape", "",
         "Whether the values take the shape above, or only give its parameters their values",
         {"only if rows stay whole", "no, keep the file's shape", "yes"}},
        {"pad", &array.pad, Text, Rarely, "Pad to", "none",
         "Zeros extend the last axis to this length, as a float3 needs rows of 4"}};
}

std::vector<Field> fieldsOf(ProgramDef& program)
{
    return {
        {"files", &program.files, Text, Always, "Files", "none: the source is in the notebook",
         "Source files, joined in this order"},
        {"options", &program.options, Text, Always, "Options", "-cl-fast-relaxed-math",
         "Text for the compiler, such as -D REAL=float"},
        {"defines", &program.defines, Expression},
        {"source", &program.source, Lines}};
}

std::vector<Field> fieldsOf(PythonDef& python)
{
    return {
        {"files", &python.files, Text, Always, "Files", "none: the code is in the notebook",
         "Python files, which run in this order and before the notebook's own code"},
        {"source", &python.source, Lines}};
}

std::vector<Field> fieldsOf(Step& step)
{
    auto fields = std::visit([&](auto& kind) { return fieldsOfKind(kind, step); }, step.kind);
    fields.insert(fields.begin(),
                  {"name", &step.name, Text, Rarely, "Name", "", "What results call the step"});
    if (step.as<LoopStep>() || step.as<PythonStep>())
        return fields;
    const char* counted = step.as<OperationStep>() ? "as the operation counts" : "counted";
    fields.insert(fields.end(), {
        {"bytes", &step.bytes, Expression, Rarely, "Bytes", counted,
         "The bytes that a launch moves, for GB/s"},
        {"flops", &step.flops, Expression, Rarely, "Operations", counted,
         "The floating-point operations of a launch, for GFLOP/s"},
        {"timed", &step.timed, Text, step.timed ? Rarely : Always, "Timed", "",
         "Whether the step counts towards the kernel time", {"yes", "no, it is a reference"}}});
    return fields;
}

std::vector<Field> fieldsOf(Check& check)
{
    const bool ofArray = !check.array.empty();
    return {
        {"array", &check.array, Name},
        {"value", &check.value, Expression, ofArray ? Never : Always, "Value", "sum(a)",
         "Worked out after the steps"},
        {"python", &check.python, Text, check.python.empty() ? Never : Always, "Function", "",
         "A function of the notebook's Python. Its argument a is the array after the steps, and a_before is before them."},
        {"equals", &check.equals, Expression, check.python.empty() ? Always : Never, "Equals", "2 * a.before",
         "a is the array after the steps, a.before is before them, and i is the index"},
        {"where", &check.where, Expression, ofArray ? Rarely : Never, "Where", "everywhere",
         "Only the elements for which this holds, such as 0 < i < n - 1"},
        {"rtol", &check.rtol, Expression, Rarely, "rtol", "suits the dtype", "The relative tolerance"},
        {"atol", &check.atol, Expression, Rarely, "atol", "what rounding explains",
         "The absolute tolerance"}};
}
// clang-format on

} // namespace kernelpad
