#pragma once

#include <kernelpad/lessons/classes/roster.h>
#include <kernelpad/lessons/grading/grade.h>

// The reports on a graded class. Names and messages are escaped, so that no format takes them for
// markup or a formula.

namespace kernelpad {

/// A row of names, and one for each grade.
std::string gradesAsCsv(const std::vector<Grade>& grades);

/// One student's grades.
struct Marks {
    Student student;
    std::vector<const Grade*> grades;

    /// The one that counts: their best for this lesson. Null if they have none.
    const Grade* best(const Lesson& lesson) const;
};

/// The students' grades, and the lessons that they were set.
struct Gradebook {
    std::vector<const Lesson*> lessons;
    std::vector<Marks> rows;

    double totalOf(const Marks& marks) const;
};

/// `grades` are those of the roster's answers, in order, and must outlive the result like `course`.
/// With a `lesson`, only that one was set.
Gradebook gradebookOf(const Course& course, const std::string& lesson, const Roster& roster,
                      const std::vector<Grade>& grades);

/// A row for each student. A lesson that could not be graded is left empty, and so is the total.
std::string gradebookAsCsv(const Gradebook& book);
/// A suite for each student, with a case for each lesson.
std::string gradebookAsJUnit(const Gradebook& book);
/// Gradescope's results.json, with a test for each student and lesson.
std::string gradebookForGradescope(const Gradebook& book);

std::string feedbackFor(const Gradebook& book, const Marks& marks);
/// A text file for each student, named after them. Throws an Input error.
void writeFeedback(const Gradebook& book, const std::filesystem::path& folder);

} // namespace kernelpad
