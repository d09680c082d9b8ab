#include <kernelpad/ui/editor/code_view.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QKeyEvent>
#include <QMenu>
#include <QMimeData>
#include <Qsci/qscicommandset.h>

namespace kernelpad::ui {
namespace {

/// Carries copied text that isn't UTF-8 through the clipboard unchanged.
constexpr const char* bytesFormat = "application/x-kernelpad-bytes";

} // namespace

CodeView::CodeView(QWidget* parent) : QsciScintilla(parent)
{
    setFrameShape(NoFrame);
    setUtf8(true);
    setReadOnly(true);
    send(SCI_SETUNDOCOLLECTION, false);
    setMarginWidth(1, 0);
    send(SCI_SETMARGINLEFT, 0, 8);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setTabWidth(4);
    setExtraAscent(1);
    setExtraDescent(1);

    using Command = QsciCommand;
    for (const auto name :
         {Command::Undo, Command::Redo, Command::Cancel, Command::LineCut, Command::LineCopy,
          Command::LineDelete, Command::LineTranspose, Command::SelectionLowerCase,
          Command::SelectionUpperCase, Command::WordPartLeft, Command::WordPartRight,
          Command::WordPartLeftExtend, Command::WordPartRightExtend, Command::ZoomIn,
          Command::ZoomOut, Command::ParaUp, Command::ParaDown}) {
        standardCommands()->find(name)->setKey(0);
        standardCommands()->find(name)->setAlternateKey(0);
    }
    CodeView::applyColors();
}

std::string_view CodeView::contents() const
{
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

void CodeView::replaceRange(ByteRange range, std::string_view bytes)
{
    const bool wasReadOnly = isReadOnly();
    send(SCI_SETREADONLY, false);
    send(SCI_SETTARGETRANGE, range.begin, range.end);
    SendScintilla(SCI_REPLACETARGET, bytes.size(), bytes.empty() ? "" : bytes.data());
    send(SCI_SETREADONLY, wasReadOnly);
}

ByteRange CodeView::selectedRange() const
{
    return {send(SCI_GETSELECTIONSTART), send(SCI_GETSELECTIONEND)};
}

void CodeView::selectRange(ByteRange range)
{
    send(SCI_ENSUREVISIBLE, send(SCI_LINEFROMPOSITION, range.begin)); // it may be folded away
    send(SCI_SETSEL, range.begin, range.end);
    send(SCI_CHOOSECARETX);
}

long CodeView::send(unsigned message, long first, long second) const
{
    return SendScintilla(message, static_cast<unsigned long>(first), second);
}

void CodeView::applyColors()
{
    const QFont font = codeFont();
    SendScintilla(SCI_STYLESETFONT, STYLE_DEFAULT, font.family().toUtf8().constData());
    send(SCI_STYLESETSIZEFRACTIONAL, STYLE_DEFAULT,
         qRound(font.pointSizeF() * int{SC_FONT_SIZE_MULTIPLIER}));
    SendScintilla(SCI_STYLESETFORE, STYLE_DEFAULT, palette().text().color());
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, palette().base().color());
    send(SCI_STYLECLEARALL);
    setCaretForegroundColor(palette().text().color());
    setSelectionBackgroundColor(palette().highlight().color());
    resetSelectionForegroundColor();
}

bool CodeView::belongsToWindow(const QKeyEvent& key) const
{
    // With Alt as well it is AltGr, which types a character.
    const bool control =
        (key.modifiers() & (Qt::ControlModifier | Qt::AltModifier)) == Qt::ControlModifier;
    const int combination = key.key() | static_cast<int>(key.modifiers() & ~Qt::KeypadModifier);
    const bool tabs = key.key() == Qt::Key_Tab || key.key() == Qt::Key_Backtab;
    const bool debugs = key.modifiers().testFlag(Qt::AltModifier) &&
                        (key.key() == Qt::Key_Home || key.key() == Qt::Key_End);
    return key.key() == Qt::Key_Escape || debugs ||
           (control && (tabs || !standardCommands()->boundTo(combination)));
}

bool CodeView::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride &&
        belongsToWindow(*static_cast<QKeyEvent*>(event)))
        return false;
    return QsciScintilla::event(event);
}

void CodeView::changeEvent(QEvent* event)
{
    QsciScintilla::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::EnabledChange ||
        event->type() == QEvent::FontChange || event->type() == QEvent::StyleChange)
        applyColors();
}

void CodeView::keyPressEvent(QKeyEvent* event)
{
    const bool control = event->modifiers().testFlag(Qt::ControlModifier);
    if (!belongsToWindow(*event))
        QsciScintilla::keyPressEvent(event);
    else if (control && (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal))
        zoomIn();
    else if (control && event->key() == Qt::Key_Minus)
        zoomOut();
    else if (control && event->key() == Qt::Key_0)
        zoomTo(0);
    else
        event->ignore();
}

void CodeView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (!isReadOnly())
        menu->addAction(tr("Cu&t"), QKeySequence::Cut, this, &CodeView::cut)
            ->setEnabled(hasSelectedText());
    menu->addAction(tr("&Copy"), QKeySequence::Copy, this, &CodeView::copy)
        ->setEnabled(hasSelectedText());
    if (!isReadOnly())
        menu->addAction(tr("&Paste"), QKeySequence::Paste, this, &CodeView::paste);
    menu->addAction(tr("Select &All"), QKeySequence::SelectAll, this, [this] { selectAll(); });
    extendMenu(*menu);
    menu->popup(event->globalPos());
}

bool CodeView::viewportEvent(QEvent* event)
{
    // Files that are dragged in or dropped here are for the window.
    const auto* drag = dynamic_cast<QDropEvent*>(event);
    if (!drag || !drag->mimeData()->hasUrls())
        return QsciScintilla::viewportEvent(event);
    event->ignore();
    return true;
}

QMimeData* CodeView::toMimeData(const QByteArray& text, bool rectangular) const
{
    QMimeData* mime = QsciScintilla::toMimeData(text, rectangular);
    mime->setData(bytesFormat, QByteArray(text.constData()));
    return mime;
}

QByteArray CodeView::fromMimeData(const QMimeData* source, bool& rectangular) const
{
    const QByteArray text = QsciScintilla::fromMimeData(source, rectangular);
    return source->hasFormat(bytesFormat) ? source->data(bytesFormat) : text;
}

} // namespace kernelpad::ui
