#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/host/export_dialog.h>
#include <kernelpad/ui/host/host_panel.h>
#include <kernelpad/ui/host/host_view.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/speed_tracker.h>

#include <QButtonGroup>
#include <QComboBox>
#include <QLabel>
#include <QScrollBar>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

using host::Stage;

/// A step that has moved since the run has no time.
bool wasMeasured(const host::Section& section, const Notebook& ran, const Notebook& now)
{
    if (section.stage != Stage::Launch)
        return true;
    const Step* then = findStep(ran, section.cell.path);
    const Step* step = findStep(now, section.cell.path);
    return then && step && stepTitle(*then) == stepTitle(*step);
}

} // namespace

HostPanel::HostPanel(Document& document, Session& session, const SpeedTracker& tracker)
    : document_(document), session_(session), tracker_(tracker), languages_(new QButtonGroup(this)),
      sections_(new QComboBox), note_(makeWrappedLabel({}, "muted")), view_(new HostView)
{
    QToolButton* python = makeTabButton("PyOpenCL", tr("Show the calls in Python"));
    QToolButton* cpp = makeTabButton("C++", tr("Show the calls in C++"));
    languages_->addButton(python, static_cast<int>(host::Language::Python));
    languages_->addButton(cpp, static_cast<int>(host::Language::Cpp));
    python->setChecked(true);
    sections_->setAccessibleName(tr("Part of the program"));
    sections_->setToolTip(tr("Go to a part of the program. The times are from the last run; Σ "
                             "marks one that all launches share."));
    sections_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    sections_->setMaxVisibleItems(20);
    auto* save = new QToolButton;
    save->setText(tr("Export…"));
    save->setToolTip(tr("Save this as a program that runs without Kernelpad (Ctrl+E)"));
    QFrame* bar = makeBar({python, cpp, {sections_, 1}, save});
    bar->layout()->setContentsMargins(6, 2, 6, 2);

    note_->setContentsMargins(8, 4, 8, 4);
    note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLayout(columnLayout({bar, note_, {view_, 1}}, tight));

    connect(save, &QToolButton::clicked, this, &HostPanel::exportProgram);
    connect(sections_, &QComboBox::activated, this, [this](int index) {
        view_->showSection(index);
        sections_->setCurrentIndex(index); // the last few can't reach the top
    });
    connect(
        view_->verticalScrollBar(), &QScrollBar::valueChanged, this,
        [this] { sections_->setCurrentIndex(view_->sectionAtTop()); }, Qt::QueuedConnection);
    connect(languages_, &QButtonGroup::idClicked, this, [this] {
        const int section = sections_->currentIndex();
        refresh();
        view_->showSection(section);
    });
    connect(&session, &Session::stateChanged, this, [this] {
        if (!session_.isRunning())
            refresh();
    });
    connect(&tracker, &SpeedTracker::changed, this, [this] {
        if (isVisible())
            showTimes();
    });
    connect(&document, &Document::replaced, this, [this] {
        program_ = {};
        cell_ = {};
    });
}

void HostPanel::showCell(const Place& place)
{
    cell_ = place;
    wantsCell_ = true;
    refresh();
}

void HostPanel::exportProgram()
{
    ExportDialog(document_, session_,
                 language() == host::Language::Cpp ? host::Target::Cpp : host::Target::Python,
                 window())
        .exec();
}

void HostPanel::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    // Where a line is depends on the view's width, which the layout has yet to settle.
    QMetaObject::invokeMethod(this, &HostPanel::refresh, Qt::QueuedConnection);
}

host::Language HostPanel::language() const
{
    return static_cast<host::Language>(languages_->checkedId());
}

void HostPanel::refresh()
{
    if (!isVisible())
        return;
    const bool wasEmpty = program_.sections.empty();
    rewrite();
    constexpr std::size_t unbroken = 1'000'000; // the view wraps to its own width
    view_->setListing(program_.sections.empty() ? host::Listing()
                                                : host::listingOf(program_, unbroken),
                      program_.language);
    showTimes();
    const int first = view_->mark(cell_);
    if (std::exchange(wantsCell_, false) && first >= 0)
        view_->scrollTo(first);
    else if (wasEmpty)
        view_->showSection(0);
    sections_->setCurrentIndex(view_->sectionAtTop());
}

void HostPanel::rewrite()
{
    if (program_.language != language())
        program_ = {.language = language()};
    const std::optional<Attempt>& inspection = session_.state().inspection;
    QString note = whyNoProgram(session_);
    try {
        if (note.isEmpty())
            program_ = host::writeProgram(inspection->notebook, inspection->outcome.report,
                                          {.language = language()});
        else if (!program_.sections.empty())
            note = tr("These are the calls from before the notebook's error. Mend it to see them "
                      "as they are now.");
    } catch (const Error& error) {
        program_.sections.clear();
        note = qt(describe(problemFrom(error, {}), inspection->notebook));
    }
    showOrHide(note_, note, "muted");
}

void HostPanel::showTimes()
{
    const std::optional<Attempt>& run = session_.state().results;
    const auto launches =
        std::ranges::count(program_.sections, Stage::Arguments, &host::Section::stage);
    RunReport timed = run ? run->outcome.report : RunReport();
    timed.steps = tracker_.stepTimes();
    QStringList times;
    QStringList titles;
    for (const host::Section& section : program_.sections) {
        const std::optional<double> seconds =
            run && wasMeasured(section, run->notebook, document_.notebook())
                ? host::secondsOf(section, timed)
                : std::nullopt;
        const bool shared = section.stage == Stage::Arguments && launches > 1;
        times << (seconds ? (shared ? "Σ " : "") + qt(formatDuration(*seconds)) : QString());
        titles << QString(2 * section.depth, ' ') + qt(section.title) +
                      (seconds ? "  ·  " + times.back() : QString());
    }
    view_->setTimes(times, run && (run->since.program || run->notebook != document_.notebook()));
    sections_->clear();
    sections_->addItems(titles);
    sections_->setEnabled(!titles.isEmpty());
}

} // namespace kernelpad::ui
