#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/runner/simulation.h>
#include <kernelpad/ui/check/check_panel.h>
#include <kernelpad/ui/log/log_parts.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/session/session.h>

#include <QProgressBar>
#include <QStackedWidget>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

bool isStopped(const SimulationReport& report)
{
    return std::ranges::count(report.errors, ErrorKind::Cancelled, &Problem::kind) > 0;
}

} // namespace

struct CheckPanel::Subject : Basis {
    std::vector<Document::Source> texts;
    std::optional<SimulationReport> report; ///< none while it runs
    bool followsRun = false;
};

CheckPanel::CheckPanel(Document& document, Session& session)
    : document_(document), session_(session), status_(new StatusLine(tr("Check status"))),
      progress_(new QProgressBar), button_(new QToolButton), pages_(new QStackedWidget),
      hint_(makePageHint()), list_(new MessageList(tr("Findings")))
{
    progress_->setAccessibleName(tr("Progress of the check"));
    progress_->setTextVisible(false);
    progress_->setFixedSize(100, 6);
    button_->setObjectName("checkOrStop");
    button_->setAutoRaise(true);
    button_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    hint_->setMargin(12);
    hint_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    pages_->addWidget(hint_);
    pages_->addWidget(list_);
    setLayout(columnLayout({makeSlimBar({{status_, 1}, progress_, button_}), {pages_, 1}}, tight));

    connect(button_, &QToolButton::clicked, this,
            [this] { subject_ && !subject_->report ? session_.stop() : start(); });
    connect(list_, &MessageList::placeActivated, this, &CheckPanel::placeActivated);
    connect(list_, &MessageList::rowActivated, this, [this](int row) {
        if (findings_.contains(row) && !list_->isDimmed())
            emit findingActivated(Finding(findings_.at(row)));
    });
    connect(&session, &Session::stateChanged, this, &CheckPanel::refresh);
    connect(&session, &Session::runChecked, this, &CheckPanel::takeRunCheck);
    connect(&document, &Document::replaced, this, [this] { subject_.reset(); });
    refresh();
}

CheckPanel::~CheckPanel() = default;

QString CheckPanel::status() const
{
    return status_->label().text();
}

void CheckPanel::start()
{
    task_ = session_.beginTask(tr("Checking"), [this] { session_.simulator().stop(); });
    SimulationRequest request = session_.simulationRequest();
    subject_ = std::make_unique<Subject>(Subject{session_.basis(), document_.sources()});
    progress_->setRange(0, 0);
    refresh();

    const auto onProgress = [this](const Progress& progress) {
        task_.report(progress);
        status_->label().setText(qt(progress.text) + "…");
        progress_->setRange(0, progress.fraction < 0 ? 0 : 100);
        progress_->setValue(static_cast<int>(progress.fraction * 100));
    };
    session_.simulator().start(std::move(request),
                               {onProgress, std::bind_front(&CheckPanel::finish, this)});
}

/// Shows the check that followed a run, unless a longer one is on show and still up to date.
void CheckPanel::takeRunCheck()
{
    if (subject_ && subject_->report && !subject_->followsRun && subject_->report->errors.empty() &&
        !isOutdated())
        return;
    const Attempt& run = *session_.state().lastRun;
    subject_ = std::make_unique<Subject>(
        Subject{static_cast<const Basis&>(run), document_.sources(), run.check, true});
    fillList();
    refresh();
}

void CheckPanel::finish(const SimulationReport& report)
{
    task_.end();
    if (!subject_)
        return;
    subject_->report = report;
    // A header may have come to light since the start.
    subject_->sources.merge(document_.sourceTexts());
    std::ranges::copy(document_.sources(), std::back_inserter(subject_->texts));
    fillList();
    refresh();
}

void CheckPanel::fillList()
{
    const SimulationReport& report = *subject_->report;
    list_->clear();
    findings_.clear();
    for (const Problem& error : report.errors)
        if (error.kind != ErrorKind::Cancelled)
            list_->addMessage(Severity::Error, qt(describe(error, subject_->notebook)));

    std::multimap<SourceLine, std::pair<const Finding*, Severity>> byLine;
    for (const Finding& finding : report.findings)
        byLine.insert({finding.place, {&finding, Severity::Error}});
    for (const Finding& note : report.notes)
        byLine.insert({note.place, {&note, Severity::Note}});
    std::map<std::string, QStringList> lines;
    for (const Document::Source& source : subject_->texts)
        lines.emplace(source.name, qt(normaliseLines(source.bytes)).split('\n'));
    for (auto entry = byLine.begin(); entry != byLine.end(); ++entry) {
        const auto& [file, line] = entry->first;
        if (entry == byLine.lower_bound(entry->first))
            list_->addHeading(file == inlineSourceName ? tr("Line %1").arg(line)
                                                       : qt(file + ':' + std::to_string(line)),
                              lines[file].value(line - 1).simplified(), file, line);
        const auto& [finding, severity] = entry->second;
        std::string text = finding->message;
        if (severity == Severity::Error)
            text.insert(0, std::string(findingTitle(finding->kind)) + ". ");
        if (finding->count > 1)
            text += " (" + formatCount(finding->count, "time") + ')';
        findings_[list_->count()] = *finding;
        list_->addMessage(severity, qt(text), qt(finding->advice));
        list_->item(list_->count() - 1)
            ->setToolTip(tr("Step through the work-item that does this"));
    }

    if (!report.steps.empty())
        list_->addHeading(tr("Checked"));
    for (const SimulatedStep& step : report.steps)
        list_->addMessage(Severity::Note, qt(describeCoverage(step)));
    if (!report.gaps.empty() || !report.unreached.empty())
        list_->addHeading(tr("Not checked"));
    for (const std::string& gap : report.gaps)
        list_->addMessage(subject_->followsRun ? Severity::Note : Severity::Warning, qt(gap));
    if (!report.unreached.empty())
        list_->addMessage(Severity::Note, qt(describeUnreached(report)));
    if (subject_->followsRun && !report.gaps.empty())
        list_->addMessage(
            Severity::Note,
            tr("This is the short check that follows each run. Press F7 for a longer one."));
}

bool CheckPanel::isOutdated() const
{
    const Outdated outdated = session_.outdatedSince(*subject_);
    return !outdated.steps.empty() || !outdated.arrays.empty();
}

void CheckPanel::refresh()
{
    const SimulationReport* report = subject_ && subject_->report ? &*subject_->report : nullptr;
    const bool running = subject_ && !report;
    const bool outdated = report && isOutdated();
    if (running)
        status_->setStatus(StatusLine::running, tr("Checking…"));
    else if (!report)
        status_->setStatus(StatusLine::notRun, tr("Not checked yet"));
    else if (const QString verdict = qt(describeVerdict(*report));
             outdated && !(isStopped(*report) && report->findings.empty()))
        status_->setStatus(StatusLine::stale, tr("Out of date: %1").arg(verdict.toLower()));
    else if (!report->findings.empty())
        status_->setStatus(StatusLine::failed, verdict);
    else if (report->errors.empty() && report->gaps.empty() && !report->steps.empty())
        status_->setStatus(StatusLine::done, verdict);
    else
        status_->setStatus(StatusLine::warned, verdict);

    progress_->setVisible(running);
    button_->setText(running                           ? tr("Stop")
                     : report && !subject_->followsRun ? tr("Check again")
                                                       : tr("Check"));
    button_->setIcon(icon(running ? "stop" : "check"));
    button_->setToolTip(running ? tr("Stop the check")
                                : tr("Run the notebook on a simulator (F7)"));
    if (!subject_)
        list_->clear();
    list_->setDimmed(running || outdated);
    pages_->setCurrentWidget(list_->count() > 0 ? static_cast<QWidget*>(list_) : hint_);
    if (const std::string missing = list_->count() > 0 ? "" : missingForSimulation();
        !missing.empty())
        hint_->setText(qt(missing));
    else
        hint_->setText(running ? tr("Simulating each work-item…")
                               : tr("Each run is checked for data races, indices out of bounds, "
                                    "divergent barriers and undefined values, even where its "
                                    "results happen to be right. Press F7 for a longer check."));

    std::vector<Diagnostic> marks;
    std::vector<SourceLine> unreached;
    if (report && !outdated) {
        unreached = report->unreached;
        marks = diagnosticsOf(report->findings, Severity::Error);
        std::ranges::copy(diagnosticsOf(report->notes, Severity::Note), std::back_inserter(marks));
    }
    const bool changed = marks != marks_ || unreached != unreached_;
    marks_ = marks;
    unreached_ = unreached;
    if (changed)
        emit marksChanged(marks);
}

} // namespace kernelpad::ui
