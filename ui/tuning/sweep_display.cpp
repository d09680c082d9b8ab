#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/tuning/sweep_chart.h>
#include <kernelpad/ui/tuning/sweep_display.h>

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QSortFilterProxyModel>
#include <QTreeView>

namespace kernelpad::ui {
namespace {

/// A compiler's complaints can fill a page; the tool tip has them all.
constexpr qsizetype longestDetail = 360;

} // namespace

SweepDisplay::SweepDisplay()
    : QSplitter(Qt::Vertical), bars_(new SweepChart), choice_(new QComboBox),
      hint_(makeLabel({}, "muted")), plot_(new SweepChart), model_(new TrialModel(this)),
      sorted_(new QSortFilterProxyModel(this)), table_(new QTreeView), detail_(makeParagraph())
{
    bars_->setObjectName("variantBars");
    bars_->setAccessibleName(tr("The best time of each variant"));
    plot_->setObjectName("sweepPlot");
    plot_->setAccessibleName(tr("Plot of the sweep"));
    choice_->setObjectName("sweepView");
    choice_->setAccessibleName(tr("What to plot"));
    choice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    choice_->setMaximumWidth(260);
    hint_->setMinimumWidth(1);

    sorted_->setSourceModel(model_);
    sorted_->setSortRole(TrialModel::sortRole);
    table_->setObjectName("trials");
    table_->setAccessibleName(tr("All that was tried"));
    table_->setModel(sorted_);
    showAsTable(table_, TrialModel::Label);
    shortenCellsOf(table_);
    table_->setUniformRowHeights(true);
    table_->setAllColumnsShowFocus(true);
    table_->setSortingEnabled(true);
    table_->setMinimumHeight(70);
    table_->setProperty("role", "rows");
    table_->header()->setSortIndicatorShown(false);
    detail_->setObjectName("trialDetail");
    detail_->setMargin(8);

    addWidget(charts_ = makeColumn({bars_, makeBar({choice_, {hint_, 1}}), {plot_, 1}}));
    addWidget(makeColumn({{table_, 1}, detail_}));
    setChildrenCollapsible(false);
    setHandleWidth(1);

    for (const SweepChart* chart : {bars_, plot_})
        connect(chart, &SweepChart::picked, this, [this](std::size_t trial) {
            table_->setCurrentIndex(
                sorted_->mapFromSource(model_->index(static_cast<int>(trial), 0)));
        });
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (const std::optional<std::size_t> trial = selected()) {
            follows_ = false;
            showViewOf(*trial);
        }
        showSelection();
    });
    connect(table_, &QTreeView::activated, this, [this](const QModelIndex& index) {
        emit activated(sorted_->mapToSource(index).row());
    });
    connect(choice_, &QComboBox::activated, this, [this] {
        follows_ = false;
        showView();
    });
    setSweep(sweep_);
}

void SweepDisplay::setSweep(const SharedSweep& sweep)
{
    const bool isNew = sweep_->spaces.empty() || sweep->spaces.empty();
    sweep_ = sweep;
    if (isNew) {
        views_ = viewsOf(*sweep);
        follows_ = true;
        choice_->clear();
        for (const SweepView& view : views_)
            choice_->addItem(qt(view.title));
        table_->sortByColumn(sweep->variesSize ? TrialModel::Label : TrialModel::Time,
                             Qt::AscendingOrder);
    }
    model_->setSweep(sweep);
    bars_->setSweep(sweep, {});
    const bool hasBars = bars_->grid().rows.size() > 1 && (!sweep->variesSize || views_.empty());
    bars_->setVisible(hasBars);
    choice_->parentWidget()->setVisible(views_.size() > 1);
    plot_->setVisible(!views_.empty());
    charts_->setVisible(hasBars || !views_.empty());
    if (isNew)
        setSizes({views_.empty() ? 1 : 330, 190});
    if (follows_ && sweep->best)
        showViewOf(*sweep->best);
    showView();
    showSelection();
}

void SweepDisplay::setDimmed(bool dimmed)
{
    bars_->setDimmed(dimmed);
    plot_->setDimmed(dimmed);
    model_->setDimmed(dimmed);
    table_->viewport()->update();
}

std::optional<std::size_t> SweepDisplay::selected() const
{
    const QModelIndexList rows = table_->selectionModel()->selectedRows();
    return rows.isEmpty() ? std::nullopt
                          : std::optional<std::size_t>(sorted_->mapToSource(rows.front()).row());
}

void SweepDisplay::showSelection()
{
    const std::optional<std::size_t> index = selected();
    bars_->setSelected(index);
    plot_->setSelected(index);
    detail_->setVisible(index.has_value());
    if (!index)
        return;
    const SweepTrial& trial = sweep_->trials.at(*index);
    const QString full = explain(trial, countsFlops(*sweep_));
    const QString brief = full.section('\n', 0, 4).left(longestDetail);
    detail_->setText(trial.isOk()    ? full + tr(" Enter applies it.")
                     : brief == full ? full
                                     : brief + "…");
    detail_->setToolTip(brief == full ? "" : plainToolTip(full));
    setRole(detail_, trial.isOk()                           ? "muted"
                     : trial.status == VariantStatus::Wrong ? "warning"
                                                            : "error");
}

void SweepDisplay::showViewOf(std::size_t trial)
{
    const auto hasIt = [&](const SweepView& view) {
        return std::ranges::count(view.spaces, sweep_->trials.at(trial).space) > 0;
    };
    const auto view = std::ranges::find_if(views_, hasIt);
    if (view == views_.end() || hasIt(views_.at(choice_->currentIndex())))
        return;
    choice_->setCurrentIndex(static_cast<int>(view - views_.begin()));
    showView();
}

void SweepDisplay::showView()
{
    if (views_.empty())
        return;
    const SweepView& view = views_.at(choice_->currentIndex());
    plot_->setSweep(sweep_, view);
    const bool hidesAxes = std::ranges::any_of(view.spaces, [&](std::size_t space) {
        return sweep_->spaces[space].axes.size() > (view.down.empty() ? 1U : 2U);
    });
    hint_->setText(hidesAxes ? tr(" each the best over the rest") : "");
}

} // namespace kernelpad::ui
