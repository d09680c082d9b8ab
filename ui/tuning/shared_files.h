#pragma once

#include <kernelpad/ui/document/document.h>

// Source files that several variants use, so that an edit in one changes the others too.

namespace kernelpad::ui {

/// For each source file, the titles of the variants besides the current one that use it.
std::map<std::filesystem::path, QStringList> sharedFiles(const Document& document);

/// Gives the current variant its own copy of a shared file, and of each shared file that includes
/// it. This is one step of the undo stack, and the copies reach the disk with the next save.
/// Returns the copy of `file`.
std::filesystem::path makeOwnCopy(Document& document, const std::filesystem::path& file);

} // namespace kernelpad::ui
