#pragma once

#include <kernelpad/runner/sweep/sweep_result.h>

// The ways to draw a sweep, as plain values.

namespace kernelpad::ui {

/// One or two axes of some spaces. Each point stands for the best over all other axes.
struct SweepView {
    enum class Kind { Bars, Lines, Map };

    Kind kind = Kind::Bars;
    std::string title;
    std::vector<std::size_t> spaces;
    std::string across;
    std::string down; ///< a map's rows, or a line for each of its values; else one for each space
};

/// The lines and maps that suit a sweep; none if it only compares variants.
std::vector<SweepView> viewsOf(const SweepResult& sweep);

/// The trials of a view. Bars have one column, and a row for each variant.
struct SweepGrid {
    std::vector<std::string> columns;
    std::vector<std::string> rows;
    /// By row and column: the fastest that is right, or else the first.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> trials;
};

SweepGrid gridOf(const SweepResult& sweep, const SweepView& view);

} // namespace kernelpad::ui
