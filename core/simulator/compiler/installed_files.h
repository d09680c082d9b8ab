#pragma once

#include <kernelpad/model/system/system.h>

// The files of Clang and libclc: the portable package's, or else those that the build found.

namespace kernelpad::simulator {

inline const std::string& clangHeaderFolder()
{
    static const std::string folder =
        carriedCopyOf(KERNELPAD_CLANG_HEADERS).value_or(KERNELPAD_CLANG_HEADERS);
    return folder;
}

/// The built-in functions for the simulator. Those for real GPUs lie beside it.
inline const std::string& libclcFile()
{
    static const std::string file = carriedCopyOf(KERNELPAD_LIBCLC).value_or(KERNELPAD_LIBCLC);
    return file;
}

} // namespace kernelpad::simulator
