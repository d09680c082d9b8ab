#pragma once

#include <kernelpad/io/record.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kernelpad::io {

/// How to read an array file. An empty field leaves the choice to the file.
struct ReadOptions {
    /// A member, dataset, variable, column, page or field, by its name or its number from 0. A
    /// field of a member or dataset is "name.field".
    std::string key;
    /// The bytes to skip in a raw file. With one, a file of any unknown extension is raw.
    std::optional<std::size_t> offset;
    /// What separates a table's cells: "," ";" "|" "tab" or "space".
    std::string delimiter;
    /// A table's decimal mark: "." or ",".
    std::string decimal;
    /// Converts the values. For a raw file it is the type that the file holds.
    std::optional<DType> dtype;
    /// Reshapes the values. A raw file without one is 1-D.
    std::optional<Shape> shape;
    /// Whether the first row of a table that could be values is its header.
    std::optional<bool> header;
    /// Words of `conversionNames`, for what is done on the way to `dtype`.
    std::vector<std::string> convert;

    bool operator==(const ReadOptions&) const = default;
};

/// What the last axis of a loaded array means.
enum class Origin {
    Array,
    Raw,     ///< nothing: the file has no shape
    Table,   ///< the columns, if there are two axes
    Picture, ///< the channels, if there are three axes
};

/// An array from a file, with how it was read.
struct LoadedArray {
    Array array;
    /// Whole sentences.
    std::vector<std::string> warnings;
    /// How the file was read: "table, semicolons, decimal commas, header on line 3".
    std::string description;
    /// The headings of a table's columns, one for each column of the array. Otherwise empty.
    std::vector<std::string> columnNames;
    Origin origin = Origin::Array;
    /// As for ConvertedArray. They are false where `convert` asks for the loss.
    bool clips = false;
    bool drops = false;
    /// Of a table: its whole header, and whether it holds anything besides that and the array.
    std::vector<std::string> header;
    bool hasMore = false;
    /// The fields, if the array holds whole records: see record.h.
    std::vector<RecordField> fields;
};

/// "grey", "rgb" and "rgba" choose a picture's channels. "scale" stretches the values over the
/// range of `dtype`, and "clip" allows them to be cut to it.
const std::vector<std::string>& conversionNames();

/// Reads an array file into memory of its own. The format is told by the first bytes where it has a
/// signature, and otherwise by the extension. Throws an Input error.
LoadedArray readArray(const std::filesystem::path& path, const ReadOptions& options = {});

/// The values that `options.key` can take: the arrays of a file that holds several, the fields of
/// an npy file, or a table's columns (numbers where they have no names). Empty for a file without
/// parts. It reads no more of the file than it must.
std::vector<std::string> listKeys(const std::filesystem::path& path,
                                  const ReadOptions& options = {});

/// In lower case and without the dot: "npy", "npz", "csv", ...
std::vector<std::string> readableExtensions();

} // namespace kernelpad::io
