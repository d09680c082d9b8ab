#pragma once

#include "hdf5_handle.h"
#include "parts.h"

namespace kernelpad::reader {

/// A type of an HDF5 file, as NumPy would hold it.
struct ElementType {
    std::string descr; ///< as in the header of an npy file; empty if NumPy has no such numbers
    Handle memory;     ///< what libhdf5 is asked to deliver
    Shape shape;       ///< of an element that is itself an array
    std::vector<std::string> leftOut; ///< the members of a record that have no `descr`
};

ElementType elementTypeOf(hid_t type);

/// As for Part::refusal, of a dataset that has this type.
std::string refusalOfType(hid_t type);

} // namespace kernelpad::reader
