#pragma once

#include <kernelpad/notebook/file/file.h>

namespace kernelpad {

/// The names of the notebooks that are built in, "hello" first.
std::vector<std::string> exampleNames();
NotebookFile loadExample(const std::string& name);

} // namespace kernelpad
