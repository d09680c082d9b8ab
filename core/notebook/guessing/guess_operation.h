#pragma once

#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/notebook/values/workspace.h>

// Steps and arrays with which a built-in operation runs at once.

namespace kernelpad {

/// An array that suits this argument of the step, under the name that the step gives it.
ArrayDef guessOperand(const Step& step, const OperandInfo& argument);

/// Adds a step that reads the last array that suits it, or else a new one, and writes to a new one.
/// `types` are those of the notebook's arrays, as far as they are known.
void addOperationStep(Notebook& notebook, const OperationInfo& operation,
                      const std::map<std::string, ArrayType>& types);

} // namespace kernelpad
