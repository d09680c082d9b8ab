#include <kernelpad/ui/learn/lesson_card.h>
#include <kernelpad/ui/learn/prose_view.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace kernelpad::ui {

LessonCard::LessonCard(const char* name)
    : heading_(makeParagraph({}, "heading")), message_(makeParagraph({})), notes_(new ProseView),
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
    notes_->setProse(content.markdown);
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
