#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/ui/editor/highlighting.h>
#include <kernelpad/ui/editor/line_editing.h>

#include <algorithm>

namespace kernelpad::ui {
namespace {

int lineOf(const CodeView& view, long position)
{
    return static_cast<int>(view.send(CodeView::SCI_LINEFROMPOSITION, position));
}

/// From the first character after the indentation to the line's end.
ByteRange textOf(const CodeView& view, int line)
{
    return {view.send(CodeView::SCI_GETLINEINDENTPOSITION, line),
            view.send(CodeView::SCI_GETLINEENDPOSITION, line)};
}

std::string codeOf(const CodeView& view, int line)
{
    return line < 0 ? std::string() : std::string(trim(codeIn(view, textOf(view, line))));
}

/// True for `if (…)`, `for (…)`, `while (…)`, `else` and `do` with nothing after them.
bool awaitsStatement(const std::string& code)
{
    SourceScanner line(code);
    line.next();
    const std::string_view first = line.token(line.token(0) == "}" ? 1 : 0);
    const bool controls =
        first == "if" || first == "for" || first == "while" || first == "else" || first == "do";
    return controls && (code.ends_with(')') || code.ends_with(first));
}

/// The line on which the statement starts that `line` belongs to, if brackets join the two.
int statementStart(const CodeView& view, int line)
{
    const ByteRange range = textOf(view, line);
    const std::size_t last = codeIn(view, range).rfind(')');
    const long partner =
        last == std::string::npos
            ? -1
            : view.send(CodeView::SCI_BRACEMATCH, range.begin + static_cast<long>(last));
    return partner < 0 ? line : lineOf(view, partner);
}

void indentNewLine(CodeView& view, int line)
{
    const int step = view.tabWidth();
    const std::string above = codeOf(view, line - 1);
    int start = statementStart(view, line - 1);
    while (above.ends_with(';') && awaitsStatement(codeOf(view, start - 1)))
        --start;
    const int outer = view.indentation(start);
    const bool opens = above.ends_with('{') || above.ends_with('(') || awaitsStatement(above);

    if (above.ends_with('{') && codeOf(view, line).starts_with('}')) {
        const long lineStart = view.send(CodeView::SCI_POSITIONFROMLINE, line);
        const std::array<std::string_view, 3> lineEnds{"\r\n", "\r", "\n"};
        view.replaceRange({lineStart, lineStart}, lineEnds.at(view.eolMode()));
        view.setIndentation(line + 1, outer);
    }
    view.setIndentation(line, outer + (opens ? step : 0));
    const long caret = textOf(view, line).begin;
    view.selectRange({caret, caret});
}

} // namespace

void indentAfter(CodeView& view, char typed)
{
    const long caret = view.selectedRange().end;
    const int line = lineOf(view, caret);
    if (typed == (view.eolMode() == CodeView::EolMac ? '\r' : '\n'))
        return indentNewLine(view, line);
    if ((typed != '{' && typed != '}') || textOf(view, line).begin != caret - 1 ||
        isInProse(view, caret))
        return;

    if (typed == '{' && awaitsStatement(codeOf(view, line - 1)))
        view.setIndentation(line, view.indentation(line - 1));
    if (const long partner = view.send(CodeView::SCI_BRACEMATCH, caret - 1);
        typed == '}' && partner >= 0)
        view.setIndentation(line, view.indentation(statementStart(view, lineOf(view, partner))));
}

void indentPythonAfter(CodeView& view, char typed)
{
    if (typed != (view.eolMode() == CodeView::EolMac ? '\r' : '\n'))
        return;
    const int line = lineOf(view, view.selectedRange().end);
    const QString above = view.text(line - 1).section('#', 0, 0).trimmed();
    const bool opens = above.endsWith(':') || above.endsWith('(') || above.endsWith('[');
    const bool closes =
        above.startsWith("return ") || above.startsWith("raise ") || above == "pass";
    view.setIndentation(line, view.indentation(line - 1) + view.tabWidth() * (opens    ? 1
                                                                              : closes ? -1
                                                                                       : 0));
    const long caret = textOf(view, line).begin;
    view.selectRange({caret, caret});
}

void toggleLineComments(CodeView& view, const std::string& mark)
{
    const ByteRange selection = view.selectedRange();
    const int first = lineOf(view, selection.begin);
    const int last = lineOf(view, std::max(selection.begin, selection.end - 1));
    const auto startsWith = [&](long position, std::string_view prefix) {
        return std::ranges::all_of(
            prefix, [&](char c) { return view.send(CodeView::SCI_GETCHARAT, position++) == c; });
    };

    std::vector<int> lines;
    bool commented = true;
    int column = std::numeric_limits<int>::max();
    for (int line = last; line >= first; --line) {
        const ByteRange text = textOf(view, line);
        if (text.begin == text.end && first != last)
            continue;
        lines.push_back(line);
        commented = commented && startsWith(text.begin, mark);
        column = std::min(column, view.indentation(line));
    }
    for (const int line : lines) {
        const long at = commented ? textOf(view, line).begin
                                  : view.send(CodeView::SCI_FINDCOLUMN, line, column);
        if (commented)
            view.replaceRange({at, at + std::ssize(mark) + (startsWith(at, mark + ' ') ? 1 : 0)},
                              "");
        else
            view.replaceRange({at, at}, mark + ' ');
    }
}

void adoptConventions(CodeView& view)
{
    const std::string_view text = view.contents();
    if (const std::size_t end = text.find_first_of("\r\n"); end != std::string_view::npos)
        view.setEolMode(text[end] == '\n'                      ? CodeView::EolUnix
                        : text.substr(end).starts_with("\r\n") ? CodeView::EolWindows
                                                               : CodeView::EolMac);
    view.setIndentationsUseTabs(text.find("\n\t") < text.find("\n  "));
}

} // namespace kernelpad::ui
