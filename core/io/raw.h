#pragma once

#include <kernelpad/io/input_file.h>
#include <kernelpad/io/read.h>

namespace kernelpad::io {

/// Bare numbers of the type `options.dtype`, in this computer's byte order.
LoadedArray readRaw(InputFile& file, const ReadOptions& options);

} // namespace kernelpad::io
