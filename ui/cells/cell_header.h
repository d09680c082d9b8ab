#pragma once

#include <kernelpad/ui/cells/cell_spec.h>
#include <kernelpad/ui/session/status.h>

#include <QAbstractButton>

namespace kernelpad::ui {

/// The shape and colour of a state; the shapes differ, so colour is never the only signal.
QIcon stateIcon(CellState state, bool warns, const QPalette& palette);

/// A cell's one line: state, title, summary and figure. Pressing it opens or closes the cell.
class CellHeader : public QAbstractButton {
public:
    CellHeader();

    void setContent(const CellSpec& spec, const CellStatus& status);
    /// Calls `onDrag` while the header is dragged, with the offset from where the drag began. Each
    /// drag starts with a call whose offset is zero. A null handler turns dragging off.
    void setDragHandler(std::function<void(const QPoint& offset)> onDrag);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QFont titleFont() const;
    int iconSide() const;

    QString title_;
    QString summary_;
    QString figure_;
    CellState state_ = CellState::NotRun;
    bool warns_ = false;
    bool guess_ = false;
    bool isHeading_ = false;
    std::function<void(const QPoint&)> onDrag_;
    QPoint pressedAt_;
    bool isDragged_ = false;
};

} // namespace kernelpad::ui
