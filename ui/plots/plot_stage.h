#pragma once

#include <kernelpad/notebook/editing/controls.h>
#include <kernelpad/ui/plots/plot_choice.h>
#include <kernelpad/ui/plots/scene_loader.h>

#include <QStackedWidget>
#include <QTimer>

class QLabel;

namespace kernelpad::ui {

class PlotCanvas;
class ProgressStrip;
class ValueTable;

/// The middle of the panel: one of the four views, or a message. The last plot stays until the next
/// is complete, so nothing flickers.
class PlotStage : public QStackedWidget {
    Q_OBJECT

public:
    PlotStage();

    /// `choice` has been adapted to the item, which has elements.
    void showPlot(const std::shared_ptr<const PlotItem>& item, const PlotChoice& choice);
    void showMessage(const QString& text);
    /// Makes the table scroll to an element, if it is the view.
    void goTo(std::size_t flatIndex);
    void keepOnly(std::vector<Array> arrays) { loader_.keepOnly(std::move(arrays)); }

    /// As in PlotCanvas, for the map.
    void setDriving(bool driving);

    /// The plot in view; null for the table or a message.
    PlotCanvas* canvas() const;
    /// The same, after waiting for what was last asked for.
    PlotCanvas* finishedCanvas();

signals:
    void zoomChanged(const kernelpad::ui::Zoom& zoom);
    void markDismissed();
    void gestured(const kernelpad::Gesture& gesture);
    /// By a click, or in the table by the keys too.
    void elementChosen(std::size_t flatIndex);
    void refused(const QString& message);
    void drawn();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void present(const std::shared_ptr<const Scene>& scene);
    void turnTo(QWidget* page);
    void reportProgress();
    bool showsWhatIsWanted() const
    {
        return shownName_ == wantedName_ && shownView_ == wantedView_;
    }

    SceneLoader loader_;
    std::map<View, PlotCanvas*> canvases_;
    ValueTable* table_;
    QLabel* message_;
    ProgressStrip* progress_;
    QTimer progressTimer_;

    QString wantedName_;
    View wantedView_ = View::Line;
    Zoom zoom_;
    std::optional<std::size_t> marked_;
    QString shownName_;
    std::optional<View> shownView_;
    bool drawnIsDue_ = false;
};

} // namespace kernelpad::ui
