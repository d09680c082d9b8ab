#include <kernelpad/model/source/build_log.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/ui/editor/diagnostic_marks.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/theme/widgets.h>

#include <algorithm>

namespace kernelpad::ui {
namespace {

/// Later ones are drawn over earlier ones.
constexpr std::array severities{Severity::Note, Severity::Warning, Severity::Error};

constexpr int dimIndicator = CodeView::INDIC_CONTAINER + 8;

int markerOf(Severity severity)
{
    return static_cast<int>(severity);
}

int indicatorOf(Severity severity)
{
    return CodeView::INDIC_CONTAINER + markerOf(severity);
}

int marginStyleOf(Severity severity)
{
    return CodeView::STYLE_LASTPREDEFINED + 1 + markerOf(severity);
}

/// The token that the diagnostic points at; the last character if it points past the line's end.
ByteRange rangeOf(const CodeView& view, const Diagnostic& diagnostic)
{
    const long begin = positionOf(view, diagnostic.line, diagnostic.column);
    const long line = view.send(CodeView::SCI_LINEFROMPOSITION, begin);
    const long lineEnd = view.send(CodeView::SCI_GETLINEENDPOSITION, line);
    if (diagnostic.column == 0 || !missingInclude(diagnostic).empty())
        return {begin, lineEnd};
    if (begin == lineEnd)
        return {std::max(view.send(CodeView::SCI_POSITIONBEFORE, begin),
                         view.send(CodeView::SCI_POSITIONFROMLINE, line)),
                begin};

    constexpr long longestToken = 200;
    const std::string_view rest =
        view.contents().substr(static_cast<std::size_t>(begin),
                               static_cast<std::size_t>(std::min(lineEnd - begin, longestToken)));
    SourceScanner scanner(rest);
    scanner.next();
    const long size = scanner.token(0).data() == rest.data() ? std::ssize(scanner.token(0)) : 0;
    return {begin, std::max(begin + size, view.send(CodeView::SCI_POSITIONAFTER, begin))};
}

} // namespace

long positionOf(const CodeView& view, int line, int column)
{
    const int index = std::clamp(line, 1, view.lines()) - 1;
    if (column < 1)
        return view.send(CodeView::SCI_GETLINEINDENTPOSITION, index);
    const long start = view.send(CodeView::SCI_POSITIONFROMLINE, index);
    const long end = view.send(CodeView::SCI_GETLINEENDPOSITION, index);
    if (column > view.send(CodeView::SCI_COUNTCHARACTERS, start, end))
        return end;
    return view.send(CodeView::SCI_POSITIONRELATIVE, start, column - 1);
}

DiagnosticMarks::DiagnosticMarks(CodeView& view) : view_(view)
{
    // Glyphs, unlike Scintilla's own symbols, are smooth at any scale.
    view.setMarginType(margin, CodeView::TextMarginRightJustified);
    view.indicatorDefine(CodeView::TextColorIndicator, dimIndicator);
    for (const Severity severity : severities) {
        view.indicatorDefine(severity == Severity::Note ? CodeView::DotsIndicator
                                                        : CodeView::SquigglePixmapIndicator,
                             indicatorOf(severity));
        view.markerDefine(CodeView::Invisible, markerOf(severity));
    }
}

void DiagnosticMarks::set(const std::vector<Diagnostic>& diagnostics)
{
    marks_.clear();
    view_.clearMarginText();
    for (const Severity severity : severities) {
        view_.markerDeleteAll(markerOf(severity));
        view_.send(CodeView::SCI_SETINDICATORCURRENT, indicatorOf(severity));
        view_.send(CodeView::SCI_INDICATORCLEARRANGE, 0, view_.length());
        for (const Diagnostic& diagnostic : diagnostics) {
            if (diagnostic.severity != severity || diagnostic.line < 1)
                continue;
            const ByteRange range = rangeOf(view_, diagnostic);
            view_.send(CodeView::SCI_INDICATORFILLRANGE, range.begin, range.end - range.begin);
            const int line = std::min(diagnostic.line, view_.lines()) - 1;
            constexpr std::array glyphs{"○", "▲", "●"};
            view_.setMarginText(line,
                                QString::fromUtf8(glyphs.at(static_cast<std::size_t>(severity))),
                                marginStyleOf(severity));
            marks_.push_back(
                {view_.markerAdd(line, markerOf(severity)),
                 qt(formatDiagnostic({.severity = severity, .message = diagnostic.message}))});
        }
    }
}

void DiagnosticMarks::dim(const std::vector<int>& lines)
{
    view_.send(CodeView::SCI_SETINDICATORCURRENT, dimIndicator);
    view_.send(CodeView::SCI_INDICATORCLEARRANGE, 0, view_.length());
    for (const int line : lines) {
        const ByteRange range = rangeOf(view_, {.line = line});
        view_.send(CodeView::SCI_INDICATORFILLRANGE, range.begin, range.end - range.begin);
    }
}

bool DiagnosticMarks::isDimmed(int line) const
{
    return view_.send(CodeView::SCI_INDICATORVALUEAT, dimIndicator, positionOf(view_, line, 0)) !=
           0;
}

void DiagnosticMarks::applyColors()
{
    view_.setIndicatorForegroundColor(view_.palette().color(QPalette::Disabled, QPalette::Text),
                                      dimIndicator);
    for (const Severity severity : severities) {
        const QColor color = severityColor(severity, view_.palette());
        view_.setIndicatorForegroundColor(color, indicatorOf(severity));
        view_.SendScintilla(CodeView::SCI_STYLESETFORE,
                            static_cast<unsigned long>(marginStyleOf(severity)), color);
    }
}

std::vector<ByteRange> DiagnosticMarks::underlined(Severity severity) const
{
    std::vector<ByteRange> ranges;
    for (long at = 0, end = 0;
         (end = view_.send(CodeView::SCI_INDICATOREND, indicatorOf(severity), at)) > at; at = end)
        if (view_.send(CodeView::SCI_INDICATORVALUEAT, indicatorOf(severity), at) != 0)
            ranges.push_back({at, end});
    return ranges;
}

QString DiagnosticMarks::messagesAt(QPoint point) const
{
    const bool inMargin = point.x() < view_.marginWidth(0) + view_.marginWidth(1);
    const long position = view_.send(inMargin ? CodeView::SCI_CHARPOSITIONFROMPOINT
                                              : CodeView::SCI_CHARPOSITIONFROMPOINTCLOSE,
                                     point.x(), point.y());
    const bool onSquiggle =
        position >= 0 && std::ranges::any_of(severities, [&](Severity severity) {
            return view_.send(CodeView::SCI_INDICATORVALUEAT, indicatorOf(severity), position) != 0;
        });
    if (!inMargin && !onSquiggle)
        return position >= 0 &&
                       view_.send(CodeView::SCI_INDICATORVALUEAT, dimIndicator, position) != 0
                   ? QObject::tr("No checked work-item ran this line.")
                   : QString();
    QStringList messages;
    for (const Mark& mark : marks_)
        if (view_.markerLine(mark.handle) == view_.send(CodeView::SCI_LINEFROMPOSITION, position))
            messages << mark.message;
    return messages.join('\n');
}

} // namespace kernelpad::ui
