#pragma once

#include <kernelpad/notebook/notebook.h>

#include <functional>

// Where a notebook's cells name parameters and arrays. This goes by the words of the text, so it
// also works on an expression that doesn't parse.

namespace kernelpad {

using TextVisitor = std::function<void(std::string&)>;

/// Each calls `visit` for every text of the cell that can hold a name; not for a loop's inner
/// steps.
void visitTexts(ArrayDef& array, const TextVisitor& visit);
void visitTexts(Step& step, const TextVisitor& visit);
void visitTexts(Check& check, const TextVisitor& visit);

/// Where `name` stands in the text as a word of its own, and not as an attribute or a function.
std::vector<std::size_t> findMentions(std::string_view text, std::string_view name);

/// The define of the program that this name means in an expression. Null if there is none, or if
/// the name has another meaning.
const Definition* defineNamed(const Notebook& notebook, const std::string& name);

} // namespace kernelpad
