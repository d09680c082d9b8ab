#pragma once

#include <kernelpad/io/table/layout.h>

// Rows that look like values but are left out. Each function says so in the layout's warnings.

namespace kernelpad::io {

/// Takes a spreadsheet's last rows, of sums, means and the like, off the body.
void leaveOutSummaries(char delimiter, TableLayout& layout);

/// In a table whose rows start with labels, "#12,3.5" may be a row and not a comment.
void warnOfLabelsLikeComments(std::string_view text, char delimiter, TableLayout& layout);

} // namespace kernelpad::io
