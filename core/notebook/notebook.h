#pragma once

#include <kernelpad/model/dtype.h>

#include <map>
#include <optional>
#include <string>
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
    /// True allows any shape of the right size, and nothing only one that keeps the rows whole.
    /// With false the file keeps its shape, and `shape` only names its lengths.
    std::optional<bool> reshape;
    std::int64_t pad = 0; ///< the length to which zeros extend the last axis
    Comments comments;
    std::optional<bool> header;
    std::vector<std::string> convert;

    bool keepsFileShape() const { return reshape == false; }
    bool isOutput() const { return init.empty() && !values && file.empty(); }
    bool operator==(const ArrayDef&) const = default;
};

/// What diagnostics call a program's `source`.
inline constexpr auto inlineSourceName = "source";

struct ProgramDef {
    std::string source;
    std::vector<std::string> files; ///< compiled before `source`
    std::string options;
    std::vector<Definition> defines;
    Comments comments;

    bool operator==(const ProgramDef&) const = default;
};

/// A kernel launch, a built-in operation or, if it has `repeat`, a loop over `steps`.
struct Step {
    std::string name;
    std::string kernel;
    std::vector<std::string> global;
    std::vector<std::string> local;
    std::vector<std::string> offset;
    std::vector<Setting> args;
    std::string bytes;
    std::string flops;
    bool timed = true;
    std::optional<std::string> repeat;
    std::string index;
    std::vector<std::string> swap;
    std::string condition; ///< `while` in the file
    std::vector<Step> steps;
    Comments comments;
    std::string op; ///< in place of `kernel`
    std::vector<Setting> options;

    bool isLoop() const { return repeat.has_value(); }
    bool isOperation() const { return !op.empty(); }
    bool operator==(const Step&) const = default;
};

struct Check {
    std::string array;
    std::string value;
    std::string equals;
    std::string where;
    std::string rtol;
    std::string atol;
    Comments comments;

    bool operator==(const Check&) const = default;
};

/// Another way to the same results. It shares the notebook's arrays and checks.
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

struct SweepDef {
    std::vector<SweepAxis> axes;
    std::string where;
    Comments comments;

    bool operator==(const SweepDef&) const = default;
};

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

    bool operator==(const Notebook&) const = default;
};

/// The index of a step, then of the step inside it, and so on.
using StepPath = std::vector<std::size_t>;

/// Null if there is no such step.
const Step* findStep(const Notebook& notebook, const StepPath& path);
Step* findStep(Notebook& notebook, const StepPath& path);

/// Every step, each loop before the steps inside it.
std::vector<StepPath> allSteps(const Notebook& notebook);

/// Its name, or else its kernel's, or "loop".
std::string stepTitle(const Step& step);

/// The element of a list whose `name` is the one given, or null.
template <typename List>
auto* findNamed(List& list, std::string_view name)
{
    for (auto& element : list)
        if (element.name == name)
            return &element;
    return static_cast<decltype(list.data())>(nullptr);
}

template <typename List>
std::vector<std::string> namesOf(const List& list)
{
    std::vector<std::string> names;
    names.reserve(list.size());
    for (const auto& element : list)
        names.push_back(element.name);
    return names;
}

const Setting* findSetting(const std::vector<Setting>& settings, std::string_view key);

/// Replaces the setting with the same key, or adds it.
void putSetting(std::vector<Setting>& settings, Setting setting);

} // namespace kernelpad
