#pragma once

#include <kernelpad/trace/datum.h>

#include <QWidget>

#include <functional>

class QLabel;
class QTableView;
class QToolButton;

namespace kernelpad::ui {

/// One value for each work-item of a group, or for each element of an array.
struct GridValues {
    QString title;
    std::vector<Datum> cells; ///< each named as the read-out should call it
    std::vector<bool> isIdle; ///< whether each work-item skips the line; may be empty
    std::size_t columns = 0;  ///< 0 for a list, which is wrapped into rows
    std::optional<std::size_t> current;
};

/// Shows the values as a table, or as a picture of their colours.
class ValueGrid : public QWidget {
    Q_OBJECT

public:
    ValueGrid();

    void display(GridValues values);
    const GridValues& values() const;

signals:
    /// The user has clicked a cell, or pressed Enter on it.
    void cellChosen(std::size_t index);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class Model;

    void arrange();
    void readOut(const QModelIndex& index);

    Model* model_;
    QLabel* title_;
    QToolButton* picture_;
    QTableView* table_;
    QLabel* readOut_;
    bool isPictureChosen_ = false;
};

} // namespace kernelpad::ui
