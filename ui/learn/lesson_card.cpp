#include <kernelpad/ui/cells/notes_view.h>
#include <kernelpad/ui/learn/lesson_card.h>
#include <kernelpad/ui/theme/blocks.h>

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QTextBlock>
#include <QVBoxLayout>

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
      buttons_(new QHBoxLayout), footnote_(makeParagraph({}, "muted"))
{
    setObjectName(name);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 7, 0, 7);
    layout->setSpacing(4);
    for (QLabel* label : {heading_, message_, footnote_})
        label->setContentsMargins(8, 0, 6, 0); // as the notes have
    layout->addWidget(heading_);
    layout->addWidget(message_);
    layout->addWidget(notes_);
    layout->addLayout(buttons_);
    layout->addWidget(footnote_);
    buttons_->setContentsMargins(8, 0, 6, 0);
    buttons_->addStretch();
}

void LessonCard::setContent(const Content& content)
{
    tone_ = content.tone;
    for (const auto& [label, text] :
         {std::pair(heading_, content.heading), std::pair(message_, content.message),
          std::pair(footnote_, content.footnote)}) {
        label->setText(text);
        label->setVisible(!text.isEmpty());
    }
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
