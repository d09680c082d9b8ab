#pragma once

#include <kernelpad/notebook/notebook.h>

#include <filesystem>

// The -I folders in a program's options. Relative ones must be rewritten when the notebook or its
// first source file moves.

namespace kernelpad {

/// Where a relative -I starts, as seen from the notebook: at the program's first file.
std::filesystem::path includeBase(const ProgramDef& program);

/// The options with each relative -I, which starts at `from`, made to start at `to`.
std::string rebaseIncludeFolders(std::string_view options, const std::filesystem::path& from,
                                 const std::filesystem::path& to);

void addIncludeFolder(std::string& options, const std::string& folder);

/// Whether the source includes a header that lies in this folder or below it.
bool includesFrom(std::string_view source, const std::filesystem::path& folder);

} // namespace kernelpad
