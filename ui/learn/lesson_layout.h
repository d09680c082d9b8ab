#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kernelpad::ui {

/// What the open notebook's lesson asks of the page.
struct LessonLayout {
    bool isLesson = false;
    bool editsCells = false;                        ///< the task is done in them
    std::optional<std::vector<std::string>> panels; ///< as in a lesson's file; unset for all
};

} // namespace kernelpad::ui
