#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/sheet_view.h>

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>

#include <cmath>

namespace kernelpad::ui {
namespace {

constexpr int margin = 8;

} // namespace

SheetView::SheetView(const QString& title, SheetContent content)
    : title_(title), content_(std::move(content))
{
    setObjectName(title);
    setAccessibleName(title);
    setAccessibleDescription(tr("The arrow keys choose a cell, and with Shift they pan. Plus and "
                                "minus zoom, 0 shows all, and F shows the selection."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    camera_.setUp(content_.sheet, {});
}

QFont SheetView::smallFont() const
{
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.84);
    return small;
}

void SheetView::setCaption(const QString& caption)
{
    caption_ = caption;
    cameraChanged(false);
}

void SheetView::setKnown(TouchedCells known)
{
    content_.known = std::move(known);
    cameraChanged(false);
}

void SheetView::light(TouchedCells lit, std::optional<std::int64_t> cursor)
{
    if (lit.empty() && content_.lit.empty() && cursor == content_.cursor)
        return;
    content_.lit = std::move(lit);
    content_.cursor = cursor;
    if (!choosing_ && !content_.lit.empty())
        userZoomed_ ? camera_.reveal(litBounds()) : camera_.frame(litBounds());
    cameraChanged(false);
}

QRectF SheetView::litBounds() const
{
    QRectF bounds = content_.sheet.cellRect(keyboardCell());
    for (const TouchedCell& cell : content_.lit)
        bounds |= content_.sheet.cellRect(cell.index);
    return bounds;
}

std::int64_t SheetView::keyboardCell() const
{
    const TouchedCells& cells = content_.lit.empty() ? content_.known : content_.lit;
    return content_.cursor.value_or(cells.empty() ? 0 : cells.front().index);
}

QRectF SheetView::rectOf(std::int64_t index) const
{
    return camera_.toPixels(content_.sheet.cellRect(index));
}

std::optional<std::int64_t> SheetView::indexAt(const QPointF& pixel) const
{
    const Sheet& sheet = content_.sheet;
    if (!camera_.area().contains(pixel))
        return std::nullopt;
    // A mark is drawn larger than a tiny cell, and the whole of it should answer.
    if (std::min(camera_.cell().width(), camera_.cell().height()) < 4) {
        const QRectF near(camera_.toCells(pixel - QPointF(2, 2)),
                          camera_.toCells(pixel + QPointF(2, 2)));
        const auto isNear = [&](const TouchedCell& cell) {
            return near.intersects(sheet.cellRect(cell.index));
        };
        const auto exact = sheet.indexAt(camera_.toCells(pixel));
        if (exact && std::ranges::binary_search(content_.lit, *exact, {}, &TouchedCell::index))
            return exact;
        if (const auto lit = std::ranges::find_if(content_.lit, isNear); lit != content_.lit.end())
            return lit->index;
    }
    const auto index = sheet.indexAt(camera_.toCells(pixel));
    if (!index || (*index >= 0 && *index < sheet.size))
        return index;
    const auto outside =
        std::ranges::lower_bound(content_.known, *index, {}, [&](const TouchedCell& cell) {
            return sheet.nearestCell(cell.index);
        });
    if (outside == content_.known.end() || sheet.nearestCell(outside->index) != *index)
        return std::nullopt;
    return outside->index;
}

void SheetView::cameraChanged(bool byUser)
{
    userZoomed_ = userZoomed_ || byUser;
    picture_ = {};
    update();
    emit cameraMoved();
}

void SheetView::followSelection()
{
    userZoomed_ = false;
    camera_.frame(litBounds());
    cameraChanged(false);
}

void SheetView::paintHeading(QPainter& painter) const
{
    QRect line(margin, 5, width() - 2 * margin, fontMetrics().height());
    painter.setFont(smallFont());
    painter.setPen(colorsOf(palette()).muted);
    painter.drawText(line.translated(0, line.height()), Qt::AlignVCenter,
                     shortened(caption_, painter.fontMetrics(), line.width()));
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(palette().color(QPalette::Text));
    const QString title = painter.fontMetrics().elidedText(title_, Qt::ElideRight, line.width());
    painter.drawText(line, Qt::AlignVCenter, title);
    line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(title) + 10);

    painter.setFont(smallFont());
    for (const auto& [kind, words] :
         {std::pair(touch::read, tr("%1 read")), std::pair(touch::write, tr("%1 written")),
          std::pair(touch::atomic, tr("%1 atomic"))}) {
        const auto count = std::ranges::count_if(
            content_.lit, [bit = kind](const TouchedCell& cell) { return cell.touches & bit; });
        const QString text = words.arg(qt(formatCount(count)));
        const int width = 11 + painter.fontMetrics().horizontalAdvance(text);
        if (count == 0 || content_.sheet.groupColumns > 0 || width > line.width() + margin)
            continue;
        paintTouch(painter, QRectF(line.left(), line.center().y() - 3, 8, 8), kind, palette());
        painter.drawText(line.adjusted(11, 0, margin, 0), Qt::AlignVCenter, text);
        line.setLeft(line.left() + width + 6);
    }
}

void SheetView::paintEvent(QPaintEvent*)
{
    if (picture_.isNull() || picture_.devicePixelRatio() != devicePixelRatioF()) {
        picture_ = QPixmap(size() * devicePixelRatioF());
        picture_.setDevicePixelRatio(devicePixelRatioF());
        picture_.fill(palette().color(QPalette::Base));
        QPainter painter(&picture_);
        paintHeading(painter);
        painter.setFont(smallFont());
        paintSheet(painter, content_, camera_, palette());
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, picture_);
    if (hasFocus())
        painter.fillRect(0, 0, width(), 2, colorsOf(palette()).accent);
}

void SheetView::resizeEvent(QResizeEvent*)
{
    const Sheet& sheet = content_.sheet;
    const QFontMetrics small(smallFont());
    const std::size_t offset = content_.firstId.empty() ? 0 : std::ranges::max(content_.firstId);
    const QString longest = QString::number((sheet.wrapped ? sheet.size : sheet.rows) - 1 + offset);
    const int left = sheet.planes > 1 ? margin : small.horizontalAdvance(longest) + margin;
    const int top = 2 * fontMetrics().height() + small.height() + 8;
    camera_.setUp(sheet, rect().adjusted(left, top, -margin, -margin));
    userZoomed_ ? cameraChanged(false) : followSelection();
}

void SheetView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        cameraChanged(false);
    QWidget::changeEvent(event);
}

void SheetView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() != Qt::RightButton)
        pressedAt_ = event->position();
    dragging_ = false;
}

void SheetView::mouseMoveEvent(QMouseEvent* event)
{
    if (!pressedAt_)
        return emit hovered(indexAt(event->position()));
    const QPointF way = event->position() - *pressedAt_;
    if (!dragging_ && way.manhattanLength() < QApplication::startDragDistance())
        return;
    dragging_ = true;
    setCursor(Qt::ClosedHandCursor);
    pressedAt_ = event->position();
    camera_.panBy(way);
    emit hovered({});
    cameraChanged(false);
}

void SheetView::mouseReleaseEvent(QMouseEvent* event)
{
    unsetCursor();
    const auto pressedAt = std::exchange(pressedAt_, {});
    if (!pressedAt || dragging_ || event->button() != Qt::LeftButton)
        return;
    const QScopedValueRollback choosing(choosing_, true);
    if (const auto index = indexAt(*pressedAt))
        emit clicked(*index, event->modifiers());
}

void SheetView::leaveEvent(QEvent*)
{
    emit hovered({});
}

void SheetView::wheelEvent(QWheelEvent* event)
{
    const QPoint turn = event->angleDelta();
    const bool zooms =
        std::abs(turn.y()) >= std::abs(turn.x()) && !event->modifiers().testFlag(Qt::ShiftModifier);
    if (zooms)
        camera_.zoomAt(event->position(), std::pow(1.5, turn.y() / 120.0));
    else
        camera_.panBy(turn / 2);
    cameraChanged(zooms);
    emit hovered(indexAt(event->position()));
}

void SheetView::zoomBy(double factor)
{
    const QPointF cursor = rectOf(keyboardCell()).center();
    camera_.zoomAt(camera_.area().contains(cursor) ? cursor : camera_.area().center(), factor);
    cameraChanged(true);
}

void SheetView::moveCursor(std::int64_t columns, std::int64_t rows, bool pans)
{
    const Sheet& sheet = content_.sheet;
    if (pans) {
        camera_.panBy(QPointF(static_cast<double>(columns), static_cast<double>(rows)) * -48);
        return cameraChanged(false);
    }
    const std::int64_t step = content_.cursor ? rows * sheet.columns + columns : 0;
    moveTo(sheet.nearestCell(sheet.nearestCell(keyboardCell()) + step));
}

void SheetView::moveTo(std::int64_t index)
{
    camera_.reveal(content_.sheet.cellRect(index));
    const QScopedValueRollback choosing(choosing_, true);
    emit moved(index);
}

void SheetView::keyPressEvent(QKeyEvent* event)
{
    const Sheet& sheet = content_.sheet;
    const bool pans = event->modifiers().testFlag(Qt::ShiftModifier);
    const bool leaps = event->modifiers().testFlag(Qt::ControlModifier);
    const std::int64_t across = !leaps ? 1 : sheet.groupColumns ? sheet.groupColumns : 8;
    const std::int64_t down = !leaps ? 1 : sheet.groupRows ? sheet.groupRows : 8;
    const std::int64_t page =
        sheet.planes > 1 ? sheet.rows : static_cast<std::int64_t>(camera_.visible().height());
    switch (event->key()) {
    case Qt::Key_Left:
        return moveCursor(-across, 0, pans);
    case Qt::Key_Right:
        return moveCursor(across, 0, pans);
    case Qt::Key_Up:
        return moveCursor(0, -down, pans);
    case Qt::Key_Down:
        return moveCursor(0, down, pans);
    case Qt::Key_PageUp:
        return moveCursor(0, -page, false);
    case Qt::Key_PageDown:
        return moveCursor(0, page, false);
    case Qt::Key_Home:
        return moveTo(0);
    case Qt::Key_End:
        return moveTo(sheet.size - 1);
    case Qt::Key_Space:
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return emit clicked(keyboardCell(), event->modifiers());
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomBy(2);
    case Qt::Key_Minus:
        return zoomBy(0.5);
    case Qt::Key_0:
        camera_.showAll();
        return cameraChanged(true);
    case Qt::Key_F:
        return followSelection();
    default:
        QWidget::keyPressEvent(event);
    }
}

void SheetView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Zoom &In\t+"), this, [this] { zoomBy(2); });
    menu->addAction(tr("Zoom &Out\t−"), this, [this] { zoomBy(0.5); });
    menu->addAction(tr("Show &All\t0"), this, [this] {
        camera_.showAll();
        cameraChanged(true);
    });
    menu->addAction(tr("&Follow the Selection\tF"), this, &SheetView::followSelection);
    menu->popup(event->globalPos());
}

} // namespace kernelpad::ui
