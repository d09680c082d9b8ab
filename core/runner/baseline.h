#pragma once

#include <kernelpad/runner/version.h>

// The pinned baseline of each notebook file is kept in the user's data folder.

namespace kernelpad {

struct Baseline {
    Version version;
    std::string date; ///< when it was pinned, in ISO 8601
};

/// Nothing if there is none, or it can't be read.
std::optional<Baseline> loadBaseline(const std::filesystem::path& notebook);
/// An empty `baseline` removes the stored one. Throws an Input error if the file can't be written,
/// or if a newer Kernelpad wrote it.
void storeBaseline(const std::filesystem::path& notebook, const std::optional<Baseline>& baseline);

} // namespace kernelpad
