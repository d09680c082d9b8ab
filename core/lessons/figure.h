#pragma once

#include <string>
#include <vector>

namespace kernelpad {

/// A drawing of boxes in rows, with arrows between them. A lesson's text has these, and the live
/// diagram is one. docs/lesson-format.md has the language.
struct Figure {
    /// A to D are colours. `Dim` marks a cell that isn't used, and `Fault` one that is wrong.
    enum class Tone { Plain, A, B, C, D, Dim, Fault };
    /// A round cell is a work-item, and `Text` has no outline.
    enum class Shape { Box, Round, Text, Gap };

    struct Cell {
        std::string text;
        Shape shape = Shape::Box;
        Tone tone = Tone::Plain;
        int width = 1;
    };

    struct Row {
        std::string label;
        std::vector<Cell> cells;
        bool isRule = false;  ///< a dashed line with the label on it, as for a barrier
        bool isApart = false; ///< there is some room above it
    };

    struct Spot {
        std::size_t row = 0;
        std::size_t cell = 0;

        auto operator<=>(const Spot&) const = default;
    };

    struct Arrow {
        Spot from;
        Spot to;

        auto operator<=>(const Arrow&) const = default;
    };

    std::vector<Row> rows;
    std::vector<Arrow> arrows;
    std::string caption;
};

/// Throws an Input error that quotes the line at fault.
Figure parseFigure(std::string_view text);
/// The figure in plain text, for a terminal or a screen reader.
std::string figureAsText(const Figure& figure);

} // namespace kernelpad
