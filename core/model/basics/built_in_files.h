#pragma once

#include <span>
#include <string_view>

namespace kernelpad {

/// OpenCL C that is compiled into the library: the kernels of the built-in operations, as
/// "fill_gpu.cl" and "fill_cpu.cl", and the headers that any program can include, as "tile.h" for
/// `#include <kernelpad/tile.h>`.
struct BuiltInFile {
    std::string_view name;
    std::string_view text;
};

/// In order of name.
std::span<const BuiltInFile> builtInFiles();
/// Null if there is none of this name.
const BuiltInFile* findBuiltInFile(std::string_view name);

} // namespace kernelpad
