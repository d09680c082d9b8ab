#pragma once

#include <kernelpad/lessons/lesson.h>

namespace kernelpad {

inline constexpr std::size_t maxLessons = 500;

/// A list of lessons in teaching order. It is never empty.
struct Course {
    std::string title;
    std::filesystem::path folder; ///< empty for the built-in one
    std::vector<Lesson> lessons;

    /// Null if it has none of this id.
    const Lesson* find(std::string_view id) const;
    /// Throws a Usage error that lists the ids.
    const Lesson& lesson(const std::string& id) const;
};

Course builtInCourse();

/// The folder's *.lesson files, in the order of their names with numbers by value. Throws an Input
/// error if there are none, or one has a fault.
Course readCourse(const std::filesystem::path& folder);

} // namespace kernelpad
