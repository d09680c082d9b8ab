#include <kernelpad/ui/cells/notes_view.h>

#include <QAbstractTextDocumentLayout>
#include <QTextBlock>
#include <QTextDocumentFragment>

namespace kernelpad::ui {
namespace {

/// Laying out more would hold up the window; the field that edits the notes still has them all.
constexpr qsizetype mostShown = 20'000;

void removePictures(QTextDocument& document)
{
    const QString picture(QChar::ObjectReplacementCharacter);
    for (QTextCursor at = document.find(picture); !at.isNull(); at = document.find(picture, at))
        at.insertText(QObject::tr("[picture]"), {});
}

} // namespace

NotesView::NotesView()
{
    setAccessibleName(tr("Notes"));
    setReadOnly(true);
    setFocusPolicy(Qt::ClickFocus);
    setFrameShape(QFrame::NoFrame);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setProperty("role", "notes");
    document()->setDocumentMargin(0);
    setViewportMargins(8, 0, 6, 0);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF& size) { setFixedHeight(static_cast<int>(size.height()) + 2); });
    hide();
}

void NotesView::setNotes(const QString& markdown)
{
    if (std::exchange(markdown_, markdown) == markdown)
        return;
    // Parsed where there is no layout, since laying a picture out is what loads it.
    QTextDocument parsed;
    parsed.setMarkdown(markdown.size() > mostShown ? markdown.left(mostShown) + "…" : markdown,
                       QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                           QTextDocument::MarkdownNoHTML);
    removePictures(parsed);
    clear();
    textCursor().insertFragment(QTextDocumentFragment(&parsed));
    setVisible(!markdown.trimmed().isEmpty());
}

} // namespace kernelpad::ui
