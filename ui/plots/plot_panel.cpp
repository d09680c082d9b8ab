#include <kernelpad/ui/plots/notice_bars.h>
#include <kernelpad/ui/plots/options_bar.h>
#include <kernelpad/ui/plots/picture_file.h>
#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/plots/plot_stage.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/plots/slice_bar.h>
#include <kernelpad/ui/plots/summary_footer.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>
#include <QMetaMethod>
#include <QToolButton>

namespace kernelpad::ui {

PlotPanel::PlotPanel(QWidget* parent)
    : QWidget(parent), header_(makeBar()), chooser_(new QComboBox), options_(new OptionsBar),
      slices_(new SliceBar), stage_(new PlotStage), problem_(makeLabel({}, "error")),
      failures_(new FailureBar), footer_(new SummaryFooter)
{
    setAccessibleName(tr("Plots"));
    buildHeader();
    problem_->setWordWrap(true);
    problem_->setContentsMargins(10, 4, 10, 4);
    problem_->setMinimumWidth(1);
    problem_->hide();

    setLayout(columnLayout({header_, options_, slices_, {stage_, 1}, problem_, failures_, footer_},
                           tight));
    connectControls();
    refresh();
}

void PlotPanel::buildHeader()
{
    auto* row = static_cast<QHBoxLayout*>(header_->layout());
    row->setSpacing(2);
    chooser_->setAccessibleName(tr("Array to plot"));
    chooser_->setToolTip(chooser_->accessibleName());
    chooser_->setPlaceholderText(tr("No arrays"));
    chooser_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    chooser_->setMinimumContentsLength(6);
    chooser_->setMaximumWidth(160);
    row->addWidget(chooser_, 100);
    row->addSpacing(4);
    row->addStretch(1);
    connect(chooser_, &QComboBox::textActivated, this, &PlotPanel::showArray);

    for (const View view : allViews) {
        viewButtons_[view] = makeTabButton(viewName(view), purposeOf(view));
        row->addWidget(viewButtons_[view]);
        connect(viewButtons_[view], &QToolButton::clicked, this, [this, view] {
            change([view](PlotChoice& choice) {
                choice.view = view;
                choice.viewIsChosen = true;
            });
            if (const auto marked = choices_[currentName()].marked)
                stage_->goTo(*marked);
        });
    }

    row->addWidget(makeMenuButton("more", tr("Export, save and more"),
                                  [this](QMenu* menu) { fillMenu(*menu); }));
}

void PlotPanel::connectControls()
{
    connect(options_, &OptionsBar::roleClicked, this,
            [this](Role role) { change([role](PlotChoice& choice) { choice.toggle(role); }); });
    connect(options_, &OptionsBar::logToggled, this, [this](bool on) {
        change([on](PlotChoice& choice) {
            (choice.view == View::Histogram ? choice.style.logCounts : choice.style.logValues) = on;
        });
    });
    connect(options_, &OptionsBar::fitClicked, this, [this] {
        change([](PlotChoice& choice) {
            choice.current().zoom = {};
            choice.marked.reset();
        });
    });
    connect(options_, &OptionsBar::indexEntered, this, [this](const QString& text) {
        attempt([&] { showElement(currentName(), parseIndex(text, latestOf(*current_).shape())); });
    });

    connect(slices_, &SliceBar::partChosen, this,
            [this](Part part) { change([part](PlotChoice& choice) { choice.part = part; }); });
    connect(slices_, &SliceBar::axesChosen, this, [this](const Axes& axes) {
        change([&](PlotChoice& choice) { choice.current() = {axes, {}}; });
    });
    connect(slices_, &SliceBar::positionChosen, this, [this](std::size_t axis, std::size_t place) {
        change([&](PlotChoice& choice) { choice.position.at(axis) = place; });
    });

    connect(stage_, &PlotStage::zoomChanged, this, [this](const Zoom& zoom) {
        change([&](PlotChoice& choice) { choice.current().zoom = zoom; });
    });
    connect(stage_, &PlotStage::markDismissed, this,
            [this] { choices_[currentName()].marked.reset(); });
    connect(stage_, &PlotStage::elementChosen, this, [this](std::size_t index) {
        problem_->hide();
        failures_->display(*current_, choices_[currentName()].marked = index);
    });
    connect(failures_, &FailureBar::whyClicked, this, &PlotPanel::askWhy);
    connect(stage_, &PlotStage::gestured, this, &PlotPanel::gestured);
    connect(stage_, &PlotStage::refused, this, &PlotPanel::showProblem);
    connect(stage_, &PlotStage::drawn, this, &PlotPanel::drawn);
    connect(failures_, &FailureBar::elementChosen, this,
            [this](std::size_t index) { showElement(currentName(), index); });
}

void PlotPanel::fillMenu(QMenu& menu)
{
    menu.clear();
    const bool plotted = stage_->canvas() != nullptr;
    menu.addAction(tr("&Export Picture…"), this,
                   [this] {
                       if (const QString path = askForPicturePath(this, currentName());
                           !path.isEmpty())
                           attempt([&] { exportPicture(path); });
                   })
        ->setEnabled(plotted);
    menu.addAction(icon("copy"), tr("&Copy Picture"), this,
                   [this] {
                       if (PlotCanvas* canvas = stage_->finishedCanvas())
                           QGuiApplication::clipboard()->setImage(canvas->picture());
                   })
        ->setEnabled(plotted);
    if (isSignalConnected(QMetaMethod::fromSignal(&PlotPanel::saveRequested)))
        menu.addAction(icon("save"), tr("&Save Values…"), this,
                       [this] { emit saveRequested(currentName()); })
            ->setEnabled(current_ && current_->hasValues());
    if (current_ && current_->expected) {
        QAction* action =
            menu.addAction(tr("Compare with Ex&pected Values"), this, [this](bool on) {
                change([on](PlotChoice& choice) { choice.wantsExpected = on; });
            });
        action->setCheckable(true);
        action->setChecked(choices_[currentName()].wantsExpected);
    }
    if (!plotted)
        return;

    menu.addSeparator();
    const PlotChoice& shown = choices_[currentName()];
    const auto addOption = [&](const QString& text, bool PlotStyle::*option, bool applies) {
        QAction* action = menu.addAction(text, this, [this, option](bool on) {
            change([&](PlotChoice& choice) { choice.style.*option = on; });
        });
        action->setCheckable(true);
        action->setChecked(shown.style.*option);
        action->setEnabled(applies);
    };
    const bool picture = shown.view == View::Map && shown.current().axes.channels;
    addOption(tr("Logarithmic &Values"), &PlotStyle::logValues, !picture);
    addOption(tr("Logarithmic C&ounts"), &PlotStyle::logCounts, shown.view == View::Histogram);
    addOption(tr("&Grey Map"), &PlotStyle::grey, shown.view == View::Map && !picture);
}

void PlotPanel::setItems(std::vector<PlotItem> items)
{
    // Most edits change no array, and a drag makes a hundred edits a second.
    if (std::ranges::equal(items, items_, [](const PlotItem& item, const auto& shown) {
            return areDrawnAlike(item, *shown);
        }))
        return;
    items_.clear();
    std::vector<Array> arrays;
    bool sameNames = std::ssize(items) == chooser_->count();
    for (PlotItem& item : items) {
        sameNames = sameNames && item.name == chooser_->itemText(static_cast<int>(items_.size()));
        for (const auto* array :
             {&item.before, &item.after, &item.unwritten, &item.failed, &item.expected})
            if (*array)
                arrays.push_back(**array);
        items_.push_back(std::make_shared<const PlotItem>(std::move(item)));
    }
    stage_->keepOnly(std::move(arrays));
    // Refilling the list would disturb it while it is open.
    if (!sameNames) {
        chooser_->clear();
        for (const auto& item : items_)
            chooser_->addItem(item->name);
    }
    chooseDefaultArray();
    refresh();
}

void PlotPanel::chooseDefaultArray()
{
    const auto last = find(currentName());
    current_ = find(wanted_);
    if (current_ || items_.empty())
        return;
    const auto best =
        *std::ranges::max_element(items_, {}, [](const auto& item) { return interestOf(*item); });
    current_ = last && interestOf(*last) == interestOf(*best) ? last : best;
}

std::shared_ptr<const PlotItem> PlotPanel::find(const QString& name) const
{
    const auto found = std::ranges::find(items_, name, &PlotItem::name);
    return found == items_.end() ? nullptr : *found;
}

void PlotPanel::showArray(const QString& name)
{
    if (const auto item = find(name)) {
        current_ = item;
        change([](PlotChoice&) {});
    } else {
        wanted_ = name;
    }
}

void PlotPanel::forgetChoices()
{
    choices_.clear();
    wanted_.clear();
}

void PlotPanel::setEmptyText(const QString& text)
{
    if (std::exchange(emptyText_, text) != text && !current_)
        refresh();
}

void PlotPanel::showElement(const QString& name, std::size_t flatIndex)
{
    const auto item = find(name);
    if (!item || !item->hasValues() || flatIndex >= latestOf(*item).size())
        return showArray(name);
    current_ = item;
    change([&](PlotChoice& choice) {
        choice.adaptTo(latestOf(*item));
        choice.reveal(flatIndex);
    });
    stage_->goTo(flatIndex);
}

void PlotPanel::askWhy()
{
    const std::optional<std::size_t> marked =
        current_ ? choices_[currentName()].marked : std::nullopt;
    const std::optional<std::size_t> index = marked || !current_ ? marked : current_->firstMismatch;
    if (current_ && current_->origin != PlotItem::Origin::Run)
        showProblem(
            tr("The debugger starts from an array of a whole run. Press F5, and choose one."));
    else if (!index || !current_->after)
        showProblem(tr("Run the notebook, and choose an element in the plot or the table first."));
    else if (current_->isUnwritten(*index))
        showProblem(tr("No work-item wrote this element. See that the global size covers the "
                       "array, and that no test or index skips it."));
    else
        emit whyAsked(currentName(), *index);
}

QString PlotPanel::currentName() const
{
    return current_ ? current_->name : QString();
}

void PlotPanel::exportPicture(const QString& path)
{
    writePicture(finishedCanvas(), path);
}

QImage PlotPanel::plainPicture()
{
    return finishedCanvas().plainPicture();
}

void PlotPanel::setDriving(bool driving)
{
    stage_->setDriving(driving);
}

PlotCanvas& PlotPanel::finishedCanvas()
{
    PlotCanvas* canvas = stage_->finishedCanvas();
    if (!canvas)
        throw Error(ErrorKind::Usage, "There is no plot to export. Choose an array that has "
                                      "values, and the view Line, Histogram or Map.");
    return *canvas;
}

void PlotPanel::change(const std::function<void(PlotChoice&)>& edit)
{
    if (!current_)
        return;
    wanted_ = current_->name;
    problem_->hide();
    edit(choices_[wanted_]);
    refresh();
}

void PlotPanel::refresh()
{
    chooser_->setEnabled(current_ != nullptr);
    const auto row = std::ranges::find(items_, current_) - items_.begin();
    if (current_ && chooser_->currentIndex() != row)
        chooser_->setCurrentIndex(static_cast<int>(row));

    const bool filled = current_ && current_->hasValues();
    options_->setVisible(filled);
    footer_->setVisible(filled);
    if (!filled) {
        slices_->hide();
        failures_->hide();
        for (const auto& [view, button] : viewButtons_) {
            button->setEnabled(false);
            button->setChecked(false);
            button->setToolTip(tr("There are no values to show yet."));
        }
        return stage_->showMessage(
            current_
                ? tr("%1 has no values yet.\nPress Run (F5) to compute them.").arg(current_->name)
                : emptyText_);
    }

    const Array& array = latestOf(*current_);
    PlotChoice& choice = choices_[current_->name];
    choice.adaptTo(array);
    for (const auto& [view, button] : viewButtons_) {
        const QString objection = whyNot(view, array);
        button->setEnabled(objection.isEmpty());
        button->setChecked(objection.isEmpty() && view == choice.view);
        button->setToolTip(objection.isEmpty() ? purposeOf(view) : objection);
    }
    viewButtons_[View::Line]->setText(current_->against ? tr("Points") : viewName(View::Line));
    const std::shared_ptr<const PlotItem> shown = choice.compared(current_);
    options_->display(*shown, choice);
    slices_->display(array, choice);
    failures_->display(*current_, choice.marked);
    footer_->setItem(*current_);
    // The plot is drawn at once, so it should have its final size first.
    layout()->activate();
    if (array.size() == 0)
        stage_->showMessage(tr("%1 has no elements.\nGive each of its axes a length above zero.")
                                .arg(current_->name));
    else
        stage_->showPlot(shown, choice);
}

void PlotPanel::showProblem(const QString& message)
{
    problem_->setText(message);
    problem_->show();
}

void PlotPanel::attempt(const std::function<void()>& action)
{
    try {
        problem_->hide();
        action();
    } catch (const Error& error) {
        showProblem(qt(error.what()));
    }
}

} // namespace kernelpad::ui
