#include <kernelpad/benchmark/json.h>
#include <kernelpad/benchmark/report.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/runner/bench.h>
#include <kernelpad/ui/benchmark/benchmark_page.h>
#include <kernelpad/ui/benchmark/result_cards.h>
#include <kernelpad/ui/benchmark/run_list.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QDateTime>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QShortcut>
#include <QSplitter>
#include <QToolButton>
#include <QTreeView>

namespace kernelpad::ui {
namespace {

QPushButton* makeButton(const QString& text, const QString& tip)
{
    auto* button = new QPushButton(text);
    button->setAccessibleName(text);
    button->setToolTip(tip);
    return button;
}

bool hasAny(const BenchRun& run, const std::vector<std::string>& tests)
{
    return std::ranges::any_of(tests, [&](const std::string& test) { return run.find(test); });
}

} // namespace

BenchmarkPage::BenchmarkPage(Session& session)
    : session_(session), list_(new RunList(this)), view_(makeRunView(list_)),
      scroll_(new QScrollArea), title_(makeParagraph({}, "title")),
      subtitle_(makeParagraph({}, "muted")), message_(makeParagraph({})),
      run_(makeButton(tr("Run Benchmark"), tr("Measure the device, in about ten seconds"))),
      operations_(makeButton(tr("Operations"), tr("Measure the built-in operations"))),
      stop_(makeButton(tr("Stop"), tr("Stop, and keep what is measured"))),
      export_(makeButton(tr("Export…"), tr("Save the ticked results as HTML, JSON or CSV"))),
      import_(makeIconButton("folder", tr("Import results from a JSON file"))),
      remove_(makeIconButton("close", tr("Remove the selected result")))
{
    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setWidgetResizable(true);
    scroll_->setAccessibleName(tr("Charts"));
    auto* splitter = new QSplitter;
    splitter->addWidget(makeSidebar());
    splitter->addWidget(makeColumn({makeHeader(), {scroll_, 1}}));
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({280, 700});
    setLayout(columnLayout({splitter}));

    connect(list_, &RunList::shownChanged, this, &BenchmarkPage::refresh);
    connect(&session, &Session::devicesChanged, this, &BenchmarkPage::refreshHeader);
    connect(&session, &Session::deviceChanged, this, &BenchmarkPage::showLatest);
    say({});
    refresh();
}

QWidget* BenchmarkPage::makeSidebar()
{
    QFrame* bar = makeBar({{makeLabel(tr("Results"), "heading"), 1}, import_, remove_});
    connect(import_, &QToolButton::clicked, this, [this] {
        const QString file =
            QFileDialog::getOpenFileName(this, tr("Import Results"), {}, tr("JSON (*.json)"));
        if (!file.isEmpty())
            importFrom(file);
    });
    connect(remove_, &QToolButton::clicked, this, &BenchmarkPage::removeCurrent);
    new QShortcut(QKeySequence::Delete, view_, remove_, &QToolButton::click, Qt::WidgetShortcut);
    connect(view_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &BenchmarkPage::refreshHeader);
    QLabel* hint =
        makeParagraph(tr("Tick up to %1 to compare them.").arg(mostComparedRuns), "muted");
    hint->setContentsMargins(8, 6, 8, 6);
    return makeColumn({bar, {view_, 1}, hint});
}

QWidget* BenchmarkPage::makeHeader()
{
    setRole(run_, "primary");
    stop_->setIcon(icon("stop"));
    auto* menu = new QMenu(operations_);
    for (const bool tune : {false, true})
        menu->addAction(tune ? tr("&Tune, Then Measure") : tr("&Measure"), this, [this, tune] {
            start({.tests = {std::string(operationsTest)}, .options = {.tune = tune}});
        });
    operations_->setMenu(menu);
    operations_->setStyleSheet("QPushButton { padding-right: 10px; } QPushButton::menu-indicator { "
                               "subcontrol-position: right center; right: 4px; }");
    connect(run_, &QPushButton::clicked, this, [this] { start({}); });
    connect(stop_, &QPushButton::clicked, &session_, &Session::stop);
    connect(export_, &QPushButton::clicked, this, &BenchmarkPage::chooseExport);

    QLayout* row =
        rowLayout({{makeColumn({title_, subtitle_}), 1}, run_, stop_, operations_, export_});
    return makeFrame("bar", columnLayout({row, message_}, {.margins = {16, 10, 16, 10}}));
}

QWidget* BenchmarkPage::makeCards()
{
    QVBoxLayout* column = columnLayout({}, {.margins = {16, 14, 16, 16}, .spacing = 12});
    QWidget* content = widgetWith(column);
    QHBoxLayout* row = nullptr;
    const auto add = [&](ResultCard* card, bool startsRow) {
        if (startsRow)
            column->addLayout(row = new QHBoxLayout);
        // Equal shares of the row, whatever they hold.
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->addWidget(cards_.emplace_back(card), 1);
    };
    for (const std::string& name : headlineTestNames())
        add(makeHeadlineCard(benchTest(name)), !row);
    std::string_view group;
    for (const BenchTest& test : benchTests()) {
        const bool startsGroup = std::exchange(group, test.group) != test.group;
        if (startsGroup) {
            column->addSpacing(4);
            column->addWidget(makeLabel(qt(group).toUpper(), "section"));
        }
        add(makeChartCard(test), startsGroup || row->count() == 2);
    }
    column->addStretch();
    content->setMinimumWidth(720);
    return content;
}

void BenchmarkPage::showEvent(QShowEvent*)
{
    const bool isFirst = cards_.empty();
    if (isFirst)
        scroll_->setWidget(makeCards());
    scroll_->setFocus();
    if (running_)
        return refresh();
    reload(); // the command line may have added to the history
    if (isFirst)
        showLatest();
}

void BenchmarkPage::start(BenchPlan plan)
{
    if (!session_.device() || session_.isSearching())
        return;
    running_ = session_.beginTask(tr("Benchmark"), [this] { session_.worker().stop(); });
    plan.device = session_.device()->id;

    // The new run takes the place of the device's earlier figures; other comparisons stay.
    const BenchRun live{.device = benchDeviceOf(*session_.device()),
                        .date =
                            QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString()};
    std::vector<std::int64_t> ids{live.id};
    for (const BenchRun& run : list_->shown())
        if (run.isShipped() || run.device != live.device || !hasAny(run, plan.tests))
            ids.push_back(run.id);
    // The operations go after the device's own tests, which so keep their number and colour.
    const bool ofOperations = plan.tests.front() == operationsTest;
    if (ofOperations && ids.size() > 1 && ids[1] > 0)
        std::swap(ids[0], ids[1]);
    list_->setLiveRun(live);
    list_->setShown(ids);
    say({});
    stop_->setFocus();
    // Once the cards have their new heights.
    QTimer::singleShot(0, this, [this, ofOperations] {
        scroll_->verticalScrollBar()->setValue(ofOperations ? INT_MAX : 0);
    });

    const auto onProgress = [this](const Progress& progress) {
        running_.report(progress);
        refreshHeader();
    };
    startBench(session_.worker(), std::move(plan),
               {onProgress, [this](const BenchOutcome& outcome) { finish(outcome); },
                [this](const BenchRun& run) { list_->setLiveRun(run); }});
}

void BenchmarkPage::finish(const BenchOutcome& outcome)
{
    running_.end();
    const bool isKept = outcome.run.id != 0;
    QStringList lines;
    bool hasFailed = false;
    for (const Problem& error : outcome.errors) {
        const bool keepsPart = error.kind == ErrorKind::Cancelled && isKept;
        lines << (keepsPart ? tr("Stopped. What was measured is kept.") : qt(error.message));
        hasFailed = hasFailed || error.kind != ErrorKind::Cancelled;
    }
    lines << toList(outcome.warnings);

    std::vector<std::int64_t> ids = list_->shownIds();
    std::ranges::replace(ids, 0, outcome.run.id);
    const bool hasFigures = !std::ranges::all_of(
        outcome.run.results, [](const BenchResult& result) { return result.points.empty(); });
    list_->setLiveRun(!isKept && (hasFigures || hasFailed) ? outcome.run : BenchRun());
    reload();
    list_->setShown(ids);
    say(lines.join('\n'), hasFailed ? "error" : outcome.warnings.empty() ? "" : "warning");
    if (isKept)
        emit historyChanged();
}

void BenchmarkPage::reload()
{
    auto [runs, problem] = BenchHistory().list();
    std::ranges::copy(shippedBenchRuns(), std::back_inserter(runs));
    // A run that the history couldn't take is nowhere else, and may yet be exported.
    if (const auto unkept = std::ranges::find(list_->runs(), 0, &BenchRun::id);
        unkept != list_->runs().end() && !unkept->results.empty())
        runs.insert(runs.begin(), *unkept);
    list_->setRuns(std::move(runs));
    if (!problem.empty())
        say(qt(problem), "warning");
}

void BenchmarkPage::showLatest()
{
    std::vector<std::int64_t> ids;
    for (const std::vector<std::string>& tests :
         {deviceTestNames(), {std::string(operationsTest)}}) {
        const auto latest = std::ranges::find_if(list_->runs(), [&](const BenchRun& run) {
            return session_.device() && run.device.name == session_.device()->name &&
                   !run.isShipped() && hasAny(run, tests);
        });
        if (latest != list_->runs().end())
            ids.push_back(latest->id);
    }
    list_->setShown(ids);
}

void BenchmarkPage::refresh()
{
    const std::vector<BenchRun> runs = list_->shown();
    for (ResultCard* card : cards_)
        card->setRuns(runs);
    refreshHeader();
}

void BenchmarkPage::refreshHeader()
{
    const std::vector<BenchRun> runs = list_->shown();
    const DeviceInfo* device = session_.isSearching() ? nullptr : session_.device();
    if (running_ && device) {
        title_->setText(qt(deviceTitle(*device)));
        subtitle_->setText(qt(session_.task()->text) + "…");
    } else if (!runs.empty()) {
        const BenchRun& first = runs.front();
        title_->setText(qt(deviceTitle(first.device.name)));
        QStringList facts{qt(first.device.platform), tr("driver %1").arg(qt(first.device.driver)),
                          first.isShipped() ? tr("shipped with Kernelpad")
                                            : qt(describeDate(first))};
        if (first.seconds > 0)
            facts << tr("took %1").arg(qt(formatDuration(first.seconds)));
        subtitle_->setText(facts.join("  ·  "));
    } else {
        title_->setText(device ? qt(deviceTitle(*device)) : tr("Benchmark"));
        subtitle_->setText(
            device ? tr("Press Run Benchmark to see what it can do, or tick a result on the left.")
            : session_.isSearching()
                ? tr("Looking for devices…")
                : tr("There is no device to measure. The Devices page says what to install."));
    }
    if (!running_ && stop_->hasFocus())
        scroll_->setFocus();
    run_->setVisible(!running_);
    run_->setEnabled(device);
    stop_->setVisible(static_cast<bool>(running_));
    operations_->setEnabled(device && !running_);
    export_->setEnabled(!runs.empty() && !running_);
    import_->setEnabled(!running_);
    const QModelIndex current = view_->currentIndex();
    remove_->setEnabled(!running_ && current.isValid() && list_->runs().at(current.row()).id > 0);
}

void BenchmarkPage::chooseExport()
{
    const QString file = askWhereToSave(
        this, tr("Export Results"), "benchmark",
        {tr("Report with charts (*.html)"), tr("JSON (*.json)"), tr("Table (*.csv)")});
    if (!file.isEmpty())
        exportTo(file);
}

void BenchmarkPage::exportTo(const QString& file)
{
    try {
        exportBenchRuns(file.toStdString(), list_->shown());
        say(tr("Saved as %1.").arg(file), "success");
    } catch (const Error& error) {
        say(error.what(), "error");
    }
}

void BenchmarkPage::importFrom(const QString& file)
{
    std::vector<std::int64_t> ids = list_->shownIds();
    try {
        for (const BenchRun& run : readBenchRuns(file.toStdString())) {
            const auto known = std::ranges::find_if(list_->runs(), [&](const BenchRun& other) {
                return other.device == run.device && other.date == run.date;
            });
            ids.resize(std::min(ids.size(), mostComparedRuns - 1));
            ids.push_back(known != list_->runs().end() ? known->id : BenchHistory().add(run));
        }
        say({});
    } catch (const Error& error) {
        say(error.what(), "error");
    }
    reload();
    list_->setShown(ids);
    emit historyChanged();
}

void BenchmarkPage::removeCurrent()
{
    const BenchRun run = list_->runs().at(view_->currentIndex().row());
    QMessageBox question(QMessageBox::Question, tr("Remove Result"),
                         tr("Remove %1 from the history for good?").arg(qt(titleOf(run))),
                         QMessageBox::Yes | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    if (question.exec() != QMessageBox::Yes)
        return;
    try {
        BenchHistory().remove(run.id);
    } catch (const Error& error) {
        return say(error.what(), "error");
    }
    reload();
    emit historyChanged();
}

void BenchmarkPage::say(const QString& text, const char* role)
{
    showOrHide(message_, text, role);
}

} // namespace kernelpad::ui
