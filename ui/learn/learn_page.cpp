#include <kernelpad/ui/learn/learn_page.h>

namespace kernelpad::ui {

LearnPage::LearnPage(Document&, Session&) {}

QWidget* LearnPage::makeLessonPanel()
{
    auto* panel = new QWidget;
    panel->hide();
    return panel;
}

} // namespace kernelpad::ui
