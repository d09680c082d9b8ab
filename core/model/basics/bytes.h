#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

namespace kernelpad {

/// The same memory, for a function that takes characters.
inline std::string_view bytesAsText(std::span<const std::byte> bytes)
{
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A quick hash for the key of a cache. It may differ between standard libraries.
inline std::size_t quickHash(std::string_view text)
{
    return std::hash<std::string_view>()(text);
}

inline std::size_t quickHash(std::span<const std::byte> bytes)
{
    return quickHash(bytesAsText(bytes));
}

} // namespace kernelpad
