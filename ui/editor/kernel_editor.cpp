#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/ui/editor/code_assist.h>
#include <kernelpad/ui/editor/highlighting.h>
#include <kernelpad/ui/editor/hover_help.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/editor/line_editing.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QInputDialog>
#include <QKeyEvent>
#include <QMenu>
#include <QRegularExpression>
#include <QToolTip>

#include <algorithm>
#include <utility>

namespace kernelpad::ui {
namespace {

constexpr int numberMargin = LineNotes::numberMargin;
constexpr int foldMargin = LineNotes::figureMargin + 1;
constexpr int matchIndicator = CodeView::INDIC_CONTAINER + 4;
constexpr int braceIndicator = matchIndicator + 1;

} // namespace

KernelEditor::KernelEditor(QWidget* parent, Language language)
    : CodeView(parent), language_(language), marks_(*this), notes_(*this),
      assist_(new CodeAssist(*this))
{
    setReadOnly(false);
    if (language == Language::Notebook) {
        setAccessibleName(tr("The notebook as text"));
        installNotebookLexer(*this);
        marks_.spellOut();
    } else {
        setAccessibleName(isOpenCl() ? tr("Kernel source") : tr("Python source"));
        isOpenCl() ? installLexer(*this) : installPythonLexer(*this);
        setFolding(PlainFoldStyle, foldMargin);
        send(SCI_MARKERDEFINE, SC_MARKNUM_FOLDER, SC_MARK_ARROW);
        send(SCI_MARKERDEFINE, SC_MARKNUM_FOLDEROPEN, SC_MARK_ARROWDOWN);
    }
    if (!isOpenCl())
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
        if (typed < 128 && language_ == Language::Python)
            indentPythonAfter(*this, static_cast<char>(typed));
        else if (typed < 128 && isOpenCl())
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
    const long index = send(SCI_LINEFROMPOSITION, position);
    send(SCI_ENSUREVISIBLE, index);
    // Folded and wrapped lines make the rows on the screen differ from the lines.
    const auto row = static_cast<int>(send(SCI_VISIBLEFROMDOCLINE, index));
    const auto rows = static_cast<int>(send(SCI_LINESONSCREEN));
    if (row < firstVisibleLine() || row >= firstVisibleLine() + rows)
        setFirstVisibleLine(std::max(0, row - rows / 3));
    selectRange({position, position});
}

void KernelEditor::setIndex(std::shared_ptr<const SourceIndex> index, const std::string& name)
{
    index_ = isOpenCl() ? std::move(index) : nullptr;
    name_ = name;
    assist_->setNames(index_ ? listOf(index_->symbols, &SourceSymbol::name)
                             : std::vector<std::string>());
}

ByteRange KernelEditor::wordAt(long position) const
{
    return {send(SCI_WORDSTARTPOSITION, position, true), send(SCI_WORDENDPOSITION, position, true)};
}

SourcePlace KernelEditor::placeAt(long position) const
{
    const long line = send(SCI_LINEFROMPOSITION, position);
    return {
        name_, static_cast<int>(line) + 1,
        static_cast<int>(send(SCI_COUNTCHARACTERS, send(SCI_POSITIONFROMLINE, line), position)) +
            1};
}

const SourceSymbol* KernelEditor::symbolAt(long position) const
{
    const ByteRange word = wordAt(position);
    return index_ ? index_->symbolAt(placeAt(word.begin), codeIn(*this, word)) : nullptr;
}

void KernelEditor::goToDefinition()
{
    static const QRegularExpression include(R"(^\s*#\s*include\s*["<]([^">]+))");
    const long caret = send(SCI_GETCURRENTPOS);
    const SourceSymbol* symbol = symbolAt(caret);
    if (const QString header = include.match(text(caretLine() - 1)).captured(1); !header.isEmpty())
        emit definitionRequested({header.toStdString()});
    else if (symbol && !symbol->place.file.empty())
        emit definitionRequested(symbol->place);
    else
        QToolTip::showText(viewport()->mapToGlobal(
                               QPoint(static_cast<int>(send(SCI_POINTXFROMPOSITION, 0, caret)),
                                      static_cast<int>(send(SCI_POINTYFROMPOSITION, 0, caret)))),
                           symbol ? tr("It is built in, or defined by the notebook.")
                                  : tr("No definition is known here."),
                           viewport());
}

void KernelEditor::toggleFold()
{
    send(SCI_COLOURISE, 0, -1);
    const auto isHeader = [this](long line) {
        return (send(SCI_GETFOLDLEVEL, line) & SC_FOLDLEVELHEADERFLAG) != 0;
    };
    // A function's name stands on the line before its brace.
    const long here = caretLine() - 1;
    const long parent = send(SCI_GETFOLDPARENT, here);
    const long header = isHeader(here) ? here : parent >= 0 ? parent : here + 1;
    if (!isHeader(header))
        return;
    if (header < here)
        goTo(static_cast<int>(header) + 1, 0);
    send(SCI_TOGGLEFOLD, header);
}

void KernelEditor::toggleAllFolds()
{
    const bool folds = send(SCI_GETALLLINESVISIBLE) != 0;
    send(SCI_COLOURISE, 0, -1);
    for (long parent = 0; folds && (parent = send(SCI_GETFOLDPARENT, caretLine() - 1)) >= 0;)
        goTo(static_cast<int>(parent) + 1, 0);
    send(SCI_FOLDALL, folds ? SC_FOLDACTION_CONTRACT : SC_FOLDACTION_EXPAND);
    send(SCI_SCROLLCARET);
}

void KernelEditor::mousePressEvent(QMouseEvent* event)
{
    const long position = send(SCI_POSITIONFROMPOINTCLOSE, event->pos().x(), event->pos().y());
    if (event->button() != Qt::LeftButton || event->modifiers() != Qt::ControlModifier ||
        position < 0 || !isOpenCl())
        return CodeView::mousePressEvent(event);
    selectRange({position, position});
    goToDefinition();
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
    toggleLineComments(*this, isOpenCl() ? "//" : "#");
    reportEdits();
}

void KernelEditor::toggleBreakpointOn(int line)
{
    if (isOpenCl())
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
    isOpenCl() ? applySyntaxColors(*this) : applyPythonColors(*this);
    marks_.applyColors();
    const Colors colors = colorsOf(palette());
    setMarginsBackgroundColor(palette().base().color());
    setMarginsForegroundColor(palette().placeholderText().color());
    setFoldMarginColors(palette().base().color(), palette().base().color());
    for (const int marker : {SC_MARKNUM_FOLDER, SC_MARKNUM_FOLDEROPEN}) {
        const QColor color =
            marker == SC_MARKNUM_FOLDER ? colors.accent : paled(colors.muted, 0.5F, palette());
        SendScintilla(SCI_MARKERSETFORE, static_cast<unsigned long>(marker), color);
        SendScintilla(SCI_MARKERSETBACK, static_cast<unsigned long>(marker), color);
    }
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
    if (language_ != Language::Notebook)
        menu.addAction(tr("&Fold or Unfold All"), this, &KernelEditor::toggleAllFolds);
    if (isOpenCl()) {
        menu.addAction(tr("&Go to Definition"), this, &KernelEditor::goToDefinition);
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
    else if (control && event->key() == Qt::Key_Space && isOpenCl())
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
    if (language_ != Language::Notebook) {
        setMarginWidth(DiagnosticMarks::margin, marginWidth(DiagnosticMarks::margin) - 4);
        setMarginWidth(foldMargin, textHeight(0) * 2 / 3);
        send(SCI_SETMARGINLEFT, 0, 0);
    }
}

QString KernelEditor::toolTipAt(QPoint point) const
{
    if (const QString messages = marks_.messagesAt(point); !messages.isEmpty())
        return plainToolTip(messages);
    if (const QString note = notes_.toolTipAt(point); !note.isEmpty())
        return plainToolTip(note);
    const long position = send(SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y());
    if (position < 0 || !isOpenCl())
        return {};
    return hoverHelp(codeIn(*this, wordAt(position)), symbolAt(position), palette());
}

} // namespace kernelpad::ui
