#pragma once

#include <kernelpad/lessons/course.h>

namespace kernelpad {

/// What a student hands in. Grading takes only the parts that the lesson asks for.
struct Submission {
    /// Its `lesson` is the id that it claims to answer, and is empty for a file of source alone.
    Notebook notebook;
    std::filesystem::path folder; ///< where its files are, and all that they include
    std::map<std::filesystem::path, std::string> overlays; ///< unsaved edits of them
};

/// One of the answers in the lesson's own file.
Submission submissionOf(const Lesson& lesson, const AnswerText& answer);
/// From a notebook, a source file or a *.py file. Throws an Input error if it can't be read.
Submission readSubmission(const std::filesystem::path& file);

/// The files that its program reads inside its folder.
std::vector<std::filesystem::path> filesUsedBy(const Submission& submission);

/// The lesson that the notebook names. For a source file it is the course's only one, or the one
/// whose id is the file's name, or the only one whose kernels or Python functions it has. Throws a
/// Usage error.
const Lesson& lessonAnswered(const Course& course, const Submission& submission,
                             const std::filesystem::path& file);

/// The lesson's notebook with the student's parts in place of the starter's, and without the steps
/// that are only for comparison. Throws an Input error if the answer reaches for a file outside its
/// folder, or for a built-in header that the lesson does without.
Notebook answerOf(const Lesson& lesson, const Submission& submission);

} // namespace kernelpad
