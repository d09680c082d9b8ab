#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/play/play_bar.h>
#include <kernelpad/ui/play/player.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/results/ask_bar.h>
#include <kernelpad/ui/results/results_view.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QSplitter>
#include <QToolButton>

namespace kernelpad::ui {

ResultsView::ResultsView(Document& document, Session& session, Player& player)
    : document_(document), session_(session), player_(player), row_(new QSplitter),
      sideBySide_(new QAction(icon("columns"), tr("&Two Plots Side by Side"), this)),
      play_(new PlayBar(document, session, player, [this] { return plots().plainPicture(); }))
{
    sideBySide_->setObjectName("sideBySide");
    sideBySide_->setCheckable(true);
    sideBySide_->setIconVisibleInMenu(false);
    sideBySide_->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_K);
    sideBySide_->setToolTip(tr("Two plots side by side (Ctrl+Shift+K)"));
    ask_ = new AskBar(document, session, makeActionButton(sideBySide_));
    row_->setChildrenCollapsible(false);
    row_->setHandleWidth(1);
    addPanel();
    setLayout(columnLayout({{row_, 1}, play_, ask_}, tight));

    connect(sideBySide_, &QAction::toggled, this, &ResultsView::showSecond);
    connect(ask_, &AskBar::itemsChanged, this, &ResultsView::refresh);
    connect(ask_, &AskBar::plotWanted, this, [this](const QString& name) {
        (sideBySide_->isChecked() ? *secondPlots() : plots()).showArray(name);
    });
    for (const auto signal : {&Session::stateChanged, &Session::frameShown})
        connect(&session, signal, this, &ResultsView::refresh);
    connect(&player, &Player::changed, this, &ResultsView::updateMouseDriving);
    connect(&document, &Document::changed, this, &ResultsView::updateMouseDriving);
    connect(&document, &Document::replaced, this, [this] {
        sideBySide_->setChecked(false);
        for (PlotPanel* panel : panels_)
            panel->forgetChoices();
    });
}

void ResultsView::addPanel()
{
    PlotPanel* panel = panels_.emplace_back(new PlotPanel);
    row_->addWidget(panel);
    connect(panel, &PlotPanel::saveRequested, this, &ResultsView::saveRequested);
    connect(panel, &PlotPanel::whyAsked, this, &ResultsView::whyAsked);
    connect(panel, &PlotPanel::gestured, &player_, &Player::apply);
}

/// The second plot starts on the array that follows the first plot's in the list.
void ResultsView::showSecond(bool shown)
{
    if (!secondPlots())
        addPanel();
    secondPlots()->setVisible(shown);
    secondPlots()->setItems({});
    refresh();
    updateMouseDriving();
    const std::vector<PlotItem> all = items();
    if (!shown || all.empty())
        return;
    row_->setSizes({1'000, 1'000});
    const auto first = std::ranges::find(all, plots().currentName(), &PlotItem::name);
    secondPlots()->showArray((all.end() - first > 1 ? first + 1 : all.begin())->name);
}

void ResultsView::updateMouseDriving()
{
    for (PlotPanel* panel : panels_)
        panel->setDriving(player_.followsEdits() && !describeMouse(document_.notebook()).empty());
}

QWidget& ResultsView::askLine() const
{
    return *ask_;
}

QList<QAction*> ResultsView::playActions() const
{
    return play_->actions();
}

std::vector<PlotItem> ResultsView::items() const
{
    std::vector<PlotItem> all = plotItems(document_.notebook(), session_.state());
    std::ranges::move(ask_->plotItems(), std::back_inserter(all));
    return all;
}

void ResultsView::refresh()
{
    const std::vector<PlotItem> all = items();
    for (PlotPanel* panel : panels_) {
        if (panel != panels_.front() && !sideBySide_->isChecked())
            continue;
        panel->setEmptyText(
            document_.notebook().arrays.empty()
                ? tr("Nothing to plot yet.\nAdd an array, or drop an array file on the window.")
                : tr("Nothing to plot yet.\nPress Run (F5) to see the arrays."));
        panel->setItems(all);
    }
}

} // namespace kernelpad::ui
