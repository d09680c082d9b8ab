#include <kernelpad/model/source/build_log.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/ui/editor/diagnostic_marks.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QRegularExpression>

#include <algorithm>

namespace kernelpad::ui {
namespace {

/// Later ones are drawn over earlier ones.
constexpr std::array severities{Severity::Note, Severity::Warning, Severity::Error};

int dimIndicatorOf(DiagnosticMarks::Dimming why)
{
    return CodeView::INDIC_CONTAINER + 8 + static_cast<int>(why);
}

/// Breaks a message into lines that fit the view, as Scintilla doesn't wrap annotations.
QString wrappedFor(const CodeView& view, const QString& message)
{
    const long columns =
        view.viewport()->width() /
            std::max(view.SendScintilla(CodeView::SCI_TEXTWIDTH, CodeView::STYLE_DEFAULT, "0"),
                     1L) -
        10;
    const QRegularExpression line(QString(R"((\S.{0,%1})(?:\s+|$))").arg(std::max(columns, 20L)));
    return message.left(1000).replace(line, "\\1\n").trimmed();
}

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
    for (const Dimming why : {Dimming::Unreached, Dimming::Skipped})
        view.indicatorDefine(CodeView::TextColorIndicator, dimIndicatorOf(why));
    view.setAnnotationDisplay(CodeView::AnnotationBoxed);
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
    if (spellsOut_)
        view_.clearAnnotations();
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
            if (spellsOut_ && severity != Severity::Note)
                view_.annotate(line, wrappedFor(view_, qt(diagnostic.message)),
                               marginStyleOf(severity));
            marks_.push_back(
                {view_.markerAdd(line, markerOf(severity)),
                 qt(formatDiagnostic({.severity = severity, .message = diagnostic.message}))});
        }
    }
}

void DiagnosticMarks::dim(const std::vector<int>& lines, Dimming why)
{
    view_.send(CodeView::SCI_SETINDICATORCURRENT, dimIndicatorOf(why));
    view_.send(CodeView::SCI_INDICATORCLEARRANGE, 0, view_.length());
    for (const int line : lines) {
        const ByteRange range = rangeOf(view_, {.line = line});
        view_.send(CodeView::SCI_INDICATORFILLRANGE, range.begin, range.end - range.begin);
    }
}

bool DiagnosticMarks::isDimmed(int line, Dimming why) const
{
    return view_.send(CodeView::SCI_INDICATORVALUEAT, dimIndicatorOf(why),
                      positionOf(view_, line, 0)) != 0;
}

void DiagnosticMarks::applyColors()
{
    for (const Dimming why : {Dimming::Unreached, Dimming::Skipped})
        view_.setIndicatorForegroundColor(view_.palette().color(QPalette::Disabled, QPalette::Text),
                                          dimIndicatorOf(why));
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
    const auto isGrey = [&](Dimming why) {
        return position >= 0 &&
               view_.send(CodeView::SCI_INDICATORVALUEAT, dimIndicatorOf(why), position) != 0;
    };
    if (!inMargin && !onSquiggle)
        return isGrey(Dimming::Skipped)
                   ? QObject::tr("An #if keeps this line from the device's compiler.")
               : isGrey(Dimming::Unreached) ? QObject::tr("No checked work-item ran this line.")
                                            : QString();

    QStringList messages;
    for (const Mark& mark : marks_)
        if (view_.markerLine(mark.handle) == view_.send(CodeView::SCI_LINEFROMPOSITION, position))
            messages << mark.message;
    return messages.join('\n');
}

} // namespace kernelpad::ui
