#pragma once

#include <kernelpad/ui/session/notebook_state.h>

namespace kernelpad::ui {

class Document;

/// Every error and warning, on its line of the notebook's text. While that text can't be read, the
/// one that says why.
std::vector<Diagnostic> textMarks(const Document& document, const NotebookState& state);

} // namespace kernelpad::ui
