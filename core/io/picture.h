#pragma once

#include <kernelpad/io/files.h>
#include <kernelpad/io/read.h>

namespace kernelpad::io {

/// (height, width), or (height, width, channels) where there are several.
Shape pictureShape(std::size_t height, std::size_t width, std::size_t channels);

/// These take the bytes of a whole file, and give uint8 or uint16 values as they are stored.
LoadedArray readPng(std::string_view bytes);
LoadedArray readJpeg(std::string_view bytes);

/// Keeps uint8 and uint16 values, and scales all others to 16 bits. Returns warnings.
std::vector<std::string> writePng(const Array& array, const ByteSink& sink);

} // namespace kernelpad::io
