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
/// Nothing removes it. Throws an Input error if it can't be written, or a later Kernelpad's is
/// there.
void storeBaseline(const std::filesystem::path& notebook, const std::optional<Baseline>& baseline);

} // namespace kernelpad
