#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace kernelpad {

/// The bytes of host memory that can be used now without swapping.
std::size_t freeMemory();

/// Throws an Input error that starts with `what` if `size` bytes are more than is free.
void requireFreeMemory(std::size_t size, std::string_view what);

/// Uninitialised memory, aligned for any vector type.
std::shared_ptr<std::byte> allocateBlock(std::size_t size);

} // namespace kernelpad
