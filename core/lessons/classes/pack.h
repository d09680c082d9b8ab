#pragma once

#include <kernelpad/lessons/course.h>
#include <kernelpad/lessons/grading/grade.h>

namespace kernelpad {

/// The lesson as its students will have it, but still with its solution. The grade of that solution
/// gives the figures with which the students' answers are compared.
Lesson withoutHiddenCases(Lesson lesson);

/// Throws an Input error if writing there would replace a teacher's lesson, or hand one out.
void requireRoomForEdition(const Course& course, const std::filesystem::path& folder);

/// Writes the students' edition of a lesson, and copies the files that its notebook reads. Returns
/// the lesson's file. Throws an Input error if a file can't be written, and a Check or Device error
/// if `solution` is not a pass with a measured effort.
std::filesystem::path writeEdition(const Lesson& lesson, const Grade& solution,
                                   const std::filesystem::path& folder);

} // namespace kernelpad
