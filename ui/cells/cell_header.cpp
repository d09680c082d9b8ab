#include <kernelpad/ui/cells/cell_header.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QStyle>

namespace kernelpad::ui {
namespace {

constexpr int gap = 7;

QString stateName(CellState state)
{
    constexpr std::array names{"Not run", "Running", "Done", "Out of date", "Failed"};
    return QObject::tr(names.at(static_cast<std::size_t>(state)));
}

} // namespace

QIcon stateIcon(CellState state, bool warns, const QPalette& palette)
{
    const Colors colors = colorsOf(palette);
    switch (state) {
    case CellState::Running:
        return icon("running", colors.accent);
    case CellState::Failed:
        return icon("error", colors.error);
    case CellState::Outdated:
        return icon("stale", colors.warning);
    case CellState::Done:
        return warns ? icon("warning", colors.warning) : icon("done", colors.success);
    case CellState::NotRun:
        break;
    }
    return warns ? icon("warning", colors.warning) : icon("not-run", colors.muted);
}

CellHeader::CellHeader()
{
    setObjectName("header");
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void CellHeader::setContent(const CellSpec& spec, const CellStatus& status)
{
    const auto looks = [this] {
        return std::tuple(title_, summary_, figure_, state_, warns_, guess_);
    };
    const auto old = looks();
    title_ = spec.title.simplified();
    summary_ = spec.summary.simplified();
    figure_ = status.figure;
    state_ = status.state;
    warns_ = !status.warnings.empty();
    guess_ = spec.guess;
    isHeading_ = spec.place.section == Place::Section::Notebook;
    if (looks() == old && !toolTip().isEmpty())
        return;
    const QString line = (title_ + ' ' + summary_).trimmed();
    setAccessibleName(line);
    setAccessibleDescription(stateName(state_));
    setToolTip(plainToolTip(
        isHeading_
            ? tr("Edit the title and notes")
            : line + '\n' + stateName(state_) +
                  (guess_ ? tr(". Guessed from the kernel's signature.") : "") +
                  (spec.firstFieldInHeader ? tr("\nDrag the name to change its value.") : "")));
    updateGeometry();
    update();
}

void CellHeader::setDragHandler(std::function<void(const QPoint&)> onDrag)
{
    const bool wasDraggable = onDrag_ != nullptr;
    onDrag_ = std::move(onDrag);
    if (wasDraggable != (onDrag_ != nullptr))
        setCursor(onDrag_ ? Qt::SizeHorCursor : Qt::PointingHandCursor);
}

void CellHeader::mousePressEvent(QMouseEvent* event)
{
    pressedAt_ = event->globalPosition().toPoint();
    isDragged_ = false;
    QAbstractButton::mousePressEvent(event);
}

void CellHeader::mouseMoveEvent(QMouseEvent* event)
{
    const QPoint offset = event->globalPosition().toPoint() - pressedAt_;
    if (!onDrag_ || !event->buttons().testFlag(Qt::LeftButton) ||
        (!isDragged_ && offset.manhattanLength() < 6))
        return QAbstractButton::mouseMoveEvent(event);
    setDown(false); // so that the release doesn't count as a click
    // A copy, as the edit that the handler makes gives the header a new one.
    const auto onDrag = onDrag_;
    if (!std::exchange(isDragged_, true))
        onDrag({});
    if (!offset.isNull())
        onDrag(offset);
}

int CellHeader::iconSide() const
{
    return style()->pixelMetric(QStyle::PM_SmallIconSize);
}

QFont CellHeader::titleFont() const
{
    QFont title = font();
    title.setWeight(QFont::DemiBold);
    if (isHeading_)
        title.setPointSizeF(title.pointSizeF() * 1.3);
    return title;
}

QSize CellHeader::sizeHint() const
{
    const QFontMetrics metrics(titleFont());
    const QString rest = (guess_ ? tr("guess") + "    " : "") + figure_;
    return {iconSide() + 3 * gap + metrics.horizontalAdvance(title_) +
                fontMetrics().horizontalAdvance(rest),
            metrics.height() + 10};
}

QSize CellHeader::minimumSizeHint() const
{
    return {3 * iconSide(), sizeHint().height()};
}

void CellHeader::paintEvent(QPaintEvent* /*event*/)
{
    const Colors colors = colorsOf(palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (hasFocus()) {
        painter.setPen(colors.accent);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
    QRect room = rect().adjusted(2, 0, -2, 0);
    if (!isHeading_) {
        stateIcon(state_, warns_, palette())
            .paint(&painter, {room.left(), (height() - iconSide()) / 2, iconSide(), iconSide()});
        room.setLeft(room.left() + iconSide() + gap);
    }
    const auto draw = [&](const QString& text, const QFont& face, const QColor& color, bool atRight,
                          int widest) {
        const QString shown = shortened(text, QFontMetrics(face), widest);
        const int used = text.isEmpty() ? 0 : QFontMetrics(face).horizontalAdvance(shown) + gap;
        painter.setFont(face);
        painter.setPen(color);
        const Qt::Alignment side = Qt::AlignVCenter | (atRight ? Qt::AlignRight : Qt::AlignLeft);
        painter.drawText(room, static_cast<int>(side), shown);
        room.adjust(atRight ? 0 : used, 0, atRight ? -used : 0, 0);
    };
    const QColor text = palette().color(QPalette::WindowText);
    QFont italic = font();
    italic.setItalic(true);
    draw(title_, titleFont(), text, false, figure_.isEmpty() ? room.width() : room.width() * 2 / 3);
    draw(figure_, font(), state_ == CellState::Outdated ? tint(colors.muted, 0.6) : colors.muted,
         true, room.width());
    draw(guess_ ? tr("guess") : "", italic, colors.warning, true, room.width());
    draw(summary_, font(), colors.muted, false, room.width());
}

void CellHeader::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        click();
    else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        event->ignore(); // the panel goes to the neighbouring cell
    else
        QAbstractButton::keyPressEvent(event);
}

} // namespace kernelpad::ui
