#pragma once

#include <kernelpad/model/arrays/array.h>

#include <string>

// Arrays of records, such as NumPy's structured arrays. Records of shape S are held as uint8 of
// shape S + [bytes of a record], with each field in this computer's byte order.

namespace kernelpad::io {

/// Numbers at one place in a record. A nested record gives the fields "pos.x", and an array of
/// records "p[1].x". Padding is no field.
struct RecordField {
    std::string name;
    std::size_t offset = 0;
    DType dtype = DType::Float32;
    Shape shape; ///< of a field that is an array

    bool operator==(const RecordField&) const = default;
};

/// That field of all records, with the shape S + field.shape. Throws an Argument error if the array
/// isn't records that have room for the field.
Array fieldOf(const Array& records, const RecordField& field);

} // namespace kernelpad::io
