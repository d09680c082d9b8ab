#pragma once

#include <kernelpad/export/host_program.h>

#include <set>

// Users' text as it may stand in a program, and programs as text.

namespace kernelpad::host {

/// A string literal.
std::string quote(std::string_view text, Language language);

/// Python's triple-quoted literal, which keeps the lines.
std::string quoteLines(std::string_view text);

/// The text on one line, in which nothing can end a comment or continue it.
std::string plainLine(std::string_view text);

/// OpenCL C as UTF-8: other bytes become escapes, which mean the same in a literal.
std::string asUtf8Source(std::string_view source);

/// Breaks prose at blanks.
std::vector<std::string> wrapWords(std::string_view text, std::size_t width);

/// Breaks a statement after commas and operators that are inside brackets.
std::vector<std::string> wrapCode(std::string line, std::size_t width);

/// The names in the code, leaving out comments, literals and what follows a dot or `::`.
void collectNames(std::string_view code, Language language, std::set<std::string>& names);

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

} // namespace kernelpad::host
