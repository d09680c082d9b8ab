#pragma once

#include <kernelpad/ui/editor/code_view.h>

namespace kernelpad::ui {

/// Teaches the view OpenCL C. Call it once.
void installLexer(CodeView& view);

/// Teaches the view Python. `applyPythonColors` gives it its colours.
void installPythonLexer(CodeView& view);
/// Teaches the view a notebook's TOML. This uses Python's lexer and colours, as the strings,
/// numbers and comments are alike.
void installNotebookLexer(CodeView& view);
void applyPythonColors(CodeView& view);

enum class Syntax { Keyword, Qualifier, Type, Function, Number, Directive, Literal, Comment };

/// Gives one of a lexer's styles the colour that this kind of word has in the view's palette.
void setSyntaxColor(CodeView& view, int style, Syntax kind);

/// Sets the colour of each kind of word for the view's palette.
void applySyntaxColors(CodeView& view);

/// The text in the range, with comments and the insides of literals turned to blanks.
std::string codeIn(const CodeView& view, ByteRange range);

/// True if a character typed here would be part of a comment or a literal.
bool isInProse(const CodeView& view, long position);

} // namespace kernelpad::ui
