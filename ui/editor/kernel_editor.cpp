#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/ui/editor/code_assist.h>
#include <kernelpad/ui/editor/highlighting.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/editor/line_editing.h>
#include <kernelpad/ui/editor/vocabulary.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QInputDialog>
#include <QKeyEvent>
#include <QMenu>
#include <QToolTip>

#include <algorithm>
#include <utility>

namespace kernelpad::ui {
namespace {

constexpr int numberMargin = LineNotes::numberMargin;
constexpr int matchIndicator = CodeView::INDIC_CONTAINER + 4;
constexpr int braceIndicator = matchIndicator + 1;

} // namespace

KernelEditor::KernelEditor(QWidget* parent, bool isPython)
    : CodeView(parent), isPython_(isPython), marks_(*this), notes_(*this),
      assist_(new CodeAssist(*this))
{
    setAccessibleName(isPython ? tr("Python source") : tr("Kernel source"));
    setReadOnly(false);
    isPython ? installPythonLexer(*this) : installLexer(*this);
    if (isPython)
        disconnect(this, nullptr, assist_, nullptr); // it knows only OpenCL C
    setEolMode(EolUnix);
    setIndentationsUseTabs(false);
    setBackspaceUnindents(true);
    setTabIndents(true);
    setMarginType(numberMargin, NumberMargin);
    setMarginMarkerMask(numberMargin, 0);
    // Real kernels are wider than a third of a small screen.
    setWrapMode(WrapWord);
    setWrapIndentMode(WrapIndentIndented);
    setCaretWidth(2);
    setCaretLineVisible(true);
    send(SCI_SETCARETLINEVISIBLEALWAYS, true);
    send(SCI_SETYCARETPOLICY, CARET_SLOP | CARET_STRICT | CARET_EVEN, 2);
    indicatorDefine(FullBoxIndicator, matchIndicator);
    indicatorDefine(FullBoxIndicator, braceIndicator);
    setIndicatorDrawUnder(true, matchIndicator);
    setIndicatorDrawUnder(true, braceIndicator);
    setBraceMatching(SloppyBraceMatch);
    setMatchedBraceIndicator(braceIndicator);
    KernelEditor::applyColors();

    connect(this, &CodeView::linesChanged, this, &KernelEditor::fitMargins);
    connect(this, &CodeView::SCN_ZOOM, this, &KernelEditor::fitMargins);
    connect(this, &CodeView::marginClicked, this,
            [this](int, int line) { toggleBreakpointOn(line + 1); });
    connect(this, &CodeView::SCN_CHARADDED, this, [this](int typed) {
        if (typed < 128 && isPython_)
            indentPythonAfter(*this, static_cast<char>(typed));
        else if (typed < 128)
            indentAfter(*this, static_cast<char>(typed));
    });
    // One action may change the text several times, and Scintilla can't be edited meanwhile.
    connect(this, &CodeView::textChanged, this, [this] {
        if (!std::exchange(unreported_, true))
            QMetaObject::invokeMethod(this, &KernelEditor::reportEdits, Qt::QueuedConnection);
    });
}

std::string KernelEditor::bytes() const
{
    return std::string(hasByteOrderMark_ ? byteOrderMark : "").append(contents());
}

void KernelEditor::setBytes(std::string_view bytes)
{
    // Wrapping lays out every line, which for a large generated source holds up the window.
    constexpr std::size_t largestWrapped = 200'000;
    if (bytes.size() > largestWrapped)
        setWrapMode(WrapNone);
    hasByteOrderMark_ = bytes.starts_with(byteOrderMark);
    bytes.remove_prefix(hasByteOrderMark_ ? byteOrderMark.size() : 0);
    const std::string_view old = contents();
    if (old == bytes)
        return;

    const long head = std::ranges::mismatch(old, bytes).in1 - old.begin();
    const long tail =
        std::mismatch(old.rbegin(), old.rend() - head, bytes.rbegin(), bytes.rend() - head).first -
        old.rbegin();
    const long end = std::ssize(bytes) - tail;
    const bool firstText = old.empty();
    const int topLine = firstVisibleLine();
    assist_->dismiss();
    replaceRange({head, std::ssize(old) - tail}, {bytes.begin() + head, bytes.begin() + end});
    unreported_ = false;
    adoptConventions(*this);

    // The span may end inside a character or a CRLF.
    send(SCI_SETEMPTYSELECTION,
         firstText || end == 0 ? 0 : send(SCI_POSITIONAFTER, send(SCI_POSITIONBEFORE, end)));
    setFirstVisibleLine(topLine);
}

void KernelEditor::goTo(int line, int column)
{
    assist_->dismiss();
    const long position = positionOf(*this, line, column);
    const auto rows = static_cast<int>(send(SCI_LINESONSCREEN));
    if (line <= firstVisibleLine() || line > firstVisibleLine() + rows)
        setFirstVisibleLine(std::max(0, line - 1 - rows / 2));
    selectRange({position, position});
}

std::vector<ByteRange> KernelEditor::findAll(std::string_view text, bool matchCase,
                                             bool wholeWords) const
{
    std::vector<ByteRange> matches;
    send(SCI_SETSEARCHFLAGS,
         (matchCase ? SCFIND_MATCHCASE : 0) | (wholeWords ? SCFIND_WHOLEWORD : 0));
    for (long from = 0; !text.empty(); from = matches.back().end) {
        send(SCI_SETTARGETRANGE, from, length());
        const long begin = SendScintilla(SCI_SEARCHINTARGET, text.size(), text.data());
        if (begin < 0)
            break;
        matches.push_back({begin, send(SCI_GETTARGETEND)});
    }
    return matches;
}

void KernelEditor::highlight(const std::vector<ByteRange>& matches)
{
    send(SCI_SETINDICATORCURRENT, matchIndicator);
    send(SCI_INDICATORCLEARRANGE, 0, length());
    for (const ByteRange& match : matches)
        send(SCI_INDICATORFILLRANGE, match.begin, match.end - match.begin);
}

void KernelEditor::replaceMatches(const std::vector<ByteRange>& matches, std::string_view text)
{
    if (matches.empty())
        return;
    const std::string_view old = contents();
    const long begin = matches.front().begin;
    std::string replaced;
    long copied = begin;
    for (const ByteRange& match : matches) {
        replaced.append(old.begin() + copied, old.begin() + match.begin).append(text);
        copied = match.end;
    }
    replaceRange({begin, copied}, replaced);
    send(SCI_SETEMPTYSELECTION, begin + std::ssize(text));
    reportEdits();
}

void KernelEditor::toggleComment()
{
    toggleLineComments(*this, isPython_ ? "#" : "//");
    reportEdits();
}

void KernelEditor::toggleBreakpointOn(int line)
{
    if (!isPython_)
        notes_.setBreakpoint(line, notes_.breakpoints().contains(line) ? std::nullopt
                                                                       : std::optional(QString()));
}

void KernelEditor::askForCondition()
{
    const int line = caretLine();
    bool isGiven = false;
    const QString condition =
        QInputDialog::getText(this, tr("Breakpoint on Line %1").arg(line),
                              tr("Stop if this holds after the line, such as k == 3 &&&& sum > 1:"),
                              QLineEdit::Normal, notes_.breakpoints()[line], &isGiven);
    if (isGiven)
        notes_.setBreakpoint(line, condition.trimmed());
}

void KernelEditor::paintEvent(QPaintEvent* event)
{
    CodeView::paintEvent(event);
    notes_.paint();
}

void KernelEditor::applyColors()
{
    CodeView::applyColors();
    isPython_ ? applyPythonColors(*this) : applySyntaxColors(*this);
    marks_.applyColors();
    const Colors colors = colorsOf(palette());
    setMarginsBackgroundColor(palette().base().color());
    setMarginsForegroundColor(palette().placeholderText().color());
    setCaretLineBackgroundColor(tint(colors.muted, 0.08));
    const QColor highlighter = 0xf0b429;
    setIndicatorForegroundColor(tint(highlighter, 0.15), matchIndicator);
    setIndicatorOutlineColor(tint(highlighter, 0.8), matchIndicator);
    setIndicatorForegroundColor(tint(colors.accent, 0.2), braceIndicator);
    setIndicatorOutlineColor(tint(colors.accent, 0.5), braceIndicator);
    setUnmatchedBraceForegroundColor(colors.error);
    fitMargins();
}

void KernelEditor::extendMenu(QMenu& menu)
{
    menu.addSeparator();
    menu.addAction(tr("Toggle Co&mment"), Qt::CTRL | Qt::Key_Slash, this,
                   &KernelEditor::toggleComment);
    if (!isPython_) {
        menu.addAction(tr("Complete &Word"), Qt::CTRL | Qt::Key_Space, assist_,
                       &CodeAssist::complete);
        menu.addAction(tr("Toggle &Breakpoint"), this, &KernelEditor::toggleBreakpoint);
        menu.addAction(tr("Breakpoint Con&dition…"), this, &KernelEditor::askForCondition);
    }
    QAction* wrap = menu.addAction(tr("Wrap Long &Lines"), this,
                                   [this](bool on) { setWrapMode(on ? WrapWord : WrapNone); });
    wrap->setCheckable(true);
    wrap->setChecked(wrapMode() != WrapNone);
}

bool KernelEditor::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride &&
        static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape && assist_->isShowing()) {
        event->accept();
        return true;
    }
    return CodeView::event(event);
}

bool KernelEditor::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return CodeView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), toolTipAt(help->pos()), viewport());
    return true;
}

void KernelEditor::keyPressEvent(QKeyEvent* event)
{
    const bool control = event->modifiers().testFlag(Qt::ControlModifier) &&
                         !event->modifiers().testFlag(Qt::AltModifier);
    if (event->key() == Qt::Key_Escape && assist_->isShowing())
        assist_->dismiss();
    else if (control && event->key() == Qt::Key_Space && !isPython_)
        assist_->complete();
    else if (control && event->key() == Qt::Key_Slash)
        toggleComment();
    else
        CodeView::keyPressEvent(event);
    reportEdits();
}

void KernelEditor::reportEdits()
{
    if (std::exchange(unreported_, false))
        emit edited();
}

void KernelEditor::fitMargins()
{
    setMarginWidth(DiagnosticMarks::margin, "00");
    setMarginWidth(numberMargin, QString::number(std::max(lines(), 10)) + "0");
    notes_.fitMargin();
}

QString KernelEditor::toolTipAt(QPoint point) const
{
    if (const QString messages = marks_.messagesAt(point); !messages.isEmpty())
        return plainToolTip(messages);
    if (const QString note = notes_.toolTipAt(point); !note.isEmpty())
        return plainToolTip(note);
    const long position = send(SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y());
    if (position < 0 || isPython_)
        return {};
    const Word* word = findFunction(codeIn(*this, {send(SCI_WORDSTARTPOSITION, position, true),
                                                   send(SCI_WORDENDPOSITION, position, true)}));
    if (!word)
        return {};
    return "<p style='white-space:pre'>" + CodeAssist::describe(*word, -1, palette()) + "</p>";
}

} // namespace kernelpad::ui
