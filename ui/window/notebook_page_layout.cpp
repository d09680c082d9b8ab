// Shares the page's room among its panels, and stores their sizes.

#include <kernelpad/ui/cost/cost_bar.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/log/build_log_panel.h>
#include <kernelpad/ui/results/results_view.h>
#include <kernelpad/ui/timing/timing_panel.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QAction>
#include <QSettings>
#include <QTabWidget>
#include <QTimer>

namespace kernelpad::ui {

/// The work-items are drawn beside their arrays, and the editor's gutter has four columns of costs.
/// Either takes more width than a small window has, and then gets that of the cells.
void NotebookPage::makeRoomForView()
{
    constexpr int wanted = 760;
    const QList<int> usual = sizesWithCells_.isEmpty() ? sizes() : sizesWithCells_;
    const bool forView = views_->currentWidget() == workItems_ && usual[2] < wanted;
    const bool forCost =
        !cost_->isHidden() && usual[1] < wanted && document_.whole().lesson.empty();
    if (!forView)
        moveLessonBack();
    if (forView || forCost) {
        sizesWithCells_ = usual;
        left_->hide();
        setSizes({0, usual[1] + (forView ? 0 : usual[0]), usual[2] + (forView ? usual[0] : 0)});
        if (forView && sizesWithLesson_.isEmpty())
            moveLessonToLogs();
    } else if (!sizesWithCells_.isEmpty()) {
        left_->show();
        setSizes(std::exchange(sizesWithCells_, {}));
    }
}

/// The second plot takes its width from the editor, so that the sliders stay in sight.
void NotebookPage::makeRoomForPlots(bool two)
{
    showResultsView();
    if (!two)
        return setSizes(sizesWithOnePlot_);
    sizesWithOnePlot_ = sizes();
    const int taken = std::min(sizes()[2] / 2, sizes()[1] / 2);
    setSizes({sizes()[0], sizes()[1] - taken, sizes()[2] + taken});
}

/// Under Live and Play the picture matters more than the timeline.
void NotebookPage::makeRoomForFrames(bool wanted)
{
    if (wanted != sizesWithTimeline_.isEmpty())
        return;
    if (wanted)
        sizesWithTimeline_ = right_->sizes();
    timing_->setBrief(wanted);
    right_->setSizes(
        wanted ? QList<int>{right_->height(), sizesWithTimeline_.value(1), timing_->maximumHeight()}
               : std::exchange(sizesWithTimeline_, {}));
}

/// A lesson says what to look for among the work-items, so it stays in sight when the cells go.
void NotebookPage::moveLessonToLogs()
{
    if (document_.whole().lesson.empty())
        return;
    sizesWithLesson_ = left_->sizes();
    logs_->setCurrentIndex(logs_->addTab(lesson_, tr("Lesson")));
    raiseLogs();
}

void NotebookPage::moveLessonBack()
{
    if (sizesWithLesson_.isEmpty())
        return;
    if (logs_->currentWidget() == lesson_) {
        logs_->setCurrentWidget(buildLog_);
        lowerLogs();
    }
    left_->insertWidget(0, lesson_);
    lesson_->setVisible(!document_.whole().lesson.empty());
    left_->setSizes(std::exchange(sizesWithLesson_, {}));
}

/// Findings and host code need more lines than a build log. They get them until the notebook
/// is left, or the user chooses a height.
void NotebookPage::raiseLogs()
{
    const int half = middle_->height() / 2;
    if (logsHeightIsChosen_ || !sizesWithLowLogs_.isEmpty() || logs_->height() >= half)
        return;
    sizesWithLowLogs_ = middle_->sizes();
    middle_->setSizes({half, half});
}

void NotebookPage::lowerLogs()
{
    if (!logsHeightIsChosen_ && !sizesWithLowLogs_.isEmpty())
        middle_->setSizes(std::exchange(sizesWithLowLogs_, {}));
}

void NotebookPage::showCells()
{
    if (left_->isHidden())
        views_->setCurrentWidget(right_);
    if (left_->isHidden())
        cost_->dismiss();
}

void NotebookPage::setPresenting(bool on)
{
    if (on)
        sizesBeforePresenting_ = sizes();
    // Once the window has its new size.
    QTimer::singleShot(100, this, [this, on] {
        const int percent = width() / 100;
        setSizes(on ? QList{23 * percent, 38 * percent, 39 * percent} : sizesBeforePresenting_);
    });
}

void NotebookPage::saveLayout(QSettings& settings)
{
    results_->sideBySideAction()->setChecked(false);
    makeRoomForFrames(false);
    lowerLogs();
    cost_->dismiss();
    arrangeFor({});
    views_->setCurrentWidget(right_);
    for (const QSplitter* splitter :
         std::initializer_list<const QSplitter*>{this, left_, middle_, right_})
        settings.setValue("layout/" + splitter->objectName(), splitter->saveState());
}

void NotebookPage::restoreLayout(const QSettings& settings)
{
    setSizes({330, 480, 480});
    left_->setSizes({460, 200});
    middle_->setSizes({460, 200});
    right_->setSizes({460, 0, 200});
    for (QSplitter* splitter : std::initializer_list<QSplitter*>{this, left_, middle_, right_}) {
        splitter->restoreState(settings.value("layout/" + splitter->objectName()).toByteArray());
        splitter->setChildrenCollapsible(false);
        splitter->setHandleWidth(1);
    }
}

} // namespace kernelpad::ui
