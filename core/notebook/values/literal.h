#pragma once

#include <kernelpad/expr/scope.h>
#include <kernelpad/notebook/notebook.h>

namespace kernelpad {

/// The array that an array's `values` spell out, nested by row.
Array literalArray(const Setting& values, DType dtype, const expr::Scope& scope);

} // namespace kernelpad
