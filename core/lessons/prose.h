#pragma once

#include <kernelpad/lessons/figure.h>

#include <variant>

// A lesson's prose is Markdown, in which the blocks ```figure and ```formula are drawn.

namespace kernelpad {

/// A formula, or a part of one.
struct Formula {
    enum class Kind {
        Text,
        Line,     ///< its parts side by side
        Scripts,  ///< a base, a subscript and a superscript
        Fraction, ///< above and below
        Root,
    };

    Kind kind = Kind::Line;
    std::string text;
    std::vector<Formula> parts;
};

/// Reads text with _{…}, ^{…}, \frac{…}{…} and \sqrt{…}. Throws an Input error.
Formula parseFormula(std::string_view text);
std::string formulaAsText(const Formula& formula);

using ProsePart = std::variant<std::string, Figure, Formula>;

/// A formula block gives a part for each of its lines. Throws an Input error.
std::vector<ProsePart> splitProse(std::string_view markdown);
/// Plain Markdown, for a terminal.
std::string proseAsText(std::string_view markdown);

} // namespace kernelpad
