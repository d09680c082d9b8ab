#pragma once

#include <kernelpad/io/format.h>
#include <kernelpad/io/input_file.h>

// The functions that the table in format.cpp lists. Those of each format are in a file of their
// own. Every writer returns its warnings.

namespace kernelpad::io {

LoadedArray readNpy(InputFile& file, const ReadOptions& options);
/// The fields of an array of records, and nothing for plain numbers.
std::vector<std::string> npyFields(InputFile& file, const ReadOptions& options);
std::vector<std::string> writeNpy(const Writing& to);

/// An empty key will do for a file with one member.
LoadedArray readNpz(InputFile& file, const ReadOptions& options);
std::vector<std::string> npzMembers(InputFile& file, const ReadOptions& options);
/// Uncompressed, as numpy.savez writes it. An archive that is replaced keeps its other members.
std::vector<std::string> writeNpz(const Writing& to);

/// The key is a dataset's path, and an empty one will do for a file with one array.
LoadedArray readHdf5(InputFile& file, const ReadOptions& options);
/// Only those that hold numbers.
std::vector<std::string> hdf5Datasets(InputFile& file, const ReadOptions& options);

/// MATLAB's A(i, j) is a[i - 1, j - 1]. The key is a variable, or "name.field" in a struct.
LoadedArray readMatlab(InputFile& file, const ReadOptions& options);
/// Only those that hold numbers.
std::vector<std::string> matlabVariables(InputFile& file, const ReadOptions& options);

/// A table of text. docs/array-files.md gives the rules.
LoadedArray readTable(InputFile& file, const ReadOptions& options);
/// The key of each column: its name if no other column has it, and otherwise its number.
std::vector<std::string> tableColumns(InputFile& file, const ReadOptions& options);
/// One array is written bare, as numpy.loadtxt expects it, or under the header of the table that it
/// replaces. Several stand side by side under a row of names.
std::vector<std::string> writeCsv(const Writing& to);

/// These give uint8 or uint16 values, as they are stored.
LoadedArray readPng(InputFile& file, const ReadOptions& options);
LoadedArray readJpeg(InputFile& file, const ReadOptions& options);
LoadedArray readBmp(InputFile& file, const ReadOptions& options);
LoadedArray readNetpbm(InputFile& file, const ReadOptions& options);
bool resemblesBmp(std::string_view start);
bool resemblesNetpbm(std::string_view start);
/// Keeps uint8 and uint16 values, and scales all others to 16 bits.
std::vector<std::string> writePng(const Writing& to);

/// The page that the key numbers, or else all pages as one stack, in their own sample type.
LoadedArray readTiff(InputFile& file, const ReadOptions& options);
/// "0", "1", ... for a file of several pages, and nothing for a single picture.
std::vector<std::string> tiffPages(InputFile& file, const ReadOptions& options);

/// Bare numbers of the type `options.dtype`, in this computer's byte order.
LoadedArray readRaw(InputFile& file, const ReadOptions& options);

} // namespace kernelpad::io
