#pragma once

#include <kernelpad/ui/work_items/sheet.h>
#include <kernelpad/ui/work_items/touches.h>

#include <QWidget>

namespace kernelpad::ui {

/// All that is drawn on a sheet.
struct SheetContent {
    Sheet sheet;
    TouchedCells known; ///< every cell that the trace has recorded
    TouchedCells lit;   ///< the cells of the selection
    std::optional<std::int64_t> cursor;
    Shape firstId; ///< of a launch with an offset
    /// What a lit cell says once it is large enough.
    std::function<QString(const TouchedCell&)> label;
};

/// Paints the cells into the camera's area, and their numbers to the left and above.
void paintSheet(QPainter& painter, const SheetContent& content, const SheetCamera& camera,
                const QPalette& palette);

/// Shows the work-items of a launch or the elements of an array, for the user to zoom and select.
class SheetView : public QWidget {
    Q_OBJECT

public:
    SheetView(const QString& title, SheetContent content);

    const SheetContent& content() const { return content_; }
    const SheetCamera& camera() const { return camera_; }
    void setCaption(const QString& caption);
    void setKnown(TouchedCells known);
    /// Brings the lit cells into view, unless the user is choosing them in this view.
    void light(TouchedCells lit, std::optional<std::int64_t> cursor);

    QRectF rectOf(std::int64_t index) const;
    std::optional<std::int64_t> indexAt(const QPointF& pixel) const;

signals:
    void clicked(std::int64_t index, Qt::KeyboardModifiers modifiers);
    /// By the arrow keys.
    void moved(std::int64_t index);
    void hovered(std::optional<std::int64_t> index);
    void cameraMoved();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    QFont smallFont() const;
    void paintHeading(QPainter& painter) const;
    QRectF litBounds() const;
    std::int64_t keyboardCell() const;
    void moveCursor(std::int64_t columns, std::int64_t rows, bool pans);
    void moveTo(std::int64_t index);
    void zoomBy(double factor);
    void followSelection();
    void cameraChanged(bool byUser);

    QString title_;
    QString caption_;
    SheetContent content_;
    SheetCamera camera_;
    QPixmap picture_; ///< so that what floats above it is cheap to move
    bool userZoomed_ = false;
    bool choosing_ = false;
    std::optional<QPointF> pressedAt_;
    bool dragging_ = false;
};

} // namespace kernelpad::ui
