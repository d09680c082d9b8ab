#pragma once

#include <kernelpad/io/read.h>

namespace kernelpad::io {

struct NamedArray {
    std::string name;
    Array array;
};

/// A file from which an array was loaded, and how.
struct InputSource {
    std::string name; ///< of the array
    std::filesystem::path path;
    ReadOptions options;
};

/// Saves in the format that the extension names, and returns warnings of what that format can't
/// keep. npz takes any arrays, CSV one array or several columns of one length, npy and PNG one
/// array. Throws an Input error, which leaves a file that was already there as it was.
///
/// Nothing is lost that the arrays don't stand for. An archive keeps its other members. A table
/// that holds more, such as other columns, is refused.
std::vector<std::string> writeArrays(const std::filesystem::path& path,
                                     const std::vector<NamedArray>& arrays,
                                     const std::vector<InputSource>& inputs = {});

/// Throws a Usage error now if `writeArrays` would refuse to replace the file with such arrays.
void requireSafeToSave(const std::filesystem::path& path, const std::vector<std::string>& names,
                       const std::vector<InputSource>& inputs);

/// Whether any of the inputs was loaded from this file, however its path is spelt.
bool isInput(const std::filesystem::path& path, const std::vector<InputSource>& inputs);

/// In lower case and without the dot: "npy", "npz", "csv", "png".
std::vector<std::string> writableExtensions();

} // namespace kernelpad::io
