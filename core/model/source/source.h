#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelpad {

/// The most text that a program may hold once its includes are expanded.
inline constexpr std::size_t maxSourceBytes = std::size_t{32} << 20;
inline constexpr std::size_t maxIncludeDepth = 100;

/// A file or a fragment of OpenCL C.
struct SourcePart {
    std::string name = "source"; ///< what diagnostics call it
    std::string bytes;
    std::filesystem::path folder; ///< where its includes are looked for first, unless empty
    std::filesystem::path file;   ///< where the bytes came from; empty for a fragment

    bool operator==(const SourcePart&) const = default;
};

/// A macro that the program is built with.
struct Define {
    std::string name; ///< "TILE" or "SQUARE(x)"
    std::string value;

    bool operator==(const Define&) const = default;
};

/// Everything that a program is built from.
struct ProgramSource {
    std::vector<SourcePart> parts; ///< joined in order
    std::vector<Define> defines;
    std::vector<std::filesystem::path> includePaths;
    /// For the compiler. Quotes group words; a relative -I starts at the first part's folder.
    std::string options;
    /// Unsaved edits: bytes that stand in for the file at a path, whether it exists or not.
    std::map<std::filesystem::path, std::string> overlays;
    /// If it is given, the #include of any other header file stays as it is written.
    std::optional<std::vector<std::filesystem::path>> onlyHeaders;

    /// Adds a fragment.
    ProgramSource& addText(std::string bytes, std::string name = "source",
                           std::filesystem::path folder = {});
    /// Adds a file's overlay, or else reads the file now. Its name defaults to the path as given.
    /// Throws an Input error if it can't be read.
    ProgramSource& addFile(const std::filesystem::path& file, std::string name = {});
    /// The overlay for this file, however its path is spelt; null if it has none.
    const std::string* overlayOf(const std::filesystem::path& file) const;

    bool operator==(const ProgramSource&) const = default;
};

/// A place in the user's own source.
struct SourcePlace {
    std::string file; ///< empty for text that the user didn't write
    int line = 0;
    int column = 0; ///< in characters; 0 if unknown

    bool operator==(const SourcePlace&) const = default;
};

/// A program as one text that includes nothing: equal `text` and `options` mean equal programs.
struct AssembledSource {
    /// Lines of `text`, up to the next span, that follow each other in one file.
    struct Span {
        int firstLine = 1;
        int source = -1; ///< index into `sources`, or -1 for generated text
        int sourceLine = 0;
        int column = 0; ///< if the text replaces an #include, the column of its file name

        bool operator==(const Span&) const = default;
    };

    std::string text;
    std::string options;
    /// The parts, then each header that was read. A header is named as seen from the file that
    /// first included it ("lib/util.h"), or by its full path if it was found on a search path.
    std::vector<SourcePart> sources;
    std::size_t ownParts = 0; ///< how many of `sources` are the parts
    std::vector<Span> spans;
    std::vector<std::size_t> lineStarts; ///< the offset of each line of `text`

    /// The files behind `sources`, as absolute paths: a change to any of them changes the program.
    std::vector<std::filesystem::path> files() const;
    /// Turns a compiler's line and byte column in `text` into the user's place.
    SourcePlace locate(int line, int byteColumn = 0) const;

    bool operator==(const AssembledSource&) const = default;
};

/// Joins the parts and expands each #include, looking beside the including file, then in the
/// search paths, then in the -I folders. Conditions are left to the compiler, so an include that
/// can't be found fails the build only if it is reached. Throws an Input error for a file that
/// can't be read, a malformed define, or a program past the limits above.
AssembledSource assemble(const ProgramSource& source);

/// A path that is the same for every spelling of one file, whether it exists or not.
std::filesystem::path identityOf(const std::filesystem::path& file);

/// The bytes of a source file. Throws an Input error if it can't be read or is too large.
std::string readSourceFile(const std::filesystem::path& file);

} // namespace kernelpad
