#include <kernelpad/ui/plots/chart_widget.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QGraphicsOpacityEffect>
#include <QToolTip>

namespace kernelpad::ui {
namespace {

/// Each mark has an edge in a second colour, so that it shows on any colour of a map.
std::vector<QCPScatterStyle> stylesOf(Mark mark, const QPalette& palette)
{
    using enum QCPScatterStyle::ScatterShape;
    const Colors colors = colorsOf(palette);
    const QBrush& base = palette.base();
    if (mark == Mark::Failed)
        return {{ssCross, QPen(base, 3.6), base, 6}, {ssCross, QPen(colors.error, 1.7), base, 6}};
    if (mark == Mark::Unwritten)
        return {{ssCircle, QPen(colors.muted, 1.5), base, 6}};
    if (mark == Mark::NaN)
        return {{ssDiamond, QPen(colors.warning, 1.5), base, 8}};
    return {{mark == Mark::PlusInfinity ? ssTriangle : ssTriangleInverted, QPen(base, 1),
             QBrush(colors.warning), 11}};
}

/// QCustomPlot places a map by the middles of its outer cells, or by the edges of a single one.
QCPRange middlesOf(double low, double high, std::size_t cells)
{
    const double half = cells == 1 ? 0 : (high - low) / static_cast<double>(2 * cells);
    return {low + half, high - half};
}

/// Bars with no outline. QCPBars draws each as a polygon, which takes several times as long.
class FilledBars : public QCPBars {
public:
    using QCPBars::QCPBars;

    void draw(QCPPainter* painter) override
    {
        painter->setAntialiasing(false);
        for (const QCPBarsData& bar : *data())
            painter->fillRect(getBarRect(bar.key, bar.value), brush());
    }
};

void place(QCPItemPosition* position, const QPointF& pixel)
{
    position->setType(QCPItemPosition::ptAbsolute);
    position->setCoords(pixel);
}

} // namespace

ChartWidget::ChartWidget()
{
    setFocusPolicy(Qt::NoFocus);
    setAttribute(Qt::WA_OpaquePaintEvent, false);
    setBackground(QBrush(Qt::NoBrush));
    setAutoAddPlottableToLegend(false);
    layer("overlay")->setMode(QCPLayer::lmLogical);
}

void ChartWidget::setDimmed(bool dimmed)
{
    dimmed_ = dimmed;
    auto* effect = dimmed || !isEnabled() ? new QGraphicsOpacityEffect : nullptr;
    if (effect)
        effect->setOpacity(0.4);
    setGraphicsEffect(effect);
}

void ChartWidget::redraw()
{
    isStale_ = true;
    update();
}

QCPAxisRect& ChartWidget::axesOf(std::size_t pane) const
{
    return pane == page ? *axisRect() : *axes_[pane];
}

std::size_t ChartWidget::addPane(const Pane& pane)
{
    if (axes_.size() == panes_.size()) {
        QCPAxisRect& axes = *axes_.emplace_back(std::make_unique<QCPAxisRect>(this));
        axes.axis(QCPAxis::atTop)->setVisible(false);
        for (QCPAxis* axis : axes.axes()) {
            axis->setLayer("grid"); // under the data, or a tick would hide a map's outer pixel
            axis->grid()->setLayer("grid");
        }
    }
    applyPane(*axes_[panes_.size()], pane, labelFont(), palette());
    panes_.push_back(pane);
    return panes_.size() - 1;
}

QCPGraph& ChartWidget::addPoints(std::size_t pane, const QPolygonF& points, bool areSorted)
{
    QCPAxis* y = axesOf(pane).axis(QCPAxis::atLeft);
    // A value far outside a zoomed pane would overflow the painter's fixed-point numbers.
    const double reach = 50 * y->range().size();
    QVector<QCPGraphData> values;
    for (const QPointF& point : points)
        values.append(
            {point.x(), std::clamp(point.y(), y->range().lower - reach, y->range().upper + reach)});
    QCPGraph& graph = *addGraph(axesOf(pane).axis(QCPAxis::atBottom), y);
    graph.data()->set(values, areSorted);
    graph.setAdaptiveSampling(false);
    return graph;
}

void ChartWidget::addLine(std::size_t pane, const QPolygonF& points, const QPen& pen, bool smooth)
{
    const QSizeF range(axesOf(pane).axis(QCPAxis::atBottom)->range().size(),
                       axesOf(pane).axis(QCPAxis::atLeft)->range().size());
    double climb = 0;
    for (qsizetype i = 1; i < points.size(); ++i)
        climb += std::fmax(std::abs(points[i].y() - points[i - 1].y()), 0);
    // Qt draws hairlines many times faster than wide lines, so a dense screen gets several side by
    // side. Smoothing is slow too, and in noise nobody sees it.
    const int passes = pen.widthF() == 1 ? qRound(devicePixelRatioF()) : 1;
    const QPointF shift(range.width() / axesOf(pane).width(),
                        0.7 * range.height() / axesOf(pane).height());
    for (int pass = 0; pass < passes; ++pass) {
        QCPGraph& graph = addPoints(pane, points.translated(shift * pass / passes), true);
        graph.setAntialiased(smooth && climb < 30 * range.height());
        graph.setPen(pen);
    }
}

void ChartWidget::addDots(std::size_t pane, const QPolygonF& points, double diameter,
                          const QPen& pen, const QBrush& brush)
{
    QCPGraph& graph = addPoints(pane, points, false);
    graph.setLineStyle(QCPGraph::lsNone);
    graph.setScatterStyle({QCPScatterStyle::ssCircle, pen, brush, diameter});
    graph.setPen(pen); // which the style goes by if its own is none
}

void ChartWidget::addMarks(const std::vector<std::pair<Mark, QPointF>>& marks)
{
    std::map<Mark, QPolygonF> byKind;
    for (const auto& [mark, point] : marks)
        byKind[mark] << point;
    for (const auto& [mark, points] : byKind)
        for (const QCPScatterStyle& style : stylesOf(mark, palette())) {
            QCPGraph& graph = addPoints(page, points, false);
            graph.setLineStyle(QCPGraph::lsNone);
            graph.setScatterStyle(style);
        }
}

void ChartWidget::addBars(std::size_t pane, const std::vector<Bar>& bars, double thickness,
                          const QBrush& brush, Qt::Orientation direction)
{
    if (bars.empty())
        return;
    QCPAxis* key = axesOf(pane).axis(QCPAxis::atBottom);
    QCPAxis* value = axesOf(pane).axis(QCPAxis::atLeft);
    if (direction == Qt::Horizontal)
        std::swap(key, value);
    // Each bar stands on a hidden one, as QCustomPlot has only one base for them all.
    const QCPRange seen(value->range().lower - value->range().size(),
                        value->range().upper + value->range().size());
    auto* hidden = new QCPBars(key, value);
    auto* shown = new FilledBars(key, value);
    for (const Bar& bar : bars) {
        const double low = std::clamp(bar.low, seen.lower, seen.upper);
        hidden->addData(bar.middle, low - seen.lower);
        shown->addData(bar.middle, std::clamp(bar.high, low, seen.upper) - low);
    }
    hidden->setBaseValue(seen.lower);
    hidden->setVisible(false);
    shown->moveAbove(hidden);
    shown->setStackingGap(0);
    shown->setWidth(thickness);
    shown->setPen(Qt::NoPen);
    shown->setBrush(brush);
}

void ChartWidget::addMap(std::size_t pane, const QRectF& area, std::size_t columns,
                         std::span<const float> cells, const ColorMap& map)
{
    constexpr double last = ColorMap::size - 1;
    QCPColorGradient gradient;
    gradient.setLevelCount(ColorMap::size);
    gradient.setNanHandling(QCPColorGradient::nhTransparent);
    for (int level = 0; level <= last; ++level)
        gradient.setColorStopAt(level / last, map.at((level + 0.5) / ColorMap::size));

    auto* drawn =
        new QCPColorMap(axesOf(pane).axis(QCPAxis::atBottom), axesOf(pane).axis(QCPAxis::atLeft));
    const std::size_t rows = cells.size() / columns;
    QCPColorMapData& values = *drawn->data();
    values.setSize(static_cast<int>(columns), static_cast<int>(rows));
    values.setRange(middlesOf(area.left(), area.right(), columns),
                    middlesOf(area.top(), area.bottom(), rows));
    const float* cell = cells.data();
    for (int row = 0; row < values.valueSize(); ++row)
        for (int column = 0; column < values.keySize(); ++column)
            values.setCell(column, row, std::clamp(*cell++, 0.0F, 1.0F));
    drawn->setGradient(gradient);
    drawn->setDataRange({0, last / ColorMap::size});
    drawn->setInterpolate(false);
    drawn->setAntialiased(false);
}

void ChartWidget::addColorBar(const QRectF& box, const ColorMap& map, bool reversed)
{
    const bool isUpright = box.height() > box.width();
    std::vector<float> levels(ColorMap::size);
    for (int level = 0; level < ColorMap::size; ++level)
        levels[level] = (static_cast<float>(level) + 0.5F) / ColorMap::size;
    if (isUpright != reversed)
        std::ranges::reverse(levels);
    addMap(page, box, isUpright ? 1 : levels.size(), levels, map);
}

void ChartWidget::addPicture(std::size_t pane, const QRectF& box, const QImage& image)
{
    QPixmap pixmap = QPixmap::fromImage(image);
    pixmap.setDevicePixelRatio(resolution());
    auto* item = new QCPItemPixmap(this);
    item->setPixmap(pixmap);
    item->setScaled(true, Qt::IgnoreAspectRatio, Qt::FastTransformation);
    item->setClipAxisRect(&axesOf(pane));
    item->setAntialiased(false);
    place(item->topLeft, box.topLeft());
    place(item->bottomRight, box.bottomRight());
}

void ChartWidget::addBox(const QRectF& box, const QBrush& brush, const QPen& pen)
{
    auto* item = new QCPItemRect(this);
    item->setBrush(brush);
    item->setPen(pen);
    item->setAntialiased(false);
    place(item->topLeft, box.topLeft());
    place(item->bottomRight, box.bottomRight());
}

QCPItemText& ChartWidget::addText(const QRectF& box, Qt::Alignment side, const QString& text,
                                  const QColor& color, std::size_t pane)
{
    auto* item = new QCPItemText(this);
    item->setFont(labelFont());
    item->setColor(color);
    item->setText(box.width() == 0
                      ? text
                      : shortened(text, QFontMetrics(labelFont()), qCeil(box.width()) + 1));
    item->setPositionAlignment(side | Qt::AlignVCenter);
    item->setClipAxisRect(&axesOf(pane));
    const double x = side == Qt::AlignLeft    ? box.left()
                     : side == Qt::AlignRight ? box.right()
                                              : box.center().x();
    place(item->position, {x, box.center().y()});
    return *item;
}

QRect ChartWidget::addLegend(const std::vector<LegendEntry>& entries, const QRect& area)
{
    const QFontMetrics metrics(labelFont());
    const int lineHeight = metrics.height() + 3;
    QPoint next = area.topLeft();
    for (const LegendEntry& entry : entries) {
        const int symbol = entry.mark || entry.color.isValid() ? 15 : 0;
        const int width = std::min(symbol + metrics.horizontalAdvance(entry.text), area.width());
        if (next.x() > area.left() && next.x() + width > area.right())
            next = {area.left(), next.y() + lineHeight};
        const QPointF centre(next.x() + 5, next.y() + lineHeight / 2.0);
        if (entry.mark == Mark::Failed) // many failures are hatched, without a cross for each
            addBox({centre - QPointF(6, 6), QSizeF(12, 12)}, tint(colors().error, 0.45));
        if (entry.mark)
            addMarks({{*entry.mark, centre}});
        else if (entry.color.isValid())
            addBox({centre - QPointF(5, 5), QSizeF(10, 10)}, entry.color);
        addText(QRect(next.x() + symbol, next.y(), width - symbol, lineHeight), Qt::AlignLeft,
                entry.text, symbol > 0 ? ink() : colors().muted);
        next.rx() += width + 12;
    }
    return {next, QSize(area.right() - next.x(), entries.empty() ? 0 : lineHeight)};
}

void ChartWidget::updateLayout()
{
    isStale_ = false;
    clearPlottables();
    clearItems();
    panes_.clear();
    const QSizeF size = viewport().size();
    applyPane(*axisRect(), {viewport(), {{0, size.width()}}, {{0, size.height()}}}, font(),
              palette());
    for (QCPAxis* axis : axisRect()->axes())
        axis->setVisible(false);
    compose();
    axes_.resize(panes_.size());
}

bool ChartWidget::event(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        redraw();
    if (event->type() == QEvent::EnabledChange)
        setDimmed(dimmed_);
    if (event->type() != QEvent::ToolTip)
        return QCustomPlot::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString tip = tipAt(help->pos());
    QToolTip::showText(help->globalPos(), tip.isEmpty() ? toolTip() : plainToolTip(tip), this);
    return true;
}

void ChartWidget::resizeEvent(QResizeEvent* event)
{
    // QCustomPlot would draw at once, and complain that it has no room.
    if (!size().isEmpty())
        QCustomPlot::resizeEvent(event);
}

void ChartWidget::paintEvent(QPaintEvent* event)
{
    // The window may have moved to a screen of another density.
    if (isStale_ || bufferDevicePixelRatio() != devicePixelRatioF()) {
        setBufferDevicePixelRatio(devicePixelRatioF());
        replot(rpQueuedRefresh);
    }
    QCustomPlot::paintEvent(event);
}

} // namespace kernelpad::ui
