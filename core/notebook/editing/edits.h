#pragma once

#include <kernelpad/model/source/diagnostic.h>
#include <kernelpad/notebook/notebook.h>

#include <filesystem>

// Changes to a notebook that the window and the command line both make.

namespace kernelpad {

/// A notebook with no steps yet, whose program is these files.
Notebook notebookForSources(const std::vector<std::string>& files);

/// Gives the array this file in place of its values, keeping its dtype. It takes the file's shape,
/// and the parameters in its own shape follow.
void giveFile(ArrayDef& array, std::string file);

/// How a notebook in `folder` refers to a file.
std::string pathFrom(const std::filesystem::path& folder, const std::filesystem::path& file);

/// Rewrites its paths, so that it finds the same files from another folder.
void relocate(Notebook& notebook, const std::filesystem::path& from,
              const std::filesystem::path& to);

/// Replaces the path `from` with `to` in all programs and arrays.
void replaceFile(Notebook& notebook, const std::string& from, const std::string& to);

/// Adds a source file to the program. If `diagnostics` report it as a missing include, its folder
/// goes on the search path. Otherwise it is compiled first, so that the rest can use it.
void addSourceFile(ProgramDef& program, const std::string& file,
                   const std::vector<Diagnostic>& diagnostics);

/// An identifier like `wish` that no parameter or array has, and that is no word of the language.
std::string unusedName(const Notebook& notebook, std::string_view wish);

/// Renames a parameter or array, and follows it through expressions, arguments and checks.
/// `argumentsOf` names the arguments of each kernel, as those of the old name were bound by it.
/// No result changes: a random array keeps its seed. Throws an Input error, and changes nothing, if
/// the new name already means something, or the old one means something else somewhere.
void rename(Notebook& notebook, const std::string& from, const std::string& to,
            const std::map<std::string, std::vector<std::string>>& argumentsOf);

/// "a, min(b, c)" as its two entries. Brackets around the whole are dropped.
std::vector<std::string> splitList(std::string_view text);

} // namespace kernelpad
