#pragma once

#include <kernelpad/notebook/editing/controls.h>
#include <kernelpad/ui/plots/plot_choice.h>
#include <kernelpad/ui/plots/plot_item.h>

#include <QWidget>

class QComboBox;
class QFrame;
class QLabel;
class QMenu;
class QToolButton;

namespace kernelpad::ui {

class FailureBar;
class OptionsBar;
class PlotCanvas;
class PlotStage;
class SliceBar;
class SummaryFooter;

/// Shows one of the notebook's arrays as a line, a histogram, a map or a table.
class PlotPanel : public QWidget {
    Q_OBJECT

public:
    explicit PlotPanel(QWidget* parent = nullptr);

    /// Replaces the arrays. The chosen array, view, zoom and slice stay where they still apply, and
    /// elements that were shown before are not read again, so this is cheap to call often.
    /// Until the user chooses an array, it shows one that failed a check or that a kernel wrote.
    void setItems(std::vector<PlotItem> items);
    /// Chooses an array; one that isn't there yet is shown when it comes.
    void showArray(const QString& name);
    /// For when the arrays are another notebook's, whatever their names.
    void forgetChoices();
    /// What it says while it has no arrays.
    void setEmptyText(const QString& text);
    /// Chooses an array, and zooms or scrolls to one of its elements.
    void showElement(const QString& name, std::size_t flatIndex);
    /// Emits `whyAsked` for the chosen element, or else for the first that fails.
    void askWhy();
    /// Empty while there are no arrays.
    QString currentName() const;

    /// Writes the plot as PDF if `path` ends in .pdf, and as PNG otherwise. Throws an Error if
    /// there is no plot or the file can't be written.
    void exportPicture(const QString& path);
    /// See PlotCanvas::plainPicture. Throws an Error if there is no plot.
    QImage plainPicture();
    /// See PlotCanvas::setDriving.
    void setDriving(bool driving);

    QSize sizeHint() const override { return {470, 430}; }

signals:
    /// The user wants this array's values in a file.
    void saveRequested(const QString& name);
    /// The user wants to see the work-item that wrote this element.
    void whyAsked(const QString& name, std::size_t flatIndex);
    void gestured(const kernelpad::Gesture& gesture);
    /// What was last asked for, by setItems or by the user, has been painted.
    void drawn();

private:
    void buildHeader();
    void connectControls();
    void fillMenu(QMenu& menu);
    void chooseDefaultArray();
    std::shared_ptr<const PlotItem> find(const QString& name) const;
    /// Applies one of the user's choices to the current array.
    void change(const std::function<void(PlotChoice&)>& edit);
    void refresh();
    PlotCanvas& finishedCanvas();
    void showProblem(const QString& message);
    /// Shows the Error, if `action` throws one.
    void attempt(const std::function<void()>& action);

    std::vector<std::shared_ptr<const PlotItem>> items_;
    std::map<QString, PlotChoice> choices_;
    QString emptyText_ =
        tr("Nothing to plot yet.\nAdd an array, or drop a .npy or CSV file on the window.");
    QString wanted_; ///< the array that the user last chose or worked with
    std::shared_ptr<const PlotItem> current_;

    QFrame* header_;
    QComboBox* chooser_;
    std::map<View, QToolButton*> viewButtons_;
    OptionsBar* options_;
    SliceBar* slices_;
    PlotStage* stage_;
    QLabel* problem_;
    FailureBar* failures_;
    SummaryFooter* footer_;
};

} // namespace kernelpad::ui
