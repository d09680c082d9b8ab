#pragma once

#include <kernelpad/io/read.h>

namespace kernelpad::io {

/// "0", "1", ... for a file of several pages, and nothing for a single picture.
std::vector<std::string> tiffPages(const std::filesystem::path& path);

/// The page that `key` numbers, or else all pages as one stack, in their own sample type.
LoadedArray readTiff(const std::filesystem::path& path, const std::string& key);

} // namespace kernelpad::io
