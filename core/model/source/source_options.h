#pragma once

#include <kernelpad/model/source/source.h>

namespace kernelpad {

/// A program's defines, search paths and option text, sorted by who handles them. Drivers disagree
/// on quotes and blanks in options, so none is left in what they get.
struct SourceOptions {
    std::vector<Define> defines; ///< the program's own, then those of -D
    std::vector<std::filesystem::path> includePaths;
    std::string forDriver;
    std::string preamble; ///< a #define for each define that isn't safe as an option
};

/// Throws an Input error for an open quote, a -D or -I without a value, or a bad name of a define;
/// and a BuildError for an option that is neither OpenCL's nor a known one of a vendor.
SourceOptions readOptions(const ProgramSource& source);

} // namespace kernelpad
