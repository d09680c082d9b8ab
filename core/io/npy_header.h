#pragma once

#include <kernelpad/model/arrays/dtype.h>
#include <kernelpad/model/arrays/shape.h>

#include <bit>
#include <string>

namespace kernelpad::io {

/// What the Python dictionary at the start of an npy file says.
struct NpyLayout {
    DType dtype = DType::Float32;
    Shape shape;
    std::endian byteOrder = std::endian::native;
    bool fortranOrder = false;
};

/// Refuses a damaged dictionary, and one that describes anything but plain numbers.
NpyLayout parseNpyLayout(std::string_view dictionary);

std::string formatNpyLayout(const NpyLayout& layout);

} // namespace kernelpad::io
