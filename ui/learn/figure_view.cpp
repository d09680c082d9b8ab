#include <kernelpad/ui/learn/figure_view.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QMouseEvent>
#include <QPainter>

#include <set>

namespace kernelpad::ui {
namespace {

constexpr double figureMargin = 8;
constexpr double widestCell = 36;
/// If a figure has more arrows, only those of one work-item are drawn.
constexpr std::size_t mostArrows = 64;

QColor colourOf(Figure::Tone tone, const Colors& colors)
{
    switch (tone) {
    case Figure::Tone::A:
        return colors.accent;
    case Figure::Tone::B:
        return colors.success;
    case Figure::Tone::C:
        return colors.warning;
    case Figure::Tone::D:
        return colors.dark ? QColor(0xc5, 0x9b, 0xf5) : QColor(0x8a, 0x4f, 0xd0);
    case Figure::Tone::Fault:
        return colors.error;
    default:
        return colors.muted;
    }
}

QFont smaller(QFont font, double factor)
{
    font.setPointSizeF(QFontInfo(font).pointSizeF() * factor);
    return font;
}

} // namespace

FigureView::FigureView(Figure figure)
{
    setMouseTracking(true);
    setAccessibleName(tr("Figure"));
    setFigure(std::move(figure));
}

void FigureView::setFigure(Figure figure)
{
    figure_ = std::move(figure);
    hovered_.reset();
    setAccessibleDescription(qt(figureAsText(figure_)));
    arrange();
    update();
}

void FigureView::resizeEvent(QResizeEvent*)
{
    arrange();
}

void FigureView::arrange()
{
    const QFontMetricsF metrics(font());
    double labelWidth = 0;
    int units = 1;
    for (const Figure::Row& row : figure_.rows) {
        if (!row.isRule && !row.label.empty())
            labelWidth = std::max(labelWidth, metrics.horizontalAdvance(qt(row.label)) + 8);
        int sum = 0;
        for (const Figure::Cell& cell : row.cells)
            sum += cell.width;
        units = std::max(units, sum);
    }
    const double room = std::max(width() - 2 * figureMargin, 50.0);
    labelWidth = std::min(labelWidth, room / 3);
    const double unit = std::min(widestCell, (room - labelWidth) / units);
    const double left = figureMargin + (room - labelWidth - unit * units) / 2;
    const double height = std::round(metrics.height() + 7);

    labels_.clear();
    cells_.clear();
    double top = 4;
    for (const Figure::Row& row : figure_.rows) {
        const std::size_t index = labels_.size();
        const bool isCrossed = std::ranges::any_of(figure_.arrows, [&](const Figure::Arrow& arrow) {
            return arrow.to.row == index && arrow.from.row + 1 == index;
        });
        top += index == 0 ? 0 : isCrossed ? 22 : row.isApart ? 12 : 0;
        labels_.emplace_back(left, top, row.isRule ? labelWidth + unit * units : labelWidth - 7,
                             height);
        double x = left + labelWidth;
        for (std::vector<QRectF>& places = cells_.emplace_back();
             const Figure::Cell& cell : row.cells) {
            places.push_back(QRectF(x, top, unit * cell.width, height).adjusted(1, 1, -1, -1));
            x += unit * cell.width;
        }
        top += height;
    }
    caption_ = {figureMargin, top + 4, room, 0};
    if (!figure_.caption.empty())
        caption_.setHeight(
            QFontMetricsF(smaller(font(), 0.92))
                .boundingRect({0, 0, room, 1e4}, Qt::TextWordWrap, qt(figure_.caption))
                .height());
    setFixedHeight(static_cast<int>(caption_.bottom()) + 3);
}

void FigureView::mouseMoveEvent(QMouseEvent* event)
{
    hovered_.reset();
    for (std::size_t row = 0; row < cells_.size(); ++row)
        for (std::size_t cell = 0; cell < cells_[row].size(); ++cell)
            if (cells_[row][cell].contains(event->position()))
                hovered_ = {row, cell};
    update();
}

void FigureView::leaveEvent(QEvent*)
{
    hovered_.reset();
    update();
}

void FigureView::paintCell(QPainter& painter, Figure::Spot spot, bool isLit) const
{
    const Figure::Cell& cell = figure_.rows[spot.row].cells[spot.cell];
    const QRectF& place = placeOf(spot);
    const Colors colors = colorsOf(palette());
    const QColor colour = colourOf(cell.tone, colors);
    const bool isDim = cell.tone == Figure::Tone::Dim;
    if (cell.shape <= Figure::Shape::Round) {
        // A fault and a cell that is out of use differ by their outlines too, and not by colour
        // alone.
        const bool isFault = cell.tone == Figure::Tone::Fault;
        painter.setPen(QPen(isDim ? colors.border : colour, isLit || isFault ? 1.8 : 1,
                            isFault ? Qt::DotLine : Qt::SolidLine));
        painter.setBrush(paled(colour,
                               isDim                              ? 0
                               : cell.tone == Figure::Tone::Plain ? 0.06F
                               : isLit                            ? 0.4F
                                                                  : 0.18F,
                               palette()));
        const double radius = cell.shape == Figure::Shape::Round ? place.height() / 2 : 3;
        painter.drawRoundedRect(place, radius, radius);
    }
    const QString text = qt(cell.text);
    const double needed = QFontMetricsF(font()).horizontalAdvance(text) + 3;
    painter.setFont(needed > place.width() ? smaller(font(), std::max(place.width() / needed, 0.6))
                                           : font());
    painter.setPen(isDim ? colors.muted : palette().color(QPalette::Text));
    painter.drawText(place, Qt::AlignCenter | Qt::TextDontClip, text);
}

void FigureView::paintArrow(QPainter& painter, const Figure::Arrow& arrow, bool isLit) const
{
    const QLineF line(placeOf(arrow.from).center().x(), placeOf(arrow.from).bottom(),
                      placeOf(arrow.to).center().x(), placeOf(arrow.to).top());
    const QColor colour =
        isLit ? palette().color(QPalette::Text) : tint(colorsOf(palette()).muted, 0.8);
    painter.setPen(QPen(colour, isLit ? 1.4 : 1));
    painter.drawLine(line);
    const auto barb = [&](double turn) {
        return QLineF::fromPolar(6, line.angle() + 180 + turn).p2() + line.p2();
    };
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF{line.p2(), barb(24), barb(-24)});
}

void FigureView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const Colors colors = colorsOf(palette());
    const bool isCrowded = figure_.arrows.size() > mostArrows ||
                           std::ranges::any_of(figure_.arrows, [](const Figure::Arrow& arrow) {
                               return arrow.to.row - arrow.from.row > 2;
                           });
    // In a crowd, the arrows of one work-item stand for all.
    std::optional<Figure::Spot> chosen = hovered_;
    if (!chosen && isCrowded) {
        const Figure::Arrow& first = figure_.arrows.front();
        const bool isItem =
            figure_.rows[first.to.row].cells[first.to.cell].shape == Figure::Shape::Round;
        chosen = isItem ? first.to : first.from;
    }
    const auto isLit = [&](const Figure::Arrow& arrow) {
        return arrow.from == chosen || arrow.to == chosen;
    };
    std::set<Figure::Spot> lit;
    for (const Figure::Arrow& arrow : figure_.arrows) {
        if (isLit(arrow))
            lit.insert({arrow.from, arrow.to});
        if (isLit(arrow) || !isCrowded)
            paintArrow(painter, arrow, isLit(arrow));
    }

    for (std::size_t row = 0; row < figure_.rows.size(); ++row) {
        const QString label = qt(figure_.rows[row].label);
        const QRectF& place = labels_[row];
        painter.setFont(font());
        painter.setPen(QPen(colors.muted, 1, Qt::DashLine));
        const bool isRule = figure_.rows[row].isRule;
        painter.drawText(
            place,
            static_cast<int>((isRule ? Qt::AlignHCenter : Qt::AlignRight) | Qt::AlignVCenter),
            fontMetrics().elidedText(label, Qt::ElideRight, static_cast<int>(place.width()) + 1));
        if (const double side = (place.width() - fontMetrics().horizontalAdvance(label)) / 2 - 6;
            isRule) {
            const double y = place.center().y();
            painter.drawLine(QLineF(place.left(), y, place.left() + side, y));
            painter.drawLine(QLineF(place.right() - side, y, place.right(), y));
        }
        for (std::size_t cell = 0; cell < cells_[row].size(); ++cell)
            paintCell(painter, {row, cell}, lit.contains({row, cell}));
    }
    painter.setFont(smaller(font(), 0.92));
    painter.setPen(colors.muted);
    painter.drawText(caption_, Qt::AlignHCenter | Qt::TextWordWrap | Qt::TextDontClip,
                     qt(figure_.caption));
}

} // namespace kernelpad::ui
