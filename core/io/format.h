#pragma once

#include <kernelpad/io/read.h>

namespace kernelpad::io {

enum class Format { Npy, Npz, Table, Png, Jpeg, Tiff, Raw };

/// In lower case and without the dot.
std::string extensionOf(const std::filesystem::path& path);

/// Tells the format from a file's first bytes, then from its extension, and last from whether it
/// is text. Refuses a file that isn't what its extension says.
Format detectFormat(const std::filesystem::path& path, std::string_view start,
                    const ReadOptions& options);

} // namespace kernelpad::io
