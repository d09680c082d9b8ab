#pragma once

#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/error.h>

namespace kernelpad::expr {

/// "[3, 4]" for a flat index.
std::string formatPosition(std::size_t index, const Shape& shape);

/// The text in quotes and on one line; of a long one, the part around `offset`.
std::string quote(std::string_view text, std::size_t offset = 0);

Error evaluationError(std::string_view text, std::string_view place, std::string_view cause);
Error syntaxError(std::string_view text, std::size_t offset, std::string_view cause);

/// For a text that stops making sense at `offset`, where it should have `expected`. Recognises the
/// habits of C, NumPy and spreadsheets.
Error unexpectedText(std::string_view text, std::size_t offset, std::string_view expected);

} // namespace kernelpad::expr
