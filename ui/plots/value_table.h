#pragma once

#include <kernelpad/ui/plots/table_cells.h>

#include <QAbstractScrollArea>

namespace kernelpad::ui {

/// Every element, exactly. Unlike QTableView it keeps nothing for each row and counts rows, not
/// pixels, so an array of any size costs the same.
class ValueTable : public QAbstractScrollArea {
    Q_OBJECT

public:
    ValueTable();

    /// Stays where it is if the scene has the same array and size. Null empties the table.
    void present(const std::shared_ptr<const Scene>& scene);
    /// Selects an element and scrolls there, if it is in the slice.
    void goTo(std::size_t flatIndex);
    void copy();

    /// The cell at the top left of the view.
    Cell firstShown() const { return first_; }

signals:
    void elementChosen(std::size_t flatIndex);
    void refused(const QString& message);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    int rowHeight() const;
    int headerWidth() const;
    int columnWidth() const;
    /// How many fit whole.
    std::size_t rowsInView() const;
    std::size_t columnsInView() const;
    QRect rectOf(const Cell& cell) const;
    Cell cellAt(const QPoint& pixel) const;
    bool isSelected(const Cell& cell) const;

    void scrollTo(const Cell& first);
    void select(const Cell& cell, bool extend);
    void paintCell(QPainter& painter, const Cell& cell) const;
    void paintHeaders(QPainter& painter, const Cell& end) const;

    std::optional<TableCells> cells_;
    Cell first_;
    Cell current_;
    Cell anchor_;
    qsizetype longestText_ = 0; ///< that has been in view, so columns only ever widen
    bool settingBars_ = false;
};

} // namespace kernelpad::ui
