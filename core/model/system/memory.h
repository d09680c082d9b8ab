#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>

namespace kernelpad {

/// The bytes of host memory that can be used now without swapping, or passing the limit of a
/// container (cgroup v2). `root` is the folder that holds /proc and /sys.
std::size_t freeMemory(const std::filesystem::path& root = "/");

/// Throws an Input error that starts with `what` if `size` bytes are more than is free.
void requireFreeMemory(std::size_t size, std::string_view what);

/// Uninitialised memory, aligned for any vector type.
std::shared_ptr<std::byte> allocateBlock(std::size_t size);

} // namespace kernelpad
