#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <system_error>

namespace kernelpad {

/// The bytes of host memory that can be used now without swapping, or passing the limit of a
/// container (cgroup v2). `root` is the folder that holds /proc and /sys.
std::size_t freeMemory(const std::filesystem::path& root = "/");

/// Throws an Input error that starts with `what` if `size` bytes are more than is free.
void requireFreeMemory(std::size_t size, std::string_view what);

/// Uninitialised memory, aligned for any vector type.
std::shared_ptr<std::byte> allocateBlock(std::size_t size);

/// From now on, this process gives blocks of 4 MiB and more back to the system when it frees them.
/// By itself, the C library keeps up to 64 MiB for each thread that has once freed a large block.
void returnLargeBlocks();

/// Has all cores bring in the pages of memory that is about to be overwritten.
void touchPages(std::span<std::byte> memory);
/// Gives the pages within a part of a block back to the system. They are zeros when next used.
void discardPages(std::span<std::byte> memory);

/// Gives an open file its room on the disk, so that writing to its mapping can't fail.
std::error_code reserveFile(int descriptor, std::size_t size);
/// Protects a whole mapping, so that a kernel's wild write can't change it.
void makeReadOnly(std::span<const std::byte> mapping);

} // namespace kernelpad
