#pragma once

#include <kernelpad/io/read.h>

// Tables of text. docs/array-files.md gives the rules.

namespace kernelpad::io {

/// Takes the bytes of a whole file.
LoadedArray readTable(std::string bytes, const ReadOptions& options);

/// The key of each column: its name where that is its own, and otherwise its number. The first
/// rows of the file will do.
std::vector<std::string> tableColumns(std::string bytes, const ReadOptions& options);

} // namespace kernelpad::io
