#pragma once

#include <kernelpad/notebook/notebook.h>

// Each gives a cell a new function, at the end of the notebook's own Python, for the user to
// finish.

namespace kernelpad {

/// The array must have no other values.
void fillByPython(Notebook& notebook, std::size_t array);

void addPythonStep(Notebook& notebook);

/// The function raises an error until it is written, so that the check can't pass meanwhile.
void checkByPython(Notebook& notebook, std::size_t check);

} // namespace kernelpad
