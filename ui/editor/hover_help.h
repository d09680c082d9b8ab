#pragma once

#include <kernelpad/model/source/source_index.h>

#include <QString>

class QPalette;

namespace kernelpad::ui {

/// Rich text on a word of OpenCL C: its declaration and comment if `symbol` has them, and what it
/// means if it is built in. Empty if nothing is known. `symbol` may be null.
QString hoverHelp(std::string_view word, const SourceSymbol* symbol, const QPalette& palette);

} // namespace kernelpad::ui
