#include <kernelpad/ui/cells/notes_view.h>
#include <kernelpad/ui/learn/lesson_card.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QTextBlock>

namespace kernelpad::ui {

void setProse(NotesView& view, const QString& markdown)
{
    const int revision = view.document()->revision();
    view.setNotes(markdown);
    if (view.document()->revision() == revision)
        return;
    view.document()->setIndentWidth(20);
    QTextCharFormat code;
    code.setBackground(tint(Qt::gray, 0.22)); // suits both themes
    for (QTextBlock block = view.document()->begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        format.setLineHeight(110, QTextBlockFormat::ProportionalHeight);
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeLanguage);
        if (isCode)
            format.setLeftMargin(16);
        cursor.setBlockFormat(format);
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            if (isCode || !range.format.fontFixedPitch())
                continue;
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(code);
        }
    }
}

LessonCard::LessonCard(const char* name)
    : heading_(makeParagraph({}, "heading")), message_(makeParagraph({})), notes_(new NotesView),
      buttons_(rowLayout({spacer()}, {.margins = {8, 0, 6, 0}})),
      footnote_(makeParagraph({}, "muted"))
{
    setObjectName(name);
    for (QLabel* label : {heading_, message_, footnote_})
        label->setContentsMargins(8, 0, 6, 0); // as the notes have
    setLayout(columnLayout({heading_, message_, notes_, buttons_, footnote_},
                           {.margins = {2, 7, 0, 7}, .spacing = 4}));
}

void LessonCard::setContent(const Content& content)
{
    tone_ = content.tone;
    showOrHide(heading_, content.heading, "heading");
    showOrHide(message_, content.message, "");
    showOrHide(footnote_, content.footnote, "muted");
    setProse(*notes_, content.markdown);
    notes_->setAccessibleName(content.heading);
    update();
}

QPushButton* LessonCard::addButton()
{
    auto* button = new QPushButton;
    button->setAutoDefault(true);
    buttons_->insertWidget(buttons_->count() - 1, button);
    return button;
}

void LessonCard::paintEvent(QPaintEvent*)
{
    const QColor color = colorsOf(palette()).*tone_;
    QPainter painter(this);
    painter.fillRect(rect(), tint(color, 0.1));
    painter.fillRect(0, 0, 2, height(), color);
}

} // namespace kernelpad::ui
