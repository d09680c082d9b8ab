#include <kernelpad/measure/trial_cache.h>
#include <kernelpad/model/source/source_defines.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/sweep/sweep.h>
#include <kernelpad/runner/sweep/sweep_defines.h>
#include <kernelpad/runner/sweep/sweep_export.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/tuning/sweep_display.h>
#include <kernelpad/ui/tuning/sweep_form.h>
#include <kernelpad/ui/tuning/taken_defines.h>
#include <kernelpad/ui/tuning/tune_panel.h>

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QRegularExpressionValidator>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

constexpr std::size_t mostWarnings = 2;

/// Without what makes no difference to a run.
Notebook essenceOf(Notebook notebook)
{
    notebook.title = notebook.notes = {};
    return notebook;
}

QLineEdit* addSeconds(QHBoxLayout* row, const QString& title, const QString& help)
{
    auto* field = new QLineEdit;
    field->setPlaceholderText(QObject::tr("auto"));
    field->setValidator(
        new QRegularExpressionValidator(QRegularExpression(R"(\d{0,5}(\.\d{0,3})?)"), field));
    field->setFixedWidth(52);
    field->setAlignment(Qt::AlignRight);
    field->setAccessibleName(title);
    field->setToolTip(help);
    row->addSpacing(8);
    row->addWidget(makeLabel(title, "muted"));
    row->addWidget(field);
    row->addWidget(makeLabel("s", "muted"));
    return field;
}

} // namespace

TunePanel::TunePanel(Document& document, Session& session)
    : document_(document), session_(session), form_(new SweepForm(document)),
      display_(new SweepDisplay), empty_(makeParagraph({}, "muted"))
{
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setMargin(24);
    empty_->setAutoFillBackground(true);
    empty_->setBackgroundRole(QPalette::Base);
    verdict_ = makeVerdict();
    setLayout(columnLayout({makeHeader(), form_, verdict_, {display_, 1}, {empty_, 1}}, tight));

    connect(display_, &SweepDisplay::activated, this, &TunePanel::apply);
    connect(&session, &Session::stateChanged, this, &TunePanel::refresh);
    connect(&document, &Document::replaced, this, [this] {
        bases_.clear();
        waitsForDevices_ = false;
        take({});
    });
    connect(&session, &Session::deviceChanged, this, [this] {
        if (std::exchange(waitsForDevices_, false))
            start(startsAfresh_);
        refresh();
    });
    refresh();
}

TunePanel::~TunePanel() = default;

QWidget* TunePanel::makeHeader()
{
    QToolButton* add = makeMenuButton("add", tr("Vary a parameter, a define or the local size"),
                                      std::bind_front(&SweepForm::fillMenu, form_));
    add->menu()->setObjectName("sweepMenu");
    QFrame* bar = makeBar({makeLabel(tr("SWEEP"), "section"), add, spacer()});
    auto* row = static_cast<QHBoxLayout*>(bar->layout());
    budget_ =
        addSeconds(row, tr("Budget"),
                   tr("No further trial starts after this long, and the most promising go "
                      "first.\nLeft empty, only local sizes and large sweeps have a budget."));
    timeout_ =
        addSeconds(row, tr("Limit"),
                   tr("A run whose kernels take longer counts as endless.\nLeft empty, it is "
                      "ten times the slowest so far, and at least 10 s."));
    timeout_->setObjectName("sweepLimit");
    QToolButton* more = makeMenuButton("more", tr("Tune afresh, or export the trials"),
                                       std::bind_front(&TunePanel::fillOptions, this));
    more->menu()->setObjectName("tuneMenu");
    row->addWidget(more);
    return bar;
}

void TunePanel::fillOptions(QMenu* menu)
{
    menu->clear();
    menu->addAction(tr("Tune &Afresh, Without the Kept Trials"), this, [this] { start(true); });
    menu->addSeparator();
    const auto offer = [&](const QString& text, const QString& filter, const QString& extension) {
        menu->addAction(text, this, [=, this] { exportTrials(filter, extension); })
            ->setEnabled(!result_->trials.empty());
    };
    offer(tr("Export as &CSV…"), tr("Table (*.csv)"), "csv");
    offer(tr("Export as &T4 JSON…"), tr("T4 results (*.json)"), "json");
}

void TunePanel::exportTrials(const QString& filter, const QString& extension)
{
    const std::string stem = document_.path().stem().string();
    const std::filesystem::path suggestion =
        document_.folder() / (stem.empty() ? "trials." : stem + "-trials.");
    const QString file = askWhereToSave(this, tr("Export the Trials"),
                                        qt(suggestion.string()) + extension, {filter});
    try {
        if (!file.isEmpty())
            exportSweep(file.toStdString(), *result_, swept_, document_.folder());
    } catch (const Error& error) {
        QMessageBox box(QMessageBox::Warning, tr("Export the Trials"), error.what(),
                        QMessageBox::Ok, this);
        box.setTextFormat(Qt::PlainText);
        box.exec();
    }
}

QWidget* TunePanel::makeVerdict()
{
    apply_ = new QPushButton;
    apply_->setObjectName("applyBest");
    apply_->setToolTip(tr("Give the notebook the best values, and go to that variant"));
    connect(apply_, &QPushButton::clicked, this, [this] { apply(*result_->best); });
    auto* grid = new QGridLayout;
    grid->setContentsMargins(8, 4, 6, 6);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(0, 1);
    grid->addWidget(best_ = makeParagraph({}, "heading"), 0, 0);
    best_->setAlignment(Qt::AlignVCenter);
    grid->addWidget(apply_, 0, 1);
    grid->addWidget(gain_ = makeParagraph({}, "muted"), 1, 0, 1, 2);
    grid->addWidget(warnings_ = makeParagraph({}, "warning"), 2, 0, 1, 2);
    return makeFrame("bar", grid);
}

void TunePanel::start(bool fresh)
{
    startsAfresh_ = fresh;
    waitsForDevices_ = session_.isSearching();
    if (waitsForDevices_)
        return refresh();
    if (!session_.device()) {
        bases_.clear();
        return take({.error = noDeviceProblem()});
    }
    task_ = session_.beginTask(tr("Tuning"), [this] { sweep_->stop(); });
    bases_ = {session_.basis()};
    swept_ = document_.whole();
    forms_ = {essenceOf(document_.whole())};
    take({});
    SweepRequest request{.run = session_.request(),
                         .variant = document_.variant(),
                         .budget = budget_->text().toDouble(),
                         .timeout = timeout_->text().toDouble(),
                         .cache = TrialCache::userFile(),
                         .fresh = fresh};
    request.run.notebook = document_.whole();
    const auto onEnd = [this](const SweepResult& result) {
        task_.end();
        take(result);
    };
    sweep_ = std::make_unique<Sweep>(
        session_.worker(), std::move(request),
        SweepObserver{task_.reporter(), onEnd, std::bind_front(&TunePanel::take, this)});
}

void TunePanel::take(const SweepResult& result)
{
    result_ = std::make_shared<SweepResult>(result);
    display_->setSweep(result_);
    failure_.clear();
    if (result.error)
        failure_ = form_->showProblem(*result.error)
                       ? tr("Mend the sweep above, then press Tune (F8).")
                       : qt(describe(*result.error, document_.notebook()));
    refresh();
}

bool TunePanel::isOutdated() const
{
    const auto holds = [this](const Basis& basis) {
        const OutsideChanges changes = session_.changesSince(basis);
        return !changes.program && !changes.python && changes.arrays.empty();
    };
    return !bases_.empty() && (std::ranges::none_of(bases_, holds) ||
                               std::ranges::count(forms_, essenceOf(document_.whole())) == 0);
}

Notebook TunePanel::applied(const SweepTrial& trial) const
{
    Notebook whole = document_.whole();
    editVariant(whole, trial.variant, [&](Notebook& view) {
        for (const TakenDefine& taken : result_->taken)
            if (taken.variant == trial.variant)
                adoptDefine(view, taken.name);
        applyValues(view, trial.values);
    });
    return whole;
}

bool TunePanel::isInPlace(const SweepTrial& trial) const
{
    const auto stillOverrides = [&](const TakenDefine& taken) {
        return taken.variant == trial.variant &&
               std::ranges::any_of(document_.sources(), [&](const Document::Source& source) {
                   return withDefineGuarded(source.bytes, taken.name) != source.bytes;
               });
    };
    return trial.variant == document_.variant() && applied(trial) == document_.whole() &&
           std::ranges::none_of(result_->taken, stillOverrides);
}

void TunePanel::apply(std::size_t index)
{
    const SweepTrial& trial = result_->trials.at(index);
    if (!trial.isOk() || task_ || isOutdated() || isInPlace(trial))
        return;
    const Notebook after = applied(trial);
    const QString label = tr("Apply %1").arg(qt(trial.label));
    forms_.push_back(essenceOf(after));
    const bool editsFiles = std::ranges::any_of(result_->taken, [&](const TakenDefine& taken) {
        return taken.variant == trial.variant && !taken.files.empty();
    });
    if (editsFiles)
        document_.undoStack().beginMacro(label);
    document_.editWhole(
        label, [&](Notebook& notebook) { notebook = after; }, trial.variant);
    if (!editsFiles)
        return;
    for (const TakenDefine& taken : result_->taken)
        if (taken.variant == trial.variant)
            guardDefine(document_, taken.name, taken.files);
    document_.undoStack().endMacro();
    bases_.push_back(session_.basis());
    refresh();
}

void TunePanel::refresh()
{
    const SweepResult& result = *result_;
    const bool hasResults = task_ || !result.trials.empty();
    verdict_->setVisible(hasResults);
    display_->setVisible(hasResults);
    empty_->setVisible(!hasResults);
    setRole(empty_, failure_.isEmpty() ? "muted" : "error");
    empty_->setText(waitsForDevices_ ? tr("Tuning starts when the devices have been found.")
                    : !failure_.isEmpty()
                        ? failure_
                        : tr("Press Tune (F8) to find the fastest.\nOnly what gives "
                             "right results can win.\n\nTo compare two kernels, "
                             "choose Notebook > Add Variant."));
    if (!hasResults)
        return;

    const bool outdated = isOutdated();
    display_->setDimmed(outdated);
    best_->setEnabled(!outdated);
    best_->setText(qt(describeBest(result)));
    const SweepTrial* best = result.best && !outdated ? &result.trials[*result.best] : nullptr;
    const bool isInUse = best && isInPlace(*best);
    const bool gains = result.gain ? result.gain->verdict == Comparison::Verdict::Faster : !isInUse;
    apply_->setVisible(result.best.has_value());
    apply_->setEnabled(best && !task_ && !isInUse);
    apply_->setText(isInUse ? tr("In Use") : tr("Apply"));
    setRole(apply_, gains ? "primary" : "");

    const bool hasChanged = essenceOf(document_.whole()) != forms_.front() ||
                            (result.current && result.current->variant != document_.variant());
    const QString gain = qt(describeGain(result, hasChanged));
    gain_->setText(outdated ? tr("These results are out of date. Press Tune (F8) for new ones.")
                            : (gain + ' ' + qt(describeTally(result)) + ' ' + failure_).trimmed());
    const QStringList warnings = toList(result.warnings);
    warnings_->setText(warnings.mid(0, mostWarnings).join('\n'));
    warnings_->setToolTip(plainToolTip(warnings.join('\n')));
    warnings_->setVisible(!warnings.isEmpty() && !outdated);
}

} // namespace kernelpad::ui
