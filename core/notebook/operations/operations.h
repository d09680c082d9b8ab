#pragma once

#include <kernelpad/model/basics/operation_list.h>
#include <kernelpad/notebook/notebook.h>

#include <functional>
#include <span>

// The built-in operations as a notebook sees them. Each has one description, in a file of this
// folder, from which binding, the window's form, Open Source and the exports all work.

namespace kernelpad {

struct OperationInfo;

/// The value of an option of the kind Columns.
struct ColumnSpan {
    std::size_t first = 0;
    std::size_t end = 0;

    bool operator==(const ColumnSpan&) const = default;
};

/// An operation's step, with all its expressions worked out and checked.
struct OperationLaunch {
    /// The alternatives are in the order of OptionInfo::Kind.
    using Value =
        std::variant<std::vector<std::byte>, std::size_t, ColumnSpan, bool, double, std::string>;

    StepPath path;
    const OperationInfo* operation = nullptr;
    std::vector<std::string> arrays; ///< one for each of its `operandsOf`
    /// Likewise, as the operation sees them: an array's own shape may differ by axes of length 1.
    std::vector<ArrayType> types;
    std::map<std::string, Value> options;
    double bytes = 0;
    double flops = 0;

    const ArrayType& src() const { return types.front(); }
    /// Of the operation's first result.
    const ArrayType& dest() const;
    template <typename T>
    const T& option(const std::string& name) const
    {
        return std::get<T>(options.at(name));
    }
};

/// An operation's step, with its lengths and options still as expressions.
struct OperationCall {
    const Step& step;
    ArrayType src;
    /// Of the array that is asked about, as far as its definition gives them.
    std::optional<DType> dtype;
    std::optional<Shape> shape;
    /// Evaluates an option of the kind Flag. Only a dtype may depend on it.
    std::function<bool(const std::string& option)> holds;
    /// Whether lengths are spelt "a.shape0", and so follow the source, or as plain numbers.
    bool followsSource = false;
    /// For an export: whether the last argument, which is written only if it is wanted, is there.
    bool hasOptionalResult = false;

    /// The step's own text for the option, or else the default.
    std::string option(const std::string& name) const;
    /// An expression that is the first if the option of the kind Flag holds, and else the second.
    std::string either(const std::string& flag, const std::string& yes,
                       const std::string& no) const;
    std::vector<std::string> lengths() const;
    std::string length(std::size_t axis) const;
    std::string size() const;
    /// A source with one axis is one row.
    std::string rows() const { return src.shape.size() < 2 ? "1" : length(0); }
    std::string columns() const { return src.shape.size() < 2 ? size() : length(1); }
};

/// One array that an operation takes. The types of all others follow from that of the first.
struct OperandInfo {
    enum class Use {
        Read,
        ReadAsSource, ///< it must suit the operation as the first does, and has its own lengths
        Write,
        WriteStart,   ///< only its first elements. With no values of its own, it starts as zeros.
        WriteIfWanted ///< it comes last, and only if the notebook has a use for it
    };

    std::string name;
    Use use = Use::Read;
    std::string help;
    std::vector<std::string> (*shape)(const OperationCall&) = nullptr; ///< null for the first
    DType (*dtype)(const OperationCall&) = [](const OperationCall& call) { return call.src.dtype; };

    bool isWritten() const { return use >= Use::Write; }
};

/// One key of a step's `options`.
struct OptionInfo {
    enum class Kind {
        Element,   ///< an expression for one element of the source's type
        Count,     ///< an expression for a whole number
        Columns,   ///< two of those: the first column, and the one after the last
        Flag,      ///< an expression that is true or false
        Number,    ///< an expression for a real number; NaN if it is left out
        Code,      ///< an expression of OpenCL C
        Functions, ///< lines of OpenCL C
    };

    std::string name;
    std::string label;
    Kind kind = Kind::Element;
    std::string fallback; ///< where a step leaves it out
    std::string help;
    std::vector<std::string> suggestions;
    /// Throws an Argument error if the option's value doesn't suit the source.
    void (*verify)(const OperationLaunch&) = nullptr;
    std::string advice; ///< after a compiler's error in it; {} stands for the element type
    /// The text that a new step gives the option for this dtype; empty to leave it out. Optional.
    std::string (*starter)(DType src) = nullptr;

    bool isCode() const { return kind >= Kind::Code; }
};

/// How an exported program launches the operation's plain kernel, resources/export/NAME.cl. That
/// gives the same results as the tuned kernels, and can be read in a minute.
struct PlainKernel {
    struct Number {
        std::string name;
        std::string expression;
        DType dtype = DType::UInt64;
    };

    std::string prelude; ///< OpenCL C that goes before the kernel
    std::vector<std::string> global;
    std::vector<Number> numbers; ///< its arguments after the arrays
    std::vector<std::string> local = {};
    std::string name = {}; ///< of the kernel, if the operation's name is taken in OpenCL C
};

/// Options with which an operation may give the result that a user's kernel gives.
using OptionGuess = std::vector<std::pair<std::string, std::string>>;

/// All that a notebook needs to know of one built-in operation.
struct OperationInfo {
    std::string name;
    std::string title;
    std::string summary;
    std::vector<OperandInfo> args; ///< those that it reads come first
    std::vector<OptionInfo> options;
    // What the first argument may be. No dtypes means any.
    std::vector<DType> dtypes;
    std::size_t fewestAxes = 0;
    std::size_t mostAxes = maxRank;
    /// For each element that it reads of the first argument. Null for none.
    double (*flops)(const OperationLaunch&) = nullptr;
    /// Whether each result carries the rounding of all the others, which no formula of a check
    /// shows.
    bool spreadsRounding = false;
    /// Adds to the error for a result array of the wrong type. Optional.
    std::string (*explainMisfit)(const OperationCall&, const ArrayDef&) = nullptr;
    // An export has one of these two. In both, the call's `dtype` is that of the result.
    PlainKernel (*plainKernel)(const OperationCall&) = nullptr;
    /// Python that gives the result. {NAME} stands for an argument or an option.
    std::string (*numpy)(const OperationCall&) = nullptr;
    /// The options to try when the operation is compared with a user's kernel, whose result has
    /// this size. If it is null, only the defaults are tried.
    std::vector<OptionGuess> (*guesses)(DType src, std::size_t resultSize) = nullptr;

    /// The first argument that it writes.
    const OperandInfo& result() const;
    bool takes(DType dtype) const;
    bool takes(const Shape& shape) const;
};

#define KERNELPAD_DECLARE(Name) OperationInfo describe##Name();
KERNELPAD_FOR_EACH_OPERATION(KERNELPAD_DECLARE)
#undef KERNELPAD_DECLARE

const std::vector<OperationInfo>& builtInOperations();

/// Null if the step is of another kind, or names no operation that exists.
const OperationInfo* operationOf(const Step& step);

/// The name of the array that the step gives this argument.
std::string arrayFor(const Step& step, const OperandInfo& argument);

/// The arguments that the step's operation has in this notebook. One that is written only if it is
/// wanted must be named by the step, or be an output or the subject of a check.
std::span<const OperandInfo> operandsOf(const Notebook& notebook, const Step& step);

/// The argument through which the step can give this array a shape and a type; null if there is
/// none.
const OperandInfo* resultNamed(const Notebook& notebook, const Step& step,
                               const std::string& array);

/// The shape of that argument, as expressions that follow the source.
std::vector<std::string> resultShape(const Step& step, const OperandInfo& result,
                                     const ArrayType& src, DType dtype);

/// The operation's step that gives the array its shape, if its definition has none or it has no
/// definition.
std::optional<StepPath> shaperOf(const Notebook& notebook, const std::string& array);

/// Whether the array has no values of its own, and an operation writes only the start of it.
bool startsAsZeros(const Notebook& notebook, const std::string& array);

/// The names in `[arrays]`, then those of the operations' results that aren't declared there.
std::vector<std::string> arrayNames(const Notebook& notebook);

} // namespace kernelpad
