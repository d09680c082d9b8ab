#pragma once

#include <kernelpad/io/files.h>
#include <kernelpad/io/write.h>

namespace kernelpad::io {

/// One array is written bare, as numpy.loadtxt expects it; several stand side by side under a row
/// of names. A `header` gives one array's columns names. Returns warnings.
std::vector<std::string> writeCsv(const std::vector<NamedArray>& arrays,
                                  const std::vector<std::string>& header, const ByteSink& sink);

} // namespace kernelpad::io
