#pragma once

#include <kernelpad/lessons/lesson.h>

namespace kernelpad {

/// All that grading takes from a student: source code.
struct Submission {
    std::string source;
    std::vector<std::string> files; ///< compiled before `source`
    std::filesystem::path folder;   ///< where they are, and all that they include
    std::map<std::filesystem::path, std::string> overlays; ///< unsaved edits of them
    std::string lesson; ///< the id that it claims to answer; empty for a file of source alone
    /// Grading builds with the lesson's options and defines. These only help to explain a failure.
    std::string options;
    std::vector<Definition> defines;
};

Submission submissionOf(const Notebook& notebook, const std::filesystem::path& folder);
/// From a notebook or a source file. Throws an Input error if it can't be read.
Submission readSubmission(const std::filesystem::path& file);

/// The lesson's program with the student's source in place of the starter. Throws an Input error if
/// that reaches for a file outside its folder, or a built-in header that the solution does without.
ProgramDef programOf(const Lesson& lesson, const Submission& submission);

struct FoundSubmissions {
    /// The notebooks, and the *.cl files that none of them uses, in order of name.
    std::vector<std::filesystem::path> files;
    /// Names what else may be somebody's answer, such as an archive; empty if there is nothing.
    std::string warning;
};

/// Looks in a folder and those inside it. Throws an Input error if there are none.
FoundSubmissions findSubmissions(const std::filesystem::path& folder);

} // namespace kernelpad
