#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// What Kernelpad knows of Linux: its folders, its libraries' names and its signals. This folder
// holds every call that only POSIX or Linux has, so a port to another system starts here.

namespace kernelpad {

/// Has a folder for each PCI device.
inline constexpr std::string_view systemPciFolder = "/sys/bus/pci/devices";
/// Has a file for each OpenCL driver, which names the driver's library.
inline constexpr auto systemDriverFolder = "/etc/OpenCL/vendors";

/// The portable package carries some of a system's files, in a folder beside the programs. This is
/// the place of its copy of one, or nothing if there is none.
std::optional<std::filesystem::path> carriedCopyOf(const std::filesystem::path& systemFile);
/// PoCL, and the folder of the linker that it calls, as the portable package carries them.
inline constexpr auto poclLibrary = "/usr/lib/x86_64-linux-gnu/libpocl.so.2";
inline constexpr auto poclLinkerFolder = "/usr/bin";

/// The file name of a shared library: "libNAME.so".
std::string libraryFileName(std::string_view name);

/// The folder for the user's caches. Empty if the user has none.
std::filesystem::path userCacheFolder();

/// A text that changes whenever the file does, even if its size and date are put back.
std::string stampOf(const std::filesystem::path& path);

/// Whether a person can answer a question on standard input.
bool inputIsTerminal();

/// What ended a process that this signal killed: "an abort (SIGABRT)".
std::string describeSignal(int signal);

} // namespace kernelpad
