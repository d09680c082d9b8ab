#pragma once

#include <kernelpad/ops/operation.h>

#include <filesystem>

namespace kernelpad {

/// The operation in Graphviz's DOT language: a box for it and for each of its parts, a node for
/// each slot, and an arrow from each compound or alias to the slots under it. `dot -Tpdf` draws it.
std::string toGraphviz(const Operation& operation);

/// Throws an Input error if the file can't be written.
void writeGraphviz(const Operation& operation, const std::filesystem::path& file);

} // namespace kernelpad
