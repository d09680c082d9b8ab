#pragma once

#include <kernelpad/model/source/source.h>

namespace kernelpad {

/// A program's options, split into those that Kernelpad handles and those that the driver does.
/// Drivers disagree on quotes and blanks within an option, so `forDriver` has none.
struct SourceOptions {
    std::vector<Define> defines; ///< the program's own, then those of -D
    std::vector<std::filesystem::path> includePaths;
    std::string forDriver;
    std::string preamble; ///< a #define for each define that isn't safe as an option
};

/// Throws an Input error for an open quote, a -D or -I without a value, or a bad name of a define;
/// and a BuildError for an option that is neither OpenCL's nor a known one of a vendor.
SourceOptions readOptions(const ProgramSource& source);

/// Another program's options, by what Kernelpad can do with them.
struct SortedOptions {
    std::string known; ///< those that `readOptions` takes, but for -I
    std::vector<std::filesystem::path> includePaths;
    std::vector<std::string> unknown;
};

/// Throws an Input error for an open quote.
SortedOptions sortOptions(std::string_view options);

} // namespace kernelpad
