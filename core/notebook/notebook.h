#pragma once

#include <kernelpad/model/arrays/array.h>
#include <kernelpad/model/basics/lists.h>

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// The document, as plain values that mirror its file (docs/notebook-format.md). Expressions stay
// text until they are needed, so half-finished work can be held, saved and opened.

namespace kernelpad {

/// The version of the notebook file that this Kernelpad writes.
inline constexpr int notebookFormat = 1;

/// The comments at one key of the file, each with its '#', which survive an edit in the window.
struct Comment {
    std::vector<std::string> above;
    std::string beside;

    bool operator==(const Comment&) const = default;
};

/// By key; "" is the table's header.
using Comments = std::map<std::string, Comment>;

/// A value whose meaning depends on its use: a text (an expression or a name), a list or a table.
struct Setting {
    enum class Kind { Text, List, Table };

    std::string key; ///< its name in the table or the `args` that hold it
    Kind kind = Kind::Text;
    std::string text;
    std::vector<Setting> items;

    bool operator==(const Setting&) const = default;
};

/// A parameter, or a define of the program.
struct Definition {
    std::string name;
    std::string value;

    bool operator==(const Definition&) const = default;
};

/// The type of an array's elements, and its shape.
struct ArrayType {
    DType dtype = DType::Float32;
    Shape shape;

    std::size_t bytes() const { return byteCount(shape, itemSize(dtype)); }
    /// "float32[2, 3]"
    std::string text() const { return formatArrayType(dtype, shape); }
    bool operator==(const ArrayType&) const = default;
};

/// One entry of `[arrays]`: an array's type, and where its first values come from.
struct ArrayDef {
    std::string name;
    std::optional<DType> dtype;
    std::optional<std::vector<std::string>> shape;
    std::string init;
    std::optional<std::int64_t> seed;
    std::optional<Setting> values;
    std::string file;
    std::string key;
    std::optional<std::int64_t> offset;
    std::string delimiter;
    std::string decimal;
    /// True allows any shape of the right size. Unset, the shape must keep the rows whole.
    /// With false the file keeps its shape, and `shape` only names its lengths.
    std::optional<bool> reshape;
    std::int64_t pad = 0; ///< the length to which zeros extend the last axis
    Comments comments;
    std::optional<bool> header;
    std::vector<std::string> convert;
    std::string python; ///< the function that gives its values

    bool keepsFileShape() const { return reshape == false; }
    bool isOutput() const { return init.empty() && !values && file.empty() && python.empty(); }
    bool operator==(const ArrayDef&) const = default;
};

/// What diagnostics call a program's `source`.
inline constexpr auto inlineSourceName = "source";

/// The OpenCL C of a notebook, and how it is compiled.
struct ProgramDef {
    std::string source;
    std::vector<std::string> files; ///< compiled before `source`
    std::string options;
    std::vector<Definition> defines;
    Comments comments;

    bool operator==(const ProgramDef&) const = default;
};

/// What tracebacks call the `source` of a notebook's Python.
inline constexpr auto inlinePythonName = "python";

/// The functions that arrays, steps and checks can call.
struct PythonDef {
    std::vector<std::string> files; ///< run before `source`, in one module
    std::string source;
    Comments comments;

    bool isEmpty() const { return files.empty() && source.empty(); }
    bool operator==(const PythonDef&) const = default;
};

struct Step;

/// A launch of one of the program's kernels.
struct KernelStep {
    std::string kernel;
    std::vector<std::string> global;
    std::vector<std::string> local;
    std::vector<std::string> offset;

    bool operator==(const KernelStep&) const = default;
};

/// A run of a built-in operation.
struct OperationStep {
    std::string op;
    std::vector<Setting> options;

    bool operator==(const OperationStep&) const = default;
};

/// A call of a Python function, on the host.
struct PythonStep {
    std::string function;
    std::vector<std::string> writes; ///< the arrays that it returns

    bool operator==(const PythonStep&) const = default;
};

/// Repeats other steps.
struct LoopStep {
    std::string repeat;
    std::string index;
    std::vector<std::string> swap;
    std::string condition; ///< `while` in the file
    std::vector<Step> steps;

    bool operator==(const LoopStep&) const = default;
};

/// One entry of `[[steps]]`. A loop or a Python step has no `args`, and no part in the kernel time.
struct Step {
    std::string name;
    std::variant<KernelStep, OperationStep, LoopStep, PythonStep> kind;
    std::vector<Setting> args;
    std::string bytes;
    std::string flops;
    bool timed = true;
    Comments comments;

    // Null if the step is of another kind.
    // clang-format off
    template <typename Kind> Kind* as() { return std::get_if<Kind>(&kind); }
    template <typename Kind> const Kind* as() const { return std::get_if<Kind>(&kind); }
    // clang-format on
    bool operator==(const Step&) const = default;
};

/// An assertion about the results: that an array, or one value, equals an expression.
struct Check {
    std::string array;
    std::string value;
    std::string equals;
    std::string where;
    std::string rtol;
    std::string atol;
    Comments comments;
    std::string python; ///< the function that stands in for `equals`

    bool operator==(const Check&) const = default;
};

/// An alternative program, steps or parameters for the same task. It shares the notebook's
/// arrays and checks.
struct VariantDef {
    std::string name;
    std::vector<Definition> params; ///< each replaces the parameter of its name, or is added
    std::optional<ProgramDef> program;
    std::optional<std::vector<Step>> steps;
    Comments comments;
    Comments paramComments;

    bool operator==(const VariantDef&) const = default;
};

/// A parameter that `tune` varies, and the expressions that it takes in turn.
struct SweepAxis {
    std::string name;
    std::vector<std::string> values;

    bool operator==(const SweepAxis&) const = default;
};

/// The `[sweep]` table: the parameter values that `tune` tries.
struct SweepDef {
    std::vector<SweepAxis> axes;
    std::string where;
    Comments comments;

    bool operator==(const SweepDef&) const = default;
};

/// One entry of `[controls]`: how the window lets the user change a parameter by hand. No result
/// depends on it.
struct ControlDef {
    std::string name; ///< of the parameter
    std::string min;
    std::string max;
    std::string step;
    std::string scale;
    std::string mouse;
    Comments comments;

    bool operator==(const ControlDef&) const = default;
};

/// A whole notebook: everything that its file holds.
struct Notebook {
    std::string title;
    std::string notes;
    std::vector<Definition> params;
    std::vector<ArrayDef> arrays;
    ProgramDef program;
    std::vector<Step> steps;
    std::vector<Check> checks;
    Comments comments;      ///< of the top-level keys, and "end" for those after the last key
    Comments paramComments; ///< by parameter
    std::vector<VariantDef> variants;
    SweepDef sweep;
    std::string lesson; ///< the id of the lesson that it answers
    PythonDef python;
    std::vector<ControlDef> controls;

    bool operator==(const Notebook&) const = default;
};

/// The index of a step, then of the step inside it, and so on.
using StepPath = std::vector<std::size_t>;

/// Null if there is no such step.
const Step* findStep(const Notebook& notebook, const StepPath& path);
Step* findStep(Notebook& notebook, const StepPath& path);

/// Null if there is no such step, or if it is of another kind.
template <typename Kind, typename AnyNotebook>
auto* findStepAs(AnyNotebook& notebook, const StepPath& path)
{
    auto* step = findStep(notebook, path);
    return step ? step->template as<Kind>() : nullptr;
}

/// The steps inside the loop at `path`, or the notebook's own if the path is empty.
template <typename AnyNotebook>
auto& stepsIn(AnyNotebook& notebook, const StepPath& path)
{
    return path.empty() ? notebook.steps : findStepAs<LoopStep>(notebook, path)->steps;
}

/// Every step, each loop before the steps inside it.
std::vector<StepPath> allSteps(const Notebook& notebook);

/// As allSteps, but only the steps of one kind.
template <typename Kind>
std::vector<StepPath> stepsOfKind(const Notebook& notebook)
{
    std::vector<StepPath> paths = allSteps(notebook);
    std::erase_if(paths, [&](const StepPath& path) { return !findStepAs<Kind>(notebook, path); });
    return paths;
}

/// The name of the kernel that the step launches. Empty for a step of another kind.
std::string kernelOf(const Step& step);
bool launchesKernels(const Notebook& notebook);
/// The index of the loop that Play goes through: the first that is inside no other.
std::optional<std::size_t> playedLoop(const Notebook& notebook);

/// Whether any array, step or check has a Python function.
bool callsPython(const Notebook& notebook);
/// Whether any loop exchanges the array with another.
bool isSwapped(const Notebook& notebook, const std::string& array);

/// The array's `seed`, or else the one that follows from its name.
std::int64_t seedOf(const ArrayDef& array);

/// The step's name, or else that of its kernel, operation or function, or "loop".
std::string stepTitle(const Step& step);

/// The element of a list whose `name` is the one given, or null.
template <typename List>
auto* findNamed(List& list, std::string_view name)
{
    return findBy(
        list, name, [](const auto& element) -> const auto& { return element.name; });
}

template <typename List>
std::vector<std::string> namesOf(const List& list)
{
    return listOf(list, [](const auto& element) { return std::string(element.name); });
}

const Setting* findSetting(const std::vector<Setting>& settings, std::string_view key);

/// Replaces the setting with the same key, or adds it.
void putSetting(std::vector<Setting>& settings, Setting setting);

} // namespace kernelpad
