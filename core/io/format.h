#pragma once

#include <kernelpad/io/files.h>
#include <kernelpad/io/write.h>

// The formats of array files. A format is one entry of the table in format.cpp, and its functions
// are declared in format_functions.h.

namespace kernelpad::io {

class InputFile;

/// Which of the ReadOptions mean something for a file.
struct FormatOptions {
    bool offset = false;
    bool table = false;    ///< delimiter, decimal and header
    bool channels = false; ///< the conversions to grey, rgb and rgba
    bool needsKey = false; ///< its parts can't be read as one array
    bool needsDType = false;
};

/// What a format's writer is given.
struct Writing {
    const std::filesystem::path& path; ///< the old file, if there is one, is still there
    const std::vector<NamedArray>& arrays;
    const std::vector<std::string>& header; ///< of the table that is being replaced
    const ByteSink& sink;
};

/// How files of one format are recognised, read and written.
struct Format {
    std::string title;
    std::vector<std::string> extensions; ///< in lower case; a file is saved with the first
    std::vector<std::string_view> signatures;
    /// For a format whose signature is so short that a table could start with it.
    bool (*resembles)(std::string_view start) = nullptr;
    bool mayLackSignature = false; ///< then the extension alone tells the format
    FormatOptions options;
    LoadedArray (*read)(InputFile&, const ReadOptions&) = nullptr;
    /// The values that `key` can take. Null for a format that has no parts.
    std::vector<std::string> (*listKeys)(InputFile&, const ReadOptions&) = nullptr;
    /// Returns warnings. Null for a format that is only read.
    std::vector<std::string> (*write)(const Writing&) = nullptr;
    bool holdsSeveral = false; ///< whether several arrays can be saved in one file
};

const std::vector<Format>& formats();

/// In lower case and without the dot.
std::string extensionOf(const std::filesystem::path& path);

/// Tells the format from a file's first bytes, then from its extension, and last from whether it
/// is text. Refuses a file that isn't what its extension says.
const Format& detectFormat(InputFile& file, const ReadOptions& options);

/// Goes by the extension alone. Any file whose extension says nothing may be a table, or raw bytes.
FormatOptions optionsByName(const std::filesystem::path& path);
/// Goes by the file's content too, if that can be read.
FormatOptions optionsByContent(const std::filesystem::path& path, const ReadOptions& options);

/// The format in which a file of this name is saved. Null if there is none.
const Format* formatToWrite(const std::filesystem::path& path);

} // namespace kernelpad::io
