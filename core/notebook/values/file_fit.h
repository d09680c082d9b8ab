#pragma once

#include <kernelpad/io/write.h>
#include <kernelpad/notebook/problem.h>
#include <kernelpad/notebook/values/input.h>

// Whether the values of a file fit the array that it is given to. Each `require` throws a
// ProblemError that names the misfit, with the conversions that would remove it as fixes.

namespace kernelpad {

class Workspace;

/// How the array's file is read.
io::ReadOptions readOptionsOf(const ArrayDef& array);
/// The files from which the notebook's arrays come.
std::vector<io::InputSource> inputSources(const Notebook& notebook,
                                          const std::filesystem::path& folder);

/// Refuses values that the dtype would clip, unless `convert` allows it. If the array keeps the
/// file's shape, its dtype was chosen for other data, so dropping fractions is refused too.
void requireFittingValues(const ArrayDef& array, const Input& stored);

/// Without `reshape = true`, a new shape may only join or split whole axes. It never joins the
/// columns of a table or the channels of a picture to another axis.
void requireHarmlessReshape(const ArrayDef& array, const Input& stored, const Shape& shape);

/// For a buffer whose file keeps its shape. The declared shape is the one that the kernel expects,
/// so the file must have the same values for each element: as many channels, or whole vectors.
void requireExpectedLayout(const ArrayDef& array, const Workspace& workspace);

} // namespace kernelpad
