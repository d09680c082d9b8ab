#pragma once

#include "connection.h"

#include <kernelpad/lessons/grading/grader.h>

#include <QJsonObject>

// What the `lesson` verbs share.

namespace kernelpad::cli {

struct LessonOptions {
    std::string course;
    std::string id;
    std::vector<std::string> ids;
    std::string file;
    std::string out;
    std::size_t hints = 0;
    bool solution = false;
    bool noMutants = false;
    std::string device;
    std::size_t seed = 0;
    double timeout = 20;

    std::string gradebook;
    std::string feedback;
    std::string junit;
    std::string gradescope;
    std::string failingCase;
    bool hostPrograms = false;
};

Course courseOf(const LessonOptions& options);

/// A grader with calls that wait for it.
class Examiner {
public:
    /// Throws an Error for a wrong device, so that it doesn't count against a student.
    Examiner(const LessonOptions& options, const std::string& device, Result& result);

    Grade grade(const Lesson& lesson, const Notebook& answer);
    Grade gradeFile(const Course& course, const std::string& lesson,
                    const std::filesystem::path& file);

    GradeOptions how;

private:
    /// Warns once of each thing that a grade has left unchecked, and returns the grade.
    Grade warnOfUnchecked(Grade grade);

    Result& result_;
    Connection connection_;
    std::optional<Grader> grader_;
};

QJsonObject gradeJson(const Grade& grade);

// Each is in a file of its own.
void gradeAnswers(const LessonOptions& options, Result& result);
void verifyLessons(const LessonOptions& options, Result& result);

} // namespace kernelpad::cli
