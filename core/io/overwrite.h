#pragma once

#include <kernelpad/io/write.h>

namespace kernelpad::io {

/// Looks at the table that arrays of these names are to replace. Returns its header if one array
/// takes the place of the one that was loaded from it. Throws a Usage error if the table holds
/// anything that the arrays don't stand for.
std::vector<std::string> headerToKeep(const std::filesystem::path& path,
                                      const std::vector<std::string>& names,
                                      const std::vector<InputSource>& inputs);

} // namespace kernelpad::io
