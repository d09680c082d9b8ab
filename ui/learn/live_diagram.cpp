#include <kernelpad/lessons/diagram.h>
#include <kernelpad/ui/learn/figure_view.h>
#include <kernelpad/ui/learn/live_diagram.h>
#include <kernelpad/ui/learn/study.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

constexpr std::uint64_t diagramBudget = 20'000'000;
constexpr std::size_t diagramGroups = 16;

} // namespace

LiveDiagram::LiveDiagram(Study& study, Document& document, Session& session)
    : study_(study), session_(session), step_(new QComboBox), phaseName_(makeLabel({}, "muted")),
      back_(makeIconButton("left", tr("The phase before the last barrier"))),
      onward_(makeIconButton("right", tr("The phase after the next barrier"))),
      note_(makeWrappedLabel({}, "muted")), view_(new FigureView)
{
    setObjectName("diagram");
    setAccessibleName(tr("What your kernel does"));
    step_->setAccessibleName(tr("The step to draw"));
    step_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    note_->setContentsMargins(8, 0, 8, 4);
    QScrollArea* scroll = makeReadingArea(
        widgetWith(columnLayout({view_, note_, spacer(1)}, tight)), accessibleName());
    QLabel* title = makeLabel(tr("Your kernel"), "heading");
    title->setMinimumWidth(1);
    setLayout(columnLayout({makeBar({{title, 1}, step_, back_, phaseName_, onward_}), {scroll, 1}},
                           tight));

    pause_.setSingleShot(true);
    pause_.setInterval(400);
    pause_.callOnTimeout(this, &LiveDiagram::trace);
    connect(&document, &Document::changed, &pause_, qOverload<>(&QTimer::start));
    connect(&study, &Study::lessonChanged, this, &LiveDiagram::showLesson);
    connect(step_, &QComboBox::activated, this, [this] {
        traced_.reset();
        phase_ = 0;
        trace();
    });
    connect(back_, &QToolButton::clicked, this, [this] { showPhase(phase_ - 1); });
    connect(onward_, &QToolButton::clicked, this, [this] { showPhase(phase_ + 1); });
    hide();
}

void LiveDiagram::showLesson()
{
    const Lesson* lesson = study_.lesson();
    const bool isWanted = lesson && lesson->diagram && missingForSimulation().empty();
    traced_.reset();
    trace_.reset();
    step_->clear();
    step_->hide();
    showPhase(0);
    note_->clear();
    if (!isWanted || (simulator_ && simulator_->isBusy()))
        simulator_.reset();
    setVisible(isWanted);
}

void LiveDiagram::showEvent(QShowEvent*)
{
    pause_.start();
}

void LiveDiagram::trace()
{
    const Lesson* lesson = study_.lesson();
    if (!isVisible() || !lesson || !lesson->diagram)
        return;
    if (session_.isBusy()) // it may be timing something
        return pause_.start();
    RunRequest run = session_.request();
    run.inputs.clear();
    Notebook& notebook = run.notebook;
    applyCase(notebook, *lesson->diagram);
    notebook.checks.clear();
    std::erase_if(notebook.steps, [&](const Step& step) {
        return std::ranges::count(lesson->comparisons, stepTitle(step)) > 0;
    });
    if (traced_ && traced_->notebook == notebook && traced_->overlays == run.overlays)
        return;
    traced_ = run;

    const std::vector<StepPath> steps = stepsOfKind<KernelStep>(notebook);
    int chosen = step_->currentIndex();
    step_->clear();
    for (const StepPath& path : steps) {
        const std::string title = stepTitle(*findStep(notebook, path));
        if (chosen < 0 && title == lesson->diagramStep)
            chosen = step_->count();
        step_->addItem(qt(title).left(24));
    }
    chosen = std::clamp(chosen, 0, std::max(step_->count() - 1, 0));
    step_->setCurrentIndex(chosen);
    step_->setVisible(steps.size() > 1);
    // A notebook's Python is never run before the user has asked for that.
    if (steps.empty() || callsPython(notebook))
        return note_->setText(
            tr("Once a step launches your kernel, you will see here what it reads and writes."));
    if (!simulator_)
        simulator_ = std::make_unique<SimulatorClient>(session_.scratch());
    simulator_->start({.run = std::move(run),
                       .budget = diagramBudget,
                       .trace = TraceRequest{.step = steps[static_cast<std::size_t>(chosen)],
                                             .maxGroups = diagramGroups},
                       .followsRun = true},
                      {.onEnd = [this](const SimulationReport& report) { take(report); }},
                      std::chrono::seconds(10));
}

void LiveDiagram::take(const SimulationReport& report)
{
    if (!report.trace)
        return note_->setText(
            trace_
                ? tr("This is your last kernel that could be run.")
                : tr("Once your kernel can be run, you will see here what it reads and writes."));
    trace_ = report.trace;
    note_->setText((trace_->accesses().empty()
                        ? tr("With %1. So far it reads and writes no array.")
                        : tr("With %1. It reads the elements above, and writes those "
                             "below. Point at a work-item to follow it."))
                       .arg(withUnbrokenEquals(qt(describeCase(*study_.lesson()->diagram)))));
    showPhase(phase_);
}

void LiveDiagram::showPhase(std::size_t phase)
{
    const std::size_t count = trace_ ? trace_->phases() : 1;
    phase_ = std::min(phase, count - 1);
    for (QWidget* part : std::initializer_list<QWidget*>{back_, phaseName_, onward_})
        part->setVisible(count > 1);
    back_->setEnabled(phase_ > 0);
    onward_->setEnabled(phase_ + 1 < count);
    phaseName_->setText(tr("Phase %1 of %2").arg(phase_ + 1).arg(count));
    view_->setFigure(trace_ ? diagramOf(*trace_, phase_) : Figure());
}

} // namespace kernelpad::ui
