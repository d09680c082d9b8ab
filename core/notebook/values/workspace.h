#pragma once

#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/scope.h>
#include <kernelpad/model/devices/device_info.h>
#include <kernelpad/notebook/problem.h>
#include <kernelpad/notebook/python/python_call.h>
#include <kernelpad/notebook/values/input.h>

#include <filesystem>
#include <functional>

namespace kernelpad {

/// The values of a notebook's parameters and arrays before its steps. Each is worked out once, when
/// first asked for, so definitions may come in any order, and a shape costs no generating. Errors
/// are ProblemErrors at the definition that is at fault.
class Workspace : public expr::Scope {
public:
    /// How the caller keeps inputs from one run to the next.
    struct Storage {
        std::vector<Input> known;                         ///< from earlier runs, to use again
        std::function<void(const std::string&)> announce; ///< told what is about to take time
        std::function<Array(const Array&)> keep;          ///< moves new values to where they stay
        std::map<std::filesystem::path, std::string> overlays; ///< unsaved edits of Python files
        /// The last argument says whether the results are going to be kept. It may throw NeedsRun.
        std::function<PythonAnswer(const PythonCode&, const PythonCall&, bool)> callPython;
        ArrayMaker make; ///< makes an array where `keep` would move it
    };

    /// `notebook` and `device` must outlive it. Files are relative to `folder`.
    Workspace(const Notebook& notebook, std::filesystem::path folder, const DeviceInfo& device,
              Storage storage = {});

    std::optional<expr::Value> number(const std::string& name) const override;
    std::optional<Shape> shape(const std::string& name) const override;
    Array array(const std::string& name, bool before) const override;
    std::vector<std::string> names() const override;

    const Notebook& notebook() const { return notebook_; }
    const DeviceInfo& device() const { return device_; }
    /// The notebook's, then the results of operations that it doesn't declare.
    const std::vector<ArrayDef>& arrays() const { return arrays_; }
    /// The array's cell. For an undeclared result, the argument of the step that makes it.
    Place placeOf(const ArrayDef& array, std::string field = {}) const;

    /// Throws an error that lists the arrays if there is none of this name.
    const ArrayDef& definition(const std::string& array) const;
    const ArrayType& layout(const ArrayDef& array) const;
    const Input& input(const ArrayDef& array) const;
    /// The array whose file gives this parameter its value, or nothing.
    std::string fileBehind(const std::string& param) const;
    /// All that has been made or used again so far.
    std::vector<Input> inputs() const;

    const PythonCode& python() const;
    /// What the function returns, from an earlier call if nothing that it depends on has changed.
    /// `pass` tells a step's calls apart, as a function may have a state of its own.
    std::vector<Input> call(const PythonCall& wanted, std::optional<std::size_t> pass = {}) const;

    /// Parses each text once, as a loop evaluates the same ones at every launch.
    const expr::Expression& parse(const std::string& text) const;
    expr::Value evaluate(const std::string& text, const expr::Scope& scope) const;
    /// Evaluates the entries of a shape.
    Shape shapeFrom(const std::vector<std::string>& entries) const;

private:
    template <typename T>
    using Memo = std::map<std::string, std::variant<T, Problem>>;
    using Lengths = std::map<std::string, std::size_t>;

    template <typename T, typename Make>
    const T& once(Memo<T>& memo, const std::string& name, const Place& place, Make make) const;

    void checkName(const std::string& name) const;
    expr::Value paramValue(const Definition& param) const;
    void requireSameShapes(const ArrayDef& first, const ArrayDef& second) const;
    const Lengths& lengthsFromFile(const ArrayDef& array) const;
    Shape declaredShape(const ArrayDef& array) const;
    ArrayType unpaddedLayout(const ArrayDef& array) const;
    const Input& stored(const ArrayDef& array) const;

    // In workspace_inputs.cpp.
    /// The input with this recipe. If none is known, it announces the `activity` and calls `make`.
    Input reuse(const std::string& recipe, const std::string& activity,
                const std::function<Input()>& make) const;
    Input readFile(const ArrayDef& array) const;
    Input readValues(const ArrayDef& array) const;
    Input generate(const ArrayDef& array) const;

    // In workspace_python.cpp.
    Input callFor(const ArrayDef& array) const;
    std::vector<Input> knownResults(const std::string& call, std::size_t count) const;

    const Notebook& notebook_;
    std::vector<ArrayDef> arrays_;
    std::filesystem::path folder_;
    const DeviceInfo& device_;
    Storage storage_;

    mutable std::map<std::string, expr::Expression> parsed_;
    mutable Memo<expr::Value> params_;
    mutable Memo<Lengths> lengths_;
    mutable Memo<ArrayType> layouts_;
    mutable Memo<Input> stored_;
    mutable Memo<Input> inputs_;
    mutable Memo<expr::Value> defines_;
    mutable std::optional<PythonCode> python_;
    mutable std::size_t keptPasses_ = 0;
    mutable std::size_t keptPassBytes_ = 0;
    mutable std::map<std::string, std::string> fileBehind_;
    mutable std::map<std::string, Input> used_;
    /// What is being worked out, outermost first: a repeat is a cycle.
    mutable std::vector<std::pair<const void*, std::string>> underWay_;
};

} // namespace kernelpad
