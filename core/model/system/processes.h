#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <span>

// Child processes, and what a library needs that runs inside someone else's program.

namespace kernelpad {

/// The Python that the system's packages are for.
inline constexpr auto systemPython = "/usr/bin/python3";

// These two are for a new child, before it starts its program.

/// The child is killed when the thread that made it ends.
void endWithParent();
/// Sends the child's standard output to its standard error.
void sendOutputToErrors();

std::int64_t ownProcessId();
/// The folder of this process's program, which needs no QCoreApplication.
std::filesystem::path ownFolder();

/// Interrupts the process, as Ctrl+C would.
void interrupt(std::int64_t processId);

/// A function of a shared library, which stays loaded. Null if either is missing.
void* functionOfLibrary(const char* library, const char* name);

/// Allows writes to memory that was loaded as constant. False if the system refuses.
bool makeWritable(std::span<const std::byte> memory);

/// A number in a file, which several processes can count on at once and which outlasts a crash. A
/// new file holds zero. Null if the file can't be mapped.
std::atomic<std::uint64_t>* sharedCounter(const std::filesystem::path& file);

} // namespace kernelpad
