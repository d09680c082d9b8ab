#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/wording.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/history_view.h>
#include <kernelpad/ui/timing/speed_tracker.h>
#include <kernelpad/ui/timing/text_table.h>

#include <QDateTime>
#include <QDialog>
#include <QPushButton>

namespace kernelpad::ui {
namespace {

QString shortVerdict(const PastRun& run)
{
    if (!run.isRight)
        return QObject::tr("wrong");
    if (!run.timing || !run.against)
        return {};
    if (!run.timing->difference.empty())
        return QObject::tr("other results");
    if (!comparisonIn(*run.timing))
        return {};
    const Comparison comparison = *comparisonIn(*run.timing);
    switch (comparison.verdict) {
    case Comparison::Verdict::Faster:
        return QObject::tr("%1× faster").arg(qt(formatFigure(comparison.speedUp)));
    case Comparison::Verdict::Slower:
        return QObject::tr("%1× slower").arg(qt(formatFigure(1 / comparison.speedUp)));
    case Comparison::Verdict::Same:
        return QObject::tr("the same");
    default:
        return {};
    }
}

QString timeOf(const PastRun& run)
{
    if (run.timing)
        return qt(describeEstimate(kernelTimeOf(*run.timing)));
    return run.number == 0 ? QString() : qt(formatDuration(run.seconds));
}

} // namespace

HistoryView::HistoryView(SpeedTracker& tracker)
    : tracker_(tracker),
      table_(new TextTable(tr("Run history"),
                           {tr("Run"), tr("What changed"), tr("Kernel time"), tr("Verdict")}, 1,
                           2)),
      pin_(new QPushButton), source_(new QPushButton(tr("Show Source"))),
      restore_(new QPushButton(tr("Restore")))
{
    table_->setObjectName("history");
    table_->setEmptyText(tr("Each run is listed here, with what changed and whether it helped."));
    restore_->setToolTip(
        tr("Bring back this run's source, parameters, arrays and steps. Undo takes it back."));
    QLayout* buttons =
        rowLayout({pin_, source_, restore_, spacer()}, {.margins = {10, 6, 10, 8}, .spacing = 6});
    setLayout(columnLayout({{table_, 1}, buttons}, tight));

    connect(pin_, &QPushButton::clicked, this, [this] {
        const PastRun* baseline = tracker_.history().baseline();
        tracker_.pin(baseline && baseline->number == selected() ? std::nullopt : selected());
    });
    connect(source_, &QPushButton::clicked, this, &HistoryView::showSource);
    connect(table_, &QTreeWidget::itemActivated, this, &HistoryView::showSource);
    connect(restore_, &QPushButton::clicked, this, [this] { tracker_.restore(*selected()); });
    connect(table_, &QTreeWidget::currentItemChanged, this, &HistoryView::updateButtons);
    connect(&tracker, &SpeedTracker::changed, this, &HistoryView::refresh);
    updateButtons();
}

std::optional<std::size_t> HistoryView::selected() const
{
    const QTreeWidgetItem* item = table_->currentItem();
    return item ? std::optional(item->data(0, Qt::UserRole).toULongLong()) : std::nullopt;
}

void HistoryView::refresh()
{
    // The selection follows the latest run, unless the user has picked an older one.
    const bool followsLatest = table_->currentItem() == table_->topLevelItem(0);
    const std::optional<std::size_t> wanted = followsLatest ? std::nullopt : selected();
    const RunHistory& history = tracker_.history();
    table_->clear();
    for (const PastRun& run : history.runs()) {
        const QString date = QLocale().toString(QDateTime::fromString(qt(run.date), Qt::ISODate),
                                                QLocale::ShortFormat);
        const bool isFirst = &run == &history.runs().back();
        const QString change = run.number == 0      ? tr("pinned %1").arg(date)
                               : run.change.empty() ? (isFirst ? tr("first run") : tr("nothing"))
                                                    : qt(run.change);
        QStringList details{change, date, qt(run.device), qt(describeVerdict(run))};
        details.removeAll({});
        QTreeWidgetItem* item =
            table_->addRow({run.number == 0 ? QString() : QString::number(run.number), change,
                            timeOf(run), shortVerdict(run)},
                           details.join('\n'));
        item->setData(0, Qt::UserRole, qulonglong{run.number});
        if (&run == history.baseline()) {
            item->setIcon(3, icon("pin"));
            if (item->text(3).isEmpty())
                item->setText(3, tr("baseline"));
            item->setData(3, Qt::AccessibleDescriptionRole, tr("baseline"));
            item->setSizeHint(3, {}); // to fit the icon
        }
        if (run.number == wanted || !table_->currentItem())
            table_->setCurrentItem(item);
    }
    updateButtons();
}

void HistoryView::updateButtons()
{
    const PastRun* baseline = tracker_.history().baseline();
    pin_->setText(baseline && baseline->number == selected() ? tr("Unpin") : tr("Pin"));
    for (QPushButton* button : {pin_, source_, restore_})
        button->setEnabled(selected().has_value());
}

void HistoryView::showSource()
{
    const PastRun& run = *tracker_.history().find(*selected());
    std::vector<EditorSource> sources;
    if (!run.version.notebook.program.source.empty())
        sources.push_back({inlineSourceName, run.version.notebook.program.source});
    for (const auto& [file, bytes] : run.version.files)
        sources.push_back({file.lexically_proximate(run.version.folder).string(), bytes});

    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(run.number == 0 ? tr("Source of the Baseline")
                                           : tr("Source of Run %1").arg(run.number));
    auto* editor = new EditorPanel;
    editor->setSources(sources);
    for (const EditorSource& source : sources)
        editor->editorOf(source.name)->setReadOnly(true);
    dialog->setLayout(columnLayout({editor}));
    dialog->resize(600, 480);
    dialog->show();
}

} // namespace kernelpad::ui
