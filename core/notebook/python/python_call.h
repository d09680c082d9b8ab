#pragma once

#include <kernelpad/expr/scope.h>
#include <kernelpad/notebook/python/python_code.h>

namespace kernelpad {

/// An array that a function has to return.
struct PythonResult {
    std::string name;           ///< what a message calls it
    std::optional<DType> dtype; ///< without one, it keeps its own
    Shape shape;
};

/// One call of one of the notebook's functions, with all its values.
struct PythonCall {
    struct Operand {
        PythonArgument argument;
        std::variant<expr::Value, Array> value;
    };

    std::string function;
    std::vector<Operand> operands;
    std::vector<PythonResult> results;
    std::uint64_t seed = 0; ///< for `np.random` and `random`
};

struct PythonAnswer {
    std::vector<Array> arrays;
    std::vector<std::filesystem::path> reads; ///< the user's own modules and files that it opened
};

/// Throws a Python error for an argument that has neither a value in the scope nor a default. It
/// reads no array.
void requireOperands(const PythonFunction& function, const expr::Scope& scope, bool inCheck);

/// Gives each argument the array, parameter or counter of its name. In a check, the arrays that
/// `earlier` names are taken as they were before the steps.
PythonCall bindCall(const PythonFunction& function, const expr::Scope& scope, bool inCheck,
                    const std::vector<std::string>& earlier = {});

/// A text that differs for calls which may give different results.
std::string recipeOf(const PythonCall& call, const PythonCode& code);

} // namespace kernelpad
