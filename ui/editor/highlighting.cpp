#include <kernelpad/ui/editor/highlighting.h>
#include <kernelpad/ui/editor/vocabulary.h>
#include <kernelpad/ui/theme/colors.h>

#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerpython.h>

namespace kernelpad::ui {
namespace {

using Style = QsciLexerCPP;

// The C lexer has three keyword lists. Further kinds of word are sub-styles of its identifiers.
constexpr int firstSubStyle = 128;
constexpr int qualifierStyle = firstSubStyle;
constexpr int constantStyle = firstSubStyle + 1;

constexpr std::array commentStyles{Style::Comment,
                                   Style::CommentLine,
                                   Style::CommentDoc,
                                   Style::CommentLineDoc,
                                   Style::CommentDocKeyword,
                                   Style::CommentDocKeywordError,
                                   Style::PreProcessorComment,
                                   Style::PreProcessorCommentLineDoc};
constexpr std::array literalStyles{Style::DoubleQuotedString, Style::SingleQuotedString,
                                   Style::UnclosedString};

std::string wordsOf(WordKind kind)
{
    std::string words;
    for (const Word& word : vocabulary())
        if (word.kind == kind)
            words += word.name + ' ';
    return words;
}

/// Scintilla styles only what it has painted.
void styleUpTo(const CodeView& view, long position)
{
    const long styled = view.send(CodeView::SCI_GETENDSTYLED);
    if (styled < position)
        view.send(CodeView::SCI_COLOURISE,
                  view.send(CodeView::SCI_POSITIONFROMLINE,
                            view.send(CodeView::SCI_LINEFROMPOSITION, styled)),
                  position);
}

bool hasProseStyle(const CodeView& view, long position)
{
    const long style = view.send(CodeView::SCI_GETSTYLEAT, position);
    return std::ranges::count(commentStyles, style) + std::ranges::count(literalStyles, style) > 0;
}

} // namespace

void installLexer(CodeView& view)
{
    view.send(CodeView::SCI_SETLEXER, CodeView::SCLEX_CPP);
    // The lexer knows neither the defines nor the device, so it would dim live branches.
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "styling.within.preprocessor", "1");
    for (const char* property :
         {"fold", "fold.comment", "fold.preprocessor", "fold.cpp.preprocessor.at.else"})
        view.SendScintilla(CodeView::SCI_SETPROPERTY, property, "1");
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "fold.cpp.comment.explicit", "0");
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "fold.compact", "0");
    view.send(CodeView::SCI_ALLOCATESUBSTYLES, Style::Identifier, 2);

    const auto teach = [&](unsigned message, std::uintptr_t list, WordKind kind) {
        view.SendScintilla(message, list, wordsOf(kind).c_str());
    };
    teach(CodeView::SCI_SETKEYWORDS, 0, WordKind::Keyword);
    teach(CodeView::SCI_SETKEYWORDS, 1, WordKind::Type);
    teach(CodeView::SCI_SETKEYWORDS, 3, WordKind::Function);
    teach(CodeView::SCI_SETIDENTIFIERS, qualifierStyle, WordKind::Qualifier);
    teach(CodeView::SCI_SETIDENTIFIERS, constantStyle, WordKind::Constant);
}

void installPythonLexer(CodeView& view)
{
    view.send(CodeView::SCI_SETLEXER, CodeView::SCLEX_PYTHON);
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "fold", "1");
    view.SendScintilla(CodeView::SCI_SETKEYWORDS, std::uintptr_t{0},
                       "and as assert break class continue def del elif else except finally for "
                       "from global if import in is lambda nonlocal not or pass raise return try "
                       "while with yield False None True");
}

void installNotebookLexer(CodeView& view)
{
    view.send(CodeView::SCI_SETLEXER, CodeView::SCLEX_PYTHON);
    view.SendScintilla(CodeView::SCI_SETKEYWORDS, std::uintptr_t{0},
                       "params controls arrays program steps checks variants sweep true false");
}

void applyPythonColors(CodeView& view)
{
    using Python = QsciLexerPython;
    setSyntaxColor(view, Python::Keyword, Syntax::Keyword);
    setSyntaxColor(view, Python::Number, Syntax::Number);
    for (const int style :
         {Python::HighlightedIdentifier, Python::FunctionMethodName, Python::ClassName})
        setSyntaxColor(view, style, Syntax::Function);
    for (const int style : {Python::DoubleQuotedString, Python::SingleQuotedString,
                            Python::DoubleQuotedFString, Python::SingleQuotedFString})
        setSyntaxColor(view, style, Syntax::Literal);
    for (const int style :
         {Python::TripleDoubleQuotedString, Python::TripleSingleQuotedString, Python::Decorator})
        setSyntaxColor(view, style, Syntax::Directive);
    for (const int style : {Python::Comment, Python::CommentBlock})
        setSyntaxColor(view, style, Syntax::Comment);
}

void setSyntaxColor(CodeView& view, int style, Syntax kind)
{
    constexpr std::array<QRgb, 8> light{0x8a35b5, 0xb52a6b, 0x0a7566, 0x1f5fc8,
                                        0xa85400, 0x7d6200, 0x2f7a1f, 0x68717e};
    constexpr std::array<QRgb, 8> dark{0xd699e8, 0xf58fb9, 0x4cc9b0, 0x79b0ff,
                                       0xf0ad66, 0xd6c16b, 0x9bd07c, 0x8b94a3};
    const QColor color =
        (colorsOf(view.palette()).dark ? dark : light).at(static_cast<std::size_t>(kind));
    view.SendScintilla(CodeView::SCI_STYLESETFORE, static_cast<unsigned long>(style), color);
}

void applySyntaxColors(CodeView& view)
{
    setSyntaxColor(view, Style::Keyword, Syntax::Keyword);
    setSyntaxColor(view, qualifierStyle, Syntax::Qualifier);
    setSyntaxColor(view, Style::KeywordSet2, Syntax::Type);
    setSyntaxColor(view, Style::GlobalClass, Syntax::Function);
    setSyntaxColor(view, Style::Number, Syntax::Number);
    setSyntaxColor(view, constantStyle, Syntax::Number);
    setSyntaxColor(view, Style::PreProcessor, Syntax::Directive);
    for (const int style : literalStyles)
        setSyntaxColor(view, style, Syntax::Literal);
    for (const int style : commentStyles) {
        setSyntaxColor(view, style, Syntax::Comment);
        view.send(CodeView::SCI_STYLESETITALIC, style, true);
    }
}

std::string codeIn(const CodeView& view, ByteRange range)
{
    styleUpTo(view, range.end);
    std::string code;
    for (long at = range.begin; at < range.end; ++at)
        code += hasProseStyle(view, at) ? ' '
                                        : static_cast<char>(view.send(CodeView::SCI_GETCHARAT, at));
    return code;
}

bool isInProse(const CodeView& view, long position)
{
    styleUpTo(view, position);
    return position > 0 && hasProseStyle(view, position - 1);
}

} // namespace kernelpad::ui
