#include <kernelpad/ui/plots/histogram_canvas.h>
#include <kernelpad/ui/plots/line_canvas.h>
#include <kernelpad/ui/plots/map_canvas.h>
#include <kernelpad/ui/plots/notice_bars.h>
#include <kernelpad/ui/plots/plot_stage.h>
#include <kernelpad/ui/plots/points_canvas.h>
#include <kernelpad/ui/plots/value_table.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QLabel>

namespace kernelpad::ui {

PlotStage::PlotStage()
    : canvases_{{View::Line, new LineCanvas},
                {View::Histogram, new HistogramCanvas},
                {View::Map, new MapCanvas},
                {View::Points, new PointsCanvas}},
      table_(new ValueTable), message_(makeLabel({}, "muted")), progress_(new ProgressStrip(this))
{
    setMinimumSize(240, 150);
    message_->setAlignment(Qt::AlignCenter);
    message_->setWordWrap(true);
    message_->setMargin(24);
    message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    message_->installEventFilter(this);
    addWidget(message_);

    table_->viewport()->installEventFilter(this);
    addWidget(table_);
    connect(table_, &ValueTable::refused, this, &PlotStage::refused);
    connect(table_, &ValueTable::elementChosen, this, &PlotStage::elementChosen);

    for (const auto& [view, plot] : canvases_) {
        plot->installEventFilter(this);
        addWidget(plot);
        // While the next plot is on its way, the user may still be moving the last one.
        connect(plot, &PlotCanvas::zoomChanged, this, [this](const Zoom& zoom) {
            if (showsWhatIsWanted())
                emit zoomChanged(zoom);
        });
        connect(plot, &PlotCanvas::gestured, this, &PlotStage::gestured);
        connect(plot, &PlotCanvas::markDismissed, this, &PlotStage::markDismissed);
        connect(plot, &PlotCanvas::elementChosen, this, &PlotStage::elementChosen);
    }

    connect(&loader_, &SceneLoader::ready, this, &PlotStage::present);
    connect(&loader_, &SceneLoader::failed, this, &PlotStage::showMessage);
    progressTimer_.setInterval(150);
    connect(&progressTimer_, &QTimer::timeout, this, &PlotStage::reportProgress);
    connect(progress_, &ProgressStrip::stopClicked, this,
            [this] { showMessage(tr("The plot was stopped. Choose a view to start it again.")); });
}

void PlotStage::showPlot(const std::shared_ptr<const PlotItem>& item, const PlotChoice& choice)
{
    wantedName_ = item->name;
    Scene scene = sceneOf(item, choice);
    wantedView_ = scene.view;
    zoom_ = choice.current().zoom;
    marked_ = choice.marked;
    drawnIsDue_ = true;
    loader_.request(std::move(scene));
    if (loader_.busy() && !progressTimer_.isActive())
        progressTimer_.start();
}

void PlotStage::showMessage(const QString& text)
{
    loader_.stop();
    drawnIsDue_ = true;
    message_->setText(text);
    turnTo(message_);
}

void PlotStage::goTo(std::size_t flatIndex)
{
    table_->goTo(flatIndex);
}

void PlotStage::setDriving(bool driving)
{
    canvases_.at(View::Map)->setDriving(driving);
}

PlotCanvas* PlotStage::canvas() const
{
    return qobject_cast<PlotCanvas*>(currentWidget());
}

PlotCanvas* PlotStage::finishedCanvas()
{
    loader_.finish();
    return canvas();
}

void PlotStage::present(const std::shared_ptr<const Scene>& scene)
{
    if (scene->view == View::Table) {
        turnTo(table_);
        table_->present(scene);
    } else {
        turnTo(canvases_[scene->view]);
        canvas()->present(scene, zoom_, marked_);
    }
    shownName_ = scene->item->name;
    shownView_ = scene->view;
}

void PlotStage::turnTo(QWidget* page)
{
    // A hidden view would keep its arrays, which may be gigabytes, alive.
    if (page != table_)
        table_->present(nullptr);
    for (const auto& [view, plot] : canvases_)
        if (page != plot)
            plot->present(nullptr, {}, std::nullopt);
    shownView_.reset();
    setCurrentWidget(page);
    page->update();
    if (loader_.busy()) {
        progress_->raise();
    } else {
        progressTimer_.stop();
        progress_->hide();
    }
}

void PlotStage::reportProgress()
{
    if (!showsWhatIsWanted()) {
        message_->setText(tr("Plotting %1…").arg(wantedName_));
        turnTo(message_);
    }
    progress_->display(loader_.progress());
}

bool PlotStage::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Paint && drawnIsDue_ && !loader_.busy()) {
        drawnIsDue_ = false;
        // By the time this runs the painting is over, but something newer may have been asked for.
        const auto report = [this] {
            if (!drawnIsDue_)
                emit drawn();
        };
        QMetaObject::invokeMethod(this, report, Qt::QueuedConnection);
    }
    return QStackedWidget::eventFilter(watched, event);
}

} // namespace kernelpad::ui
