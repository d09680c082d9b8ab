#pragma once

#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <functional>
#include <span>

// What the formats of kernelpad-reader share. main.cpp says what the program is for.

namespace kernelpad::reader {

/// Something in a file that has a name.
struct Part {
    std::string name;
    /// Why it can't be read, as the rest of a sentence that starts with its name. Empty for an
    /// array of numbers.
    std::string refusal;
    /// Calls `sendHeader`, and then `sendBytes` until all elements are sent.
    std::function<void()> send;
};

/// The parts of an HDF5 file. Where `key` is a second path to one of them, it is listed too.
std::vector<Part> hdf5Parts(const std::string& path, const std::string& key);
/// The variables of a MATLAB file of version 7.3, which is HDF5.
std::vector<Part> matlabHdf5Parts(const std::string& path);
/// The variables of any MATLAB file. The fields of a struct are "name.field".
std::vector<Part> matlabParts(const std::string& path);

/// How the bytes that follow make up an array.
struct Header {
    std::string descr; ///< the type, as the header of an npy file has it
    std::size_t itemSize = 0;
    Shape shape;
    bool fortranOrder = false;
    std::vector<std::string> warnings;
};

void sendHeader(const Header& header);
void sendBytes(std::span<const std::byte> bytes);

// The refusals that several formats have.
inline constexpr auto holdsText = "holds text, not numbers.";
inline constexpr auto isCellArray = "is a cell array. Save it again after cell2mat.";
inline constexpr auto isSparse = "is a sparse matrix. Save it again after full.";
inline constexpr auto isStruct = "is a struct, not an array.";
inline constexpr auto isEmpty = "is empty.";
inline constexpr auto isStructArray =
    "is an array of structs. Save one field as an array, such as [s.x].";
inline constexpr auto isObject =
    "is an object, such as a table, a string or a function. Save its numbers as an array.";

} // namespace kernelpad::reader
