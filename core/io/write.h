#pragma once

#include <kernelpad/model/array.h>

#include <filesystem>
#include <string>
#include <vector>

namespace kernelpad::io {

struct NamedArray {
    std::string name;
    Array array;
};

/// Saves in the format that the extension names, and returns warnings of what that format can't
/// keep. npz takes any arrays, CSV one array or several columns of one length, npy and PNG one
/// array. Throws an Input error, which leaves a file that was already there as it was.
std::vector<std::string> writeArrays(const std::filesystem::path& path,
                                     const std::vector<NamedArray>& arrays);

/// In lower case and without the dot: "npy", "npz", "csv", "png".
std::vector<std::string> writableExtensions();

} // namespace kernelpad::io
