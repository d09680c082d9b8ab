#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kernelpad::ui {

/// What the open notebook's lesson asks of the page.
struct LessonLayout {
    bool isLesson = false;
    bool editsCells = false;                        ///< the learner does the task in the cells
    std::optional<std::vector<std::string>> panels; ///< as in a lesson's file; unset for all
};

} // namespace kernelpad::ui
