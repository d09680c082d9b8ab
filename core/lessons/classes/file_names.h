#pragma once

#include <optional>
#include <string>
#include <vector>

// Finds the student that a file belongs to, from its path in a class's folder or archive.

namespace kernelpad {

/// The folders and the name in an archive's path. Nothing if it could lead out of a folder.
std::optional<std::vector<std::string>> safeParts(const std::string& path);

/// The student that a path names.
struct Owner {
    enum class Source { LooseFile, Folder, Moodle, Canvas };

    Source source = Source::LooseFile;
    std::string name;
    std::string id; ///< the student's number in Moodle or Canvas
    /// The file's path as the student had it.
    std::vector<std::string> parts;
};

/// `parts` is not empty.
Owner ownerOf(std::vector<std::string> parts);

/// Canvas calls a file "add-1.cl" if an "add.cl" was uploaded before. This gives "add.cl" back.
std::string withoutUploadNumber(const std::string& name);

} // namespace kernelpad
