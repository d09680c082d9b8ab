#pragma once

#include <kernelpad/io/record.h>

#include <bit>
#include <string>

namespace kernelpad::io {

struct NpyField {
    RecordField field;
    std::endian byteOrder = std::endian::native;
};

/// What the Python dictionary at the start of an npy file says.
struct NpyLayout {
    DType dtype = DType::Float32;
    Shape shape;
    std::endian byteOrder = std::endian::native;
    bool fortranOrder = false;
    /// Only for records. Then `dtype` is uint8, and the last axis is the bytes of one record.
    std::vector<NpyField> fields;
};

/// Refuses a damaged dictionary, and one that describes anything but numbers or records.
NpyLayout parseNpyLayout(std::string_view dictionary);

std::string formatNpyLayout(const NpyLayout& layout);

} // namespace kernelpad::io
