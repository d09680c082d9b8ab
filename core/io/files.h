#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

// Whole files, with Input errors that name the file and the cause.

namespace kernelpad::io {

/// The bytes of an ordinary file. A folder, a pipe, a device or a file of more than `sizeLimit`
/// bytes is refused before anything is read.
std::string readFile(const std::filesystem::path& path, std::size_t sizeLimit);

/// Replaces the file in one step: after a failure, the old one is whole.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// Takes the next bytes of a file.
using ByteSink = std::function<void(std::string_view)>;

/// The same, for a file that `produce` makes piece by piece. If it throws, nothing changes.
void writeFile(const std::filesystem::path& path,
               const std::function<void(const ByteSink&)>& produce);

/// A file that is compiled into the program, such as ":/lessons/a.lesson". Empty if there is none.
std::string readResource(const std::string& name);

/// Where Kernelpad keeps the user's data, such as baselines and progress. It may not exist yet.
std::filesystem::path userDataFolder();

} // namespace kernelpad::io
