#pragma once

#include <kernelpad/lessons/course.h>

#include <functional>

namespace kernelpad {

/// Where a learner stands with one lesson.
struct Standing {
    bool passed = false;
    std::size_t hints = 0;        ///< how many have been shown
    std::optional<Notebook> work; ///< their notebook, once they have opened the lesson
    std::int64_t time = 0;        ///< of the last change, in milliseconds since 1970
};

/// A learner's standings in a course, with a file for each lesson in the user's data folder. A
/// teacher's course is known by its folder's name, so it can be moved or handed out again.
class CourseProgress {
public:
    /// `course` must outlive it.
    explicit CourseProgress(const Course& course);

    /// A fresh one if its file is missing, damaged or of a later format.
    Standing of(const Lesson& lesson) const;
    /// Returns what `of` would now. One process at a time changes a file, and a damaged one is set
    /// aside first. Throws an Input error if the file can't be written, or is of a later format.
    Standing change(const Lesson& lesson, const std::function<void(Standing&)>& change) const;
    /// Stores work that must not replace the lesson's own as a notebook, and returns its file.
    std::filesystem::path setAside(const Lesson& lesson, const Notebook& work,
                                   const std::string& tag) const;

    /// The lesson last worked on, or if that is passed the next that isn't. Null when all are.
    const Lesson* toContinue() const;

private:
    std::filesystem::path fileOf(const Lesson& lesson) const;

    const Course& course_;
    std::filesystem::path folder_;
};

} // namespace kernelpad
