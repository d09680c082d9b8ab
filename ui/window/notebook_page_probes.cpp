// Joins the page's panels to the debugger, the cost by line and the assembly.

#include <kernelpad/ui/check/check_panel.h>
#include <kernelpad/ui/cost/assembly_view.h>
#include <kernelpad/ui/cost/cost_bar.h>
#include <kernelpad/ui/debugger/debugger.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/log/build_log_panel.h>
#include <kernelpad/ui/results/results_view.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/timing/timing_panel.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/window/panel_focus.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QTabWidget>

namespace kernelpad::ui {

void NotebookPage::connectProbes()
{
    connect(results_, &ResultsView::whyAsked, this,
            [this](const QString& array, std::size_t index) {
                debugAt({}, {.element = elementOf(array.toStdString(), index, session_.state())});
            });
    connect(check_, &CheckPanel::findingActivated, this, [this](const Finding& finding) {
        debugAt({finding.step, finding.pass}, {.item = finding.item, .line = finding.place});
    });
    connect(workItems_, &WorkItemPanel::stepChanged, editor_, &EditorPanel::setStep);
    connect(workItems_, &WorkItemPanel::stepReached, editor_, &EditorPanel::showLine);
    workItems_->debugger().editedLine = [this] { return editor_->lastStep(); };
    workItems_->debugger().breakpoints = [this] {
        std::vector<Breakpoint> all;
        for (const auto& [place, condition] : editor_->breakpoints())
            all.push_back({place, condition.toStdString()});
        return all;
    };

    connect(timing_, &TimingPanel::costRequested, cost_, &CostBar::open);
    connect(cost_, &CostBar::toggled, this, &NotebookPage::makeRoomForView);
    connect(cost_, &CostBar::placeActivated, editor_, &EditorPanel::showPlace);
    connect(cost_, &CostBar::figuresChanged, editor_, &EditorPanel::setFigures);

    buildLog_->addAssembly(assembly_);
    connect(buildLog_, &BuildLogPanel::assemblyChosen, this, &NotebookPage::raiseLogs);
    connect(editor_, &EditorPanel::caretMoved, assembly_, &AssemblyView::markLine);
    connect(assembly_, &AssemblyView::lineChosen, editor_, &EditorPanel::showLine);
}

void NotebookPage::debug(DebugMove move)
{
    workItems_->move(move);
    views_->setCurrentWidget(workItems_);
}

void NotebookPage::debugAt(const LaunchChoice& choice, const RecordingRequest& wanted)
{
    workItems_->debug(choice, wanted);
    views_->setCurrentWidget(workItems_);
}

void NotebookPage::stopDebugging()
{
    workItems_->debugger().close();
}

void NotebookPage::toggleCost()
{
    cost_->isHidden() ? cost_->open() : cost_->dismiss();
}

void NotebookPage::showAssembly()
{
    logs_->setCurrentWidget(buildLog_);
    buildLog_->showAssembly();
    focusAdjacentPanel({assembly_}, true);
}

} // namespace kernelpad::ui
