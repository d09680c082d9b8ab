#pragma once

#include <kernelpad/lessons/course.h>

#include <memory>

class QTemporaryDir;

namespace kernelpad {

// Limits on what a class hands in.
inline constexpr std::size_t maxClassFiles = 50'000;
inline constexpr std::size_t maxAnswers = 10'000;
inline constexpr std::size_t maxAnswerBytes = 16 << 20;
/// The bytes that may be unpacked or copied for one student, and for the whole class.
inline constexpr std::size_t maxStudentBytes = 64 << 20;
inline constexpr std::size_t maxClassBytes = std::size_t{2} << 30;
inline constexpr std::size_t maxStudentFiles = 1000;

/// A notebook, or a source file that no notebook uses.
struct HandedIn {
    std::string name; ///< its path in the folder or the archive
    std::filesystem::path file;
    std::size_t student = 0;
};

struct Student {
    std::string name;                 ///< no two have the same
    std::vector<std::string> remarks; ///< on their files that can't be used
};

/// Who has handed in what.
struct Roster {
    std::vector<Student> students; ///< in the order of their names
    std::vector<HandedIn> answers;
    /// Names the students without an answer, and the paths that were left out. Often empty.
    std::string warning;
    /// Holds the files that were unpacked, or were copied to give them their original names.
    std::shared_ptr<QTemporaryDir> unpacked;
};

bool isZipName(const std::filesystem::path& file);

/// Reads a folder or a zip archive. A student is known by the name that Moodle or Canvas has given
/// a file, or else by a folder or a file of their own. The paths in `ignored` are skipped. Throws
/// an Input error if nothing was handed in, or a limit for the whole class is passed.
Roster readRoster(const std::filesystem::path& source, const Course& course,
                  const std::vector<std::filesystem::path>& ignored = {});

} // namespace kernelpad
