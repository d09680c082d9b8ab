#pragma once

#include <kernelpad/ui/editor/code_view.h>

namespace kernelpad::ui {

/// Indents the caret's line after `typed` was entered there: a line end or a brace.
void indentAfter(CodeView& view, char typed);

/// Indents a new line of Python: deeper after a colon or an open bracket, less after a return.
void indentPythonAfter(CodeView& view, char typed);

/// Comments the selected lines out with `mark`, or back in if they all are comments.
void toggleLineComments(CodeView& view, const std::string& mark);

/// Makes new lines end and indent as the text's own do.
void adoptConventions(CodeView& view);

} // namespace kernelpad::ui
