#pragma once

#include <kernelpad/ui/plots/plot_item.h>

#include <QWidget>

class QComboBox;

namespace kernelpad::ui {

/// Shows one of the notebook's arrays as a line, a histogram, a map or a table.
class PlotPanel : public QWidget {
    Q_OBJECT

public:
    explicit PlotPanel(QWidget* parent = nullptr);

    /// Replaces the arrays. The chosen array, view, zoom and slice stay where they still apply, and
    /// elements that were shown before are not read again, so this is cheap to call often.
    void setItems(std::vector<PlotItem> items);
    /// Chooses an array; an unknown name changes nothing.
    void showArray(const QString& name);
    /// Chooses an array, and zooms or scrolls to one of its elements.
    void showElement(const QString& name, std::size_t flatIndex);
    /// Empty while there are no arrays.
    QString currentName() const;

    /// Writes the plot as PDF if `path` ends in .pdf, and as PNG otherwise. Throws an Error if
    /// there is no plot or the file can't be written.
    void exportPicture(const QString& path);

signals:
    /// The user wants this array's values in a file.
    void saveRequested(const QString& name);
    /// What was last asked for, by setItems or by the user, has been painted.
    void drawn();

private:
    QComboBox* chooser_;
};

} // namespace kernelpad::ui
