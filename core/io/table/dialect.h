#pragma once

#include <kernelpad/io/table/layout.h>

// How a table is written. Where the text allows two readings, these refuse or add a warning.

namespace kernelpad::io {

/// The `delimiter` and `decimal` options as characters, or 0 where they are empty.
char parseDelimiter(const std::string& option);
char parseDecimalMark(const std::string& option);

/// "semicolons"
std::string_view delimiterName(char delimiter);

/// `decimal` is the mark that the user gave, or 0.
char findDelimiter(std::string_view text, char decimal, std::vector<std::string>& warnings);

char findDecimalMark(const TableLayout& layout, char delimiter, std::vector<std::string>& warnings);

} // namespace kernelpad::io
