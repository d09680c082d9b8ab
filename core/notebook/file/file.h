#pragma once

#include <kernelpad/model/basics/error.h>
#include <kernelpad/notebook/notebook.h>

#include <filesystem>

// The notebook's TOML file. Errors are of kind Input and name the line.

namespace kernelpad {

inline constexpr std::size_t maxNotebookBytes = 16 << 20;
/// Of loops inside loops, and of lists inside lists.
inline constexpr std::size_t maxNesting = 32;
/// Of parameters, of arrays, of steps and of checks.
inline constexpr std::size_t maxCells = 1000;

/// A fault on one line of a text.
class LineError : public Error {
public:
    LineError(const std::string& prefix, int line, const std::string& cause)
        : Error(ErrorKind::Input, prefix + "line " + std::to_string(line) + ": " + cause),
          line_(line), cause_(cause)
    {
    }

    int line() const { return line_; }
    const std::string& cause() const { return cause_; }

private:
    int line_;
    std::string cause_;
};

/// `name` is what errors call the text.
Notebook parseNotebook(std::string_view text, const std::string& name);

/// Equal notebooks give equal text, and parsing it gives the notebook back.
std::string formatNotebook(Notebook notebook);

/// A notebook with the text that it was read from.
struct NotebookFile {
    Notebook notebook;
    std::string text;
};

NotebookFile readNotebook(const std::filesystem::path& path);

/// Writes atomically. A notebook that still equals `original` keeps that file's very bytes.
NotebookFile writeNotebook(const std::filesystem::path& path, const Notebook& notebook,
                           const NotebookFile& original = {});

/// A setting as a person types it: a list or table in TOML's syntax, and anything else bare.
Setting parseSetting(std::string key, std::string_view text);
std::string formatSetting(const Setting& setting);

} // namespace kernelpad
