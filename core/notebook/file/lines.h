#pragma once

#include <kernelpad/notebook/notebook.h>
#include <kernelpad/notebook/problem.h>

namespace kernelpad {

/// The line, from 1, on which each place of one variant stands in a notebook's text. A key that the
/// text leaves out has the line of its cell. `view` is what `withVariant` gives for the variant.
/// Throws an Input error if the text is no TOML.
std::vector<int> linesOfPlaces(std::string_view text, const std::string& variant,
                               const Notebook& view, const std::vector<Place>& places);

} // namespace kernelpad
