#pragma once

#include <kernelpad/io/read.h>

#include <functional>

namespace kernelpad::io {

inline constexpr std::string_view npySignature = "\x93NUMPY";

/// Fills its argument with the next bytes of a file, or throws.
using ByteSource = std::function<void(std::span<std::byte>)>;

/// Reads an npy file of `size` bytes into C order and this computer's byte order. Of records it
/// gives only `field`, if that isn't empty. The description starts with "npy".
LoadedArray readNpyFrom(const ByteSource& source, std::size_t size, const std::string& field);

/// What comes before the array's own bytes in its npy file.
std::string npyHeader(const Array& array);

} // namespace kernelpad::io
