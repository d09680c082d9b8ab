#include <kernelpad/ui/plots/marks.h>
#include <kernelpad/ui/plots/plot_choice.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/plots/value_table.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace kernelpad::ui {
namespace {

void paintCross(QPainter& painter, const QPointF& centre, const QColor& color)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 1.7));
    for (const QPointF& arm : {QPointF(3, 3), QPointF(3, -3)})
        painter.drawLine(centre - arm, centre + arm);
}

constexpr int padding = 7;

std::size_t lastStart(std::size_t count, std::size_t inView)
{
    return count - std::min(count, inView);
}

/// How many rows or columns one step of a scroll bar is: more than one only where an int ends.
std::size_t barUnit(std::size_t count)
{
    return count / (1U << 30U) + 1;
}

void setBar(QScrollBar& bar, std::size_t first, std::size_t count, std::size_t inView)
{
    const std::size_t unit = barUnit(count);
    bar.setRange(0, static_cast<int>(divUp(lastStart(count, inView), unit)));
    bar.setPageStep(static_cast<int>(divUp(inView, unit)));
    bar.setValue(static_cast<int>(divUp(first, unit)));
}

std::size_t moved(std::size_t position, std::ptrdiff_t steps, std::size_t count)
{
    const std::ptrdiff_t target = static_cast<std::ptrdiff_t>(position) + steps;
    return std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(target, 0)), count - 1);
}

} // namespace

ValueTable::ValueTable()
{
    setAccessibleName(tr("Table of values"));
    setFrameShape(NoFrame);
    setFont(codeFont());
    setStyleSheet("QAbstractScrollArea::corner { border: none; }");
    setContextMenuPolicy(Qt::ActionsContextMenu);
    QAction* action =
        addAction(icon("copy"), tr("&Copy"), QKeySequence::Copy, this, &ValueTable::copy);
    action->setShortcutContext(Qt::WidgetShortcut);
}

void ValueTable::present(const std::shared_ptr<const Scene>& scene)
{
    const std::optional<TableCells> old = std::exchange(cells_, std::nullopt);
    if (!scene)
        return;
    cells_.emplace(scene);
    if (!old || old->scene().item->name != scene->item->name || old->isList() != cells_->isList() ||
        old->rows() != cells_->rows()) {
        first_ = current_ = anchor_ = {};
        longestText_ = 0;
    }
    current_.column = std::min(current_.column, cells_->columns() - 1);
    anchor_.column = std::min(anchor_.column, cells_->columns() - 1);
    scrollTo(first_);
}

void ValueTable::goTo(std::size_t flatIndex)
{
    const auto cell = cells_ ? cells_->cellOf(flatIndex) : std::nullopt;
    if (!cell)
        return;
    scrollTo({cell->row - std::min(cell->row, rowsInView() / 2),
              cell->column - std::min(cell->column, columnsInView() / 2)});
    select(*cell, false);
}

void ValueTable::copy()
{
    try {
        if (cells_)
            QGuiApplication::clipboard()->setText(cells_->copy(anchor_, current_));
    } catch (const Error& error) {
        emit refused(qt(error.what()));
    }
}

int ValueTable::rowHeight() const
{
    return fontMetrics().height() + 6;
}

int ValueTable::headerWidth() const
{
    const int name = fontMetrics().horizontalAdvance(cells_->rowName(cells_->rows() - 1));
    return std::clamp(name + 2 * padding, 32, std::max(viewport()->width() / 2, 32));
}

int ValueTable::columnWidth() const
{
    const int room = std::max(viewport()->width() - headerWidth(), 1);
    const int mark = cells_->scene().item->failed ? 10 : 0;
    const int text = fontMetrics().horizontalAdvance(QString(longestText_, '0'));
    const int needed = std::min(text + mark + 2 * padding, room);
    if (cells_->isList())
        return std::max(needed, std::min(room / static_cast<int>(cells_->columns()), 170));
    return needed;
}

std::size_t ValueTable::rowsInView() const
{
    return std::max(viewport()->height() / rowHeight() - 1, 1);
}

std::size_t ValueTable::columnsInView() const
{
    return std::max((viewport()->width() - headerWidth()) / columnWidth(), 1);
}

QRect ValueTable::rectOf(const Cell& cell) const
{
    const int width = columnWidth();
    return {headerWidth() + static_cast<int>(cell.column - first_.column) * width,
            static_cast<int>(cell.row - first_.row + 1) * rowHeight(), width, rowHeight()};
}

Cell ValueTable::cellAt(const QPoint& pixel) const
{
    const auto steps = [](int offset, int size) { return offset < 0 ? -1 : offset / size; };
    return {
        moved(first_.row, steps(pixel.y() - rowHeight(), rowHeight()), cells_->rows()),
        moved(first_.column, steps(pixel.x() - headerWidth(), columnWidth()), cells_->columns())};
}

bool ValueTable::isSelected(const Cell& cell) const
{
    const auto between = [](std::size_t value, std::size_t one, std::size_t other) {
        return value >= std::min(one, other) && value <= std::max(one, other);
    };
    return between(cell.row, anchor_.row, current_.row) &&
           between(cell.column, anchor_.column, current_.column);
}

void ValueTable::scrollTo(const Cell& first)
{
    first_ = {std::min(first.row, lastStart(cells_->rows(), rowsInView())),
              std::min(first.column, cells_->columns() - 1)};
    const std::size_t bottom = std::min(first_.row + rowsInView() + 1, cells_->rows());
    for (std::size_t column = first_.column;
         column < cells_->columns() && column <= first_.column + columnsInView(); ++column) {
        longestText_ =
            std::max(longestText_, std::min<qsizetype>(cells_->columnName(column).size(), 12));
        for (std::size_t row = first_.row; row < bottom; ++row)
            longestText_ = std::max(longestText_, cells_->shownText({row, column}).size());
    }
    first_.column = std::min(first_.column, lastStart(cells_->columns(), columnsInView()));

    const QScopedValueRollback setting(settingBars_, true);
    setBar(*verticalScrollBar(), first_.row, cells_->rows(), rowsInView());
    setBar(*horizontalScrollBar(), first_.column, cells_->columns(), columnsInView());
    viewport()->update();
}

void ValueTable::select(const Cell& cell, bool extend)
{
    current_ = cell;
    if (!extend)
        anchor_ = cell;
    const auto start = [](std::size_t first, std::size_t wanted, std::size_t inView) {
        return std::clamp(first, wanted - std::min(wanted, inView - 1), wanted);
    };
    // Columns may widen for what comes into view, and then fewer fit.
    for (int pass = 0; pass < 2; ++pass)
        scrollTo({start(first_.row, cell.row, rowsInView()),
                  start(first_.column, cell.column, columnsInView())});
    const PlotItem& item = *cells_->scene().item;
    setAccessibleDescription(item.name + '[' +
                             indexText(cells_->flatIndex(cell), latestOf(item).shape()) +
                             "] = " + cells_->shownText(cell));
    emit elementChosen(cells_->flatIndex(cell));
}

void ValueTable::paintCell(QPainter& painter, const Cell& cell) const
{
    const Colors colors = colorsOf(palette());
    const QRect box = rectOf(cell);
    if (isSelected(cell))
        painter.fillRect(box, palette().highlight());
    if (cells_->failed(cell)) {
        painter.fillRect(box, tint(colors.error, 0.14));
        paintCross(painter, QRectF(box).center() - QPointF(box.width() / 2.0 - 8, 0),
                   colorsOf(palette()).error);
        painter.setRenderHint(QPainter::Antialiasing, false);
    }
    const QString text = cells_->shownText(cell);
    const bool finite = !text.contains("NaN") && !text.contains("inf");
    painter.setPen(finite ? palette().color(QPalette::Text) : colors.warning);
    if (cells_->scene().item->isUnwritten(cells_->flatIndex(cell)))
        painter.setPen(colors.muted);
    const QRect inner = box.adjusted(padding, 0, -padding, 0);
    painter.drawText(inner, Qt::AlignRight | Qt::AlignVCenter,
                     shortened(text, fontMetrics(), inner.width() + 2));
    if (cell == current_ && hasFocus()) {
        painter.setPen(colors.accent);
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(box.adjusted(0, 0, -1, -1));
    }
}

void ValueTable::paintHeaders(QPainter& painter, const Cell& end) const
{
    const Colors colors = colorsOf(palette());
    const QRect top(0, 0, viewport()->width(), rowHeight());
    const QRect side(0, 0, headerWidth(), viewport()->height());
    painter.fillRect(top, palette().window());
    painter.fillRect(side, palette().window());
    painter.setPen(colors.border);
    painter.drawLine(top.bottomLeft(), top.bottomRight());
    painter.drawLine(side.topRight(), side.bottomRight());
    const auto label = [&](const QRect& box, const QString& text, bool current) {
        const QRect inner = box.adjusted(padding, 0, -padding, 0);
        painter.setPen(current ? palette().color(QPalette::Text) : colors.muted);
        painter.drawText(inner, Qt::AlignRight | Qt::AlignVCenter,
                         fontMetrics().elidedText(text, Qt::ElideLeft, inner.width() + 2));
    };
    for (std::size_t row = first_.row; row < end.row; ++row)
        label({0, rectOf({row, first_.column}).top(), side.width(), rowHeight()},
              cells_->rowName(row), row == current_.row);
    for (std::size_t column = first_.column; column < end.column; ++column)
        label(rectOf({first_.row, column}).translated(0, -rowHeight()), cells_->columnName(column),
              column == current_.column);
}

void ValueTable::paintEvent(QPaintEvent*)
{
    if (!cells_)
        return;
    QPainter painter(viewport());
    painter.setFont(font());
    const Cell end{std::min(first_.row + rowsInView() + 1, cells_->rows()),
                   std::min(first_.column + columnsInView() + 1, cells_->columns())};
    painter.setOpacity(cells_->scene().item->stale ? 0.45 : 1);
    for (std::size_t row = first_.row; row < end.row; ++row) {
        if (row % 2 == 1)
            painter.fillRect(0, rectOf({row, first_.column}).top(), viewport()->width(),
                             rowHeight(), palette().alternateBase());
        for (std::size_t column = first_.column; column < end.column; ++column)
            paintCell(painter, {row, column});
    }
    painter.setOpacity(1);
    paintHeaders(painter, end);
}

void ValueTable::resizeEvent(QResizeEvent*)
{
    if (cells_)
        scrollTo(first_);
}

void ValueTable::scrollContentsBy(int, int)
{
    if (cells_ && !settingBars_)
        scrollTo({verticalScrollBar()->value() * barUnit(cells_->rows()),
                  horizontalScrollBar()->value() * barUnit(cells_->columns())});
}

void ValueTable::keyPressEvent(QKeyEvent* event)
{
    if (!cells_)
        return QAbstractScrollArea::keyPressEvent(event);
    const Cell last{cells_->rows() - 1, cells_->columns() - 1};
    if (event->matches(QKeySequence::SelectAll)) {
        anchor_ = last;
        current_ = {};
        return viewport()->update();
    }
    if (event->matches(QKeySequence::Copy))
        return copy();
    const bool extend = event->modifiers().testFlag(Qt::ShiftModifier);
    const bool toEnd = event->modifiers().testFlag(Qt::ControlModifier) || cells_->isList();
    const auto page = static_cast<std::ptrdiff_t>(rowsInView());
    const auto step = [&](std::ptrdiff_t down, std::ptrdiff_t across) {
        select({moved(current_.row, down, cells_->rows()),
                moved(current_.column, across, cells_->columns())},
               extend);
    };
    switch (event->key()) {
    case Qt::Key_Up:
        return step(-1, 0);
    case Qt::Key_Down:
        return step(1, 0);
    case Qt::Key_Left:
        return step(0, -1);
    case Qt::Key_Right:
        return step(0, 1);
    case Qt::Key_PageUp:
        return step(-page, 0);
    case Qt::Key_PageDown:
        return step(page, 0);
    case Qt::Key_Home:
        return select({toEnd ? 0 : current_.row, 0}, extend);
    case Qt::Key_End:
        return select({toEnd ? last.row : current_.row, last.column}, extend);
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void ValueTable::mousePressEvent(QMouseEvent* event)
{
    if (!cells_ || (event->button() != Qt::LeftButton && isSelected(cellAt(event->pos()))))
        return;
    Cell cell = cellAt(event->pos());
    Cell opposite = event->modifiers().testFlag(Qt::ShiftModifier) ? anchor_ : cell;
    const Cell shown = first_;
    if (event->pos().x() < headerWidth()) {
        cell.column = 0;
        opposite.column = cells_->columns() - 1;
    }
    if (event->pos().y() < rowHeight()) {
        cell.row = 0;
        opposite.row = cells_->rows() - 1;
    }
    anchor_ = opposite;
    select(cell, true);
    scrollTo(shown);
}

void ValueTable::mouseMoveEvent(QMouseEvent* event)
{
    if (cells_ && event->buttons().testFlag(Qt::LeftButton))
        select(cellAt(event->pos()), true);
}

} // namespace kernelpad::ui
