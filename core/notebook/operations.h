#pragma once

#include <kernelpad/model/shape.h>
#include <kernelpad/notebook/notebook.h>

// The built-in operations as a step sees them. core/ops carries them out.

namespace kernelpad {

struct ArrayType;

/// The values of a step's `options`. Each operation uses a few.
struct OperationOptions {
    std::vector<std::byte> value; ///< one element
    std::string combine;
    std::string identity;
    std::string extraCode;
    std::size_t first = 0; ///< of the columns
    std::size_t end = 0;
    bool amplitudes = false;
    std::size_t dims = 1;
    bool inverse = false;

    bool operator==(const OperationOptions&) const = default;
};

/// What the types of an operation's arrays follow from.
struct OperandClues {
    const ArrayType& src;
    const OperationOptions& options;
    // As far as the array's own definition gives them.
    std::optional<DType> dtype;
    std::optional<Shape> shape;
};

struct OperandInfo {
    std::string name;
    std::string help;
    /// Null for the first argument, from which the others follow.
    ArrayType (*type)(const OperandClues&) = nullptr;
};

struct OptionInfo {
    /// Code is OpenCL C; all others are expressions, and Columns is two of them.
    enum class Kind { Value, Dims, Columns, Flag, Code };

    std::string name;
    std::string label;
    Kind kind = Kind::Value;
    std::string fallback; ///< where a step leaves it out
    std::string help;
    bool OperationOptions::*flag = nullptr;
    std::string OperationOptions::*code = nullptr;
    std::vector<std::string> suggestions;
};

struct OperationInfo {
    std::string name;
    std::string title;
    std::string summary;
    std::vector<OperandInfo> args; ///< it writes the last one, and reads the others
    std::vector<OptionInfo> options;
    // What the first argument may be. No dtypes means any.
    std::vector<DType> dtypes;
    std::size_t fewestAxes = 0;
    std::size_t mostAxes = maxRank;
    bool needsColumns = false; ///< it has no result for an empty row
    /// For each element that it reads of the first argument. Null for none.
    double (*flops)(const ArrayType& src, const ArrayType& dest, const OperationOptions&) = nullptr;

    bool takes(DType dtype) const;
    bool takes(const Shape& shape) const;
};

const std::vector<OperationInfo>& builtInOperations();

/// Null if there is none of this name.
const OperationInfo* findOperation(std::string_view name);

/// The name of the array that the step gives this argument.
std::string arrayFor(const Step& step, const OperandInfo& argument);

/// The array to which the step can give a shape and a type; empty if there is none.
std::string resultOf(const Step& step);

/// The operation's step that gives the array its shape, if its definition has none or it has no
/// definition.
std::optional<StepPath> shaperOf(const Notebook& notebook, const std::string& array);

/// Those of `[arrays]`, then the results of operations that it leaves out.
std::vector<std::string> arrayNames(const Notebook& notebook);

} // namespace kernelpad
