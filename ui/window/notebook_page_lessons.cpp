// Gives a lesson room to be read, and shows only the panels that it needs.

#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/check/check_panel.h>
#include <kernelpad/ui/host/host_panel.h>
#include <kernelpad/ui/log/output_panel.h>
#include <kernelpad/ui/timing/speed_panel.h>
#include <kernelpad/ui/timing/timing_panel.h>
#include <kernelpad/ui/tuning/tune_panel.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QTabWidget>

namespace kernelpad::ui {
namespace {

/// In Qt 6.4, a call that changes nothing cancels the layout that an earlier one has asked for.
void showTab(QTabWidget& tabs, int index, bool visible)
{
    if (tabs.isTabVisible(index) != visible)
        tabs.setTabVisible(index, visible);
}

} // namespace

void NotebookPage::addDiagram(QWidget* diagram)
{
    right_->insertWidget(1, diagram);
    connect(this, &QSplitter::splitterMoved, this,
            [this] { hasDraggedLesson_ = !sizesWithoutLesson_.empty(); });
    // A key or a finding can bring up a tab that the lesson has hidden.
    for (QTabWidget* tabs : {logs_, views_})
        connect(tabs, &QTabWidget::currentChanged, this,
                [tabs](int index) { showTab(*tabs, index, true); });
}

void NotebookPage::arrangeFor(const LessonLayout& lesson)
{
    if (!lesson.isLesson && sizesWithoutLesson_.empty())
        return;
    views_->setCurrentWidget(right_);
    logs_->setCurrentIndex(0);
    const auto isWanted = [&](const char* name) {
        return !lesson.panels || std::ranges::count(*lesson.panels, name) > 0;
    };
    for (const auto& [name, tabs, panel] :
         {std::tuple<const char*, QTabWidget*, QWidget*>("output", logs_, output_),
          {"check", logs_, check_},
          {"host", logs_, host_},
          {"speed", views_, speed_},
          {"tune", views_, tune_},
          {"work-items", views_, workItems_}})
        showTab(*tabs, tabs->indexOf(panel), isWanted(name));
    cells_->setVisible(isWanted("cells"));
    timing_->setVisible(isWanted("times"));

    // The plot can do with less width than the other views, and the editor needs it.
    const bool isNarrow = !isWanted("speed") && !isWanted("tune");
    views_->setMinimumWidth(isNarrow ? 390 : 0);

    if (!lesson.isLesson) {
        hasDraggedLesson_ = false;
        for (const auto& [splitter, sizes] : std::exchange(sizesWithoutLesson_, {}))
            splitter->setSizes(sizes);
        return;
    }
    if (sizesWithoutLesson_.empty())
        sizesWithoutLesson_ = {{this, sizes()}, {right_, right_->sizes()}};
    if (!hasDraggedLesson_)
        setSizes(isNarrow ? QList{410, 475, 395} : QList{360, 445, 475});
    left_->setSizes(lesson.editsCells ? QList{350, 350} : QList{520, 180});
    right_->setSizes(isWanted("times") ? QList{280, 220, 190} : QList{370, 320, 0});
}

} // namespace kernelpad::ui
