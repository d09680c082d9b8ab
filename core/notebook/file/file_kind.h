#pragma once

#include <filesystem>

namespace kernelpad {

enum class FileKind { Notebook, Source, Array };

/// Goes by the extension, in any letter case. Kernels come under many, so an unknown one is source.
FileKind kindOfFile(const std::filesystem::path& file);

} // namespace kernelpad
