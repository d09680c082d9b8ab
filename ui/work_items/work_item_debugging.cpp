// The part of the Work-items tab that keeps the drawing and the debugger on one selection.

#include <kernelpad/ui/debugger/debug_pane.h>
#include <kernelpad/ui/debugger/debugger.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/work_items/moment.h>
#include <kernelpad/ui/work_items/trace_view.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

namespace kernelpad::ui {

void WorkItemPanel::connectDebugger()
{
    connect(debugger_, &Debugger::changed, this, [this] {
        showMoment();
        if (debugger_->replay() && !wasOutdated_)
            emit stepReached(debugger_->replay()->stepAt(debugger_->cursor()).place);
    });
    connect(debugger_, &Debugger::traced, this,
            [this](const SimulationReport& report, const Basis& basis) {
                const LaunchId& launch = debugger_->launch();
                step_->setCurrentIndex(
                    static_cast<int>(std::ranges::find(steps_, launch.step) - steps_.begin()) %
                    std::max(step_->count(), 1));
                const QSignalBlocker blocker(launch_);
                launch_->setValue(static_cast<int>(launch.pass));
                groups_->clear();
                ++traceNumber_;
                origin_.reset();
                index(report, {basis, launch}, false);
            });
    connect(&session_, &Session::stateChanged, this, [this] {
        if (debugger_->replay() &&
            std::exchange(wasOutdated_, debugger_->isOutdated()) != debugger_->isOutdated())
            showMoment();
    });
}

void WorkItemPanel::debug(const LaunchChoice& choice, RecordingRequest wanted,
                          std::optional<DebugMove> then)
{
    tried_ = true;
    wanted.withTrace = true;
    debugger_->close();
    debugger_->open(choice, wanted, then);
}

void WorkItemPanel::move(DebugMove move)
{
    using enum DebugMove;
    if (debugger_->replay())
        return debugger_->move(move);
    if (steps_.empty() || debugger_->isBusy())
        return;
    // A step only opens the debugger, at the start. A move that runs to somewhere is then made too.
    const std::optional<DebugMove> then =
        move == Continue || move == Barrier || move == Nan || move == End ? std::optional(move)
                                                                          : std::nullopt;
    if (!view_ || !origin_ || isOutdated()) {
        const StepPath& step = steps_.at(step_->currentIndex());
        return debug({step, step.size() > 1 ? launch_->value() : 0}, {}, then);
    }
    const std::uint64_t item = view_->selection().item;
    debugger_->open({origin_->launch.step, origin_->launch.pass},
                    {.item = view_->model().range().globalId(item),
                     .withTrace = !view_->model().recordedGroupOf(item)},
                    then);
}

void WorkItemPanel::takeChoice(const TraceSelection& selection)
{
    const Replay* replay = debugger_->replay();
    if (!replay || !origin_ || debugger_->isBusy())
        return;
    if (selection.kind != TraceSelection::Kind::Element)
        return debugger_->chooseItem(selection.item,
                                     !view_->model().recordedGroupOf(selection.item));
    if (const auto write =
            writerOf(*replay, view_->model().trace().arrays[selection.array], selection.element))
        debugger_->followWrite(*write);
}

void WorkItemPanel::showMoment()
{
    const Replay* replay = debugger_->replay();
    const bool opens = replay && debugPane_->isHidden();
    debugPane_->setVisible(replay != nullptr);
    debugPane_->refresh();
    if (opens)
        debugPane_->setFocus();
    wasOutdated_ = replay && debugger_->isOutdated();
    if (view_)
        view_->setMoment(
            replay && origin_
                ? std::optional(drawnMomentOf(*replay, debugger_->cursor(), view_->model().trace()))
                : std::nullopt,
            replay != nullptr);
    if (!replay)
        showProblem(debugger_->message());
    refresh();
    if (replay && !wasOutdated_)
        emit stepChanged(replay->stepAt(debugger_->cursor()).place,
                         replay->assignmentsUpTo(debugger_->cursor()));
    else
        emit stepChanged({}, {});
}

} // namespace kernelpad::ui
