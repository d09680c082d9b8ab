#include <kernelpad/ui/plots/failure_layer.h>
#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/plots/plot_choice.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QLabel>
#include <QPdfWriter>
#include <QScopedValueRollback>

namespace kernelpad::ui {

PlotCanvas::PlotCanvas(const QString& description) : readout_(makeReadOut(this))
{
    setAccessibleName(description);
    setAccessibleDescription(tr("Plus and minus zoom, the arrow keys move, and Home shows all."));
    setFocusPolicy(Qt::StrongFocus);
    readout_->setFont(codeFont());
    connect(this, &QCustomPlot::afterReplot, this, &PlotCanvas::updateReadout);
}

void PlotCanvas::present(std::shared_ptr<const Scene> scene, const Zoom& zoom,
                         std::optional<std::size_t> marked)
{
    if (!scene && !scene_)
        return;
    scene_ = std::move(scene);
    zoom_ = zoom;
    marked_ = scene_ && marked ? scene_->slice.cellOf(*marked) : std::nullopt;
    replot(rpQueuedRefresh);
}

QFont PlotCanvas::labelFont() const
{
    // In pixels, so that a PDF's text has the size that the layout left room for.
    QFont smaller = font();
    smaller.setPixelSize(std::max(QFontInfo(font()).pixelSize() - 1, 10));
    return smaller;
}

std::vector<LegendEntry> PlotCanvas::legendEntries() const
{
    std::vector<LegendEntry> entries;
    if (!scene_)
        return entries;
    // A file has no controls around it to say what it shows.
    if (exporting_) {
        const Plane& plane = scene_->traces.front().plane;
        QString title = scene_->item->name + ": " +
                        qt(formatArrayType(plane.array.dtype(), plane.array.shape()));
        if (isComplex(plane.array.dtype()))
            title += ", " + partName(plane.part);
        if (plane.size() * plane.slice.channels < plane.array.size())
            title +=
                tr(", slice from [%1]").arg(indexText(plane.slice.offset, plane.array.shape()));
        entries.push_back({scene_->item->stale ? title + tr(", out of date") : title});
    }
    for (const auto& more : {seriesLegend(), markLegend(*scene_)})
        entries.insert(entries.end(), more.begin(), more.end());
    return entries;
}

void PlotCanvas::compose()
{
    setBackground(palette().base());
    if (!scene_)
        return;
    const QRect rest = addLegend(legendEntries(), viewport().adjusted(12, 5, -12, 0));
    QRect area = viewport().adjusted(4, rest.bottom() + 6, -14, -4);
    area.setSize(area.size().expandedTo({160, 100}));
    for (const Pane& pane : arrange(area))
        addPane(pane);
    addData();
    if (QFontMetrics(labelFont()).horizontalAdvance(note()) <= rest.width())
        addText(rest, Qt::AlignRight, note(), colors().muted);
    if (scene_->item->stale)
        addBox(viewport(), tint(palette().color(QPalette::Base), 0.55));
}

void PlotCanvas::addFailures(const FailureLayer& failures, const QRect& rect)
{
    if (!failures.image().isNull())
        addPicture(page, rect, failures.image());
    addMarks(failures.crossesAt(rect.topLeft()));
}

QImage PlotCanvas::picture()
{
    const auto drawAgain = qScopeGuard([this] { replot(rpQueuedRefresh); });
    const QScopedValueRollback exporting(exporting_, true);
    return toPixmap(width(), height(), exportScale).toImage();
}

void PlotCanvas::writePdf(QIODevice& device)
{
    const auto drawAgain = qScopeGuard([this] { replot(rpQueuedRefresh); });
    const QScopedValueRollback exporting(exporting_, true);
    QPdfWriter writer(&device);
    writer.setCreator("Kernelpad");
    writer.setTitle(scene_->item->name);
    writer.setResolution(72);
    writer.setPageSize(QPageSize(size(), {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QCPPainter painter(&writer);
    painter.setMode(QCPPainter::pmVectorized);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    toPainter(&painter, width(), height());
}

std::optional<std::size_t> PlotCanvas::paneAt(const QPointF& pixel) const
{
    for (std::size_t i = 0; i < panes().size(); ++i)
        if (QRectF(panes()[i].rect).contains(pixel))
            return i;
    return std::nullopt;
}

void PlotCanvas::updateReadout()
{
    std::optional<Readout> readout;
    const auto pane = pointer_ ? paneAt(*pointer_) : std::nullopt;
    if (pane && !dragging_ && !isDriving_)
        readout = readoutAt(*pane, *pointer_);
    else if (marked_ && !panes().empty())
        readout = readoutOf(*marked_);

    if (readout || !spots_.empty())
        update();
    spots_ = readout ? readout->spots : std::vector<QRectF>();
    readout_->setVisible(readout.has_value());
    if (!readout)
        return;
    readout_->setText(readout->text);
    readout_->setWordWrap(false);
    if (readout_->sizeHint().width() > width())
        readout_->setWordWrap(true);
    readout_->resize(readout_->sizeHint().boundedTo(size()));

    const QPoint anchor = (pane ? *pointer_ : spots_.back().center()).toPoint();
    const auto beside = [](int place, int length, int room) {
        const int start = place + 16 + length <= room ? place + 16 : place - 16 - length;
        return std::clamp(start, 0, room - length);
    };
    readout_->move(beside(anchor.x(), readout_->width(), width()),
                   beside(anchor.y(), readout_->height(), height()));
}

void PlotCanvas::zoomBy(double factor)
{
    zoomAt({0.5, 0.5}, factor, false);
}

void PlotCanvas::resetZoom()
{
    marked_.reset();
    emit markDismissed();
    changeZoom({});
}

void PlotCanvas::setDriving(bool driving)
{
    if (std::exchange(isDriving_, driving) != driving)
        driving ? setCursor(Qt::CrossCursor) : unsetCursor();
}

std::optional<std::size_t> PlotCanvas::drivenPaneAt(const QSinglePointEvent& event) const
{
    const std::optional<std::size_t> pane = paneAt(event.position());
    return isDriving_ && pane && isPicture(*pane) && !event.modifiers().testFlag(Qt::ShiftModifier)
               ? pane
               : std::nullopt;
}

void PlotCanvas::gesture(Gesture::Kind kind, const Pane& pane, const QPointF& from,
                         const QPointF& at, double magnification)
{
    const auto elementAt = [&](const QPointF& pixel) {
        const QPointF fraction = pane.fractionAt(pixel);
        return std::complex(pane.x.range.at(fraction.x()), pane.y.range.at(fraction.y()));
    };
    // The pane may show only a part, and the scene may be gone by the time the button is let go.
    emit gestured({kind,
                   elementAt(at),
                   elementAt(from),
                   {pane.x.range.size() / zoom_.x.size(), pane.y.range.size() / zoom_.y.size()},
                   magnification});
}

void PlotCanvas::zoomAt(const QPointF& anchor, double factor, bool vertical)
{
    if (!scene_)
        return;
    const QSizeF next = zoomSize(factor, vertical);
    const auto about = [](const Interval& old, double fraction, double size) {
        fraction = std::clamp(fraction, 0.0, 1.0);
        return fractionsFrom(old.at(fraction) - fraction * size, size);
    };
    changeZoom(
        {about(zoom_.x, anchor.x(), next.width()), about(zoom_.y, anchor.y(), next.height())});
}

void PlotCanvas::moveBy(const QPointF& fractionOfView)
{
    changeZoom({fractionsFrom(zoom_.x.at(fractionOfView.x()), zoom_.x.size()),
                fractionsFrom(zoom_.y.at(fractionOfView.y()), zoom_.y.size())});
}

void PlotCanvas::changeZoom(const Zoom& zoom)
{
    zoom_ = zoom;
    const std::shared_ptr<const Scene> shown = scene_;
    emit zoomChanged(zoom);
    // Mostly the answer to the signal is a new scene, which has been drawn by now.
    if (scene_ == shown)
        replot(rpQueuedReplot);
}

bool PlotCanvas::event(QEvent* event)
{
    if (event->type() == QEvent::Leave) {
        pointer_.reset();
        updateReadout();
    }
    return ChartWidget::event(event);
}

void PlotCanvas::paintEvent(QPaintEvent* event)
{
    ChartWidget::paintEvent(event);

    QPainter painter(this);
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(colorsOf(palette()).accent);
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(palette().base(), 3.5), QPen(palette().text(), 1.5)}) {
        painter.setPen(pen);
        for (const QRectF& spot : spots_) {
            if (spot.isNull())
                painter.drawEllipse(spot.topLeft(), 5.5, 5.5);
            else
                painter.drawRect(spot);
        }
    }
}

void PlotCanvas::wheelEvent(QWheelEvent* event)
{
    if (panes().empty())
        return;
    const Pane& pane = panes()[paneAt(event->position()).value_or(0)];
    if (drivenPaneAt(*event))
        return gesture(Gesture::Kind::Scroll, pane, event->position(), event->position(),
                       std::pow(1.3, event->angleDelta().y() / 120.0));
    const QPointF anchor = pane.fractionAt(event->position());
    const bool vertical = event->modifiers().testFlag(Qt::ControlModifier) || anchor.x() < 0;
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y()))
        moveBy({-turn.x() / 1200.0, 0});
    else
        zoomAt(anchor, std::pow(1.5, turn.y() / 120.0), vertical);
}

void PlotCanvas::keyPressEvent(QKeyEvent* event)
{
    const bool vertical = event->modifiers().testFlag(Qt::ShiftModifier);
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomBy(2);
    case Qt::Key_Minus:
        return zoomBy(0.5);
    case Qt::Key_Left:
        return moveBy({-0.2, 0});
    case Qt::Key_Right:
        return moveBy({0.2, 0});
    case Qt::Key_Up:
        return vertical ? zoomAt({0.5, 0.5}, 2, true) : moveBy({0, -0.2});
    case Qt::Key_Down:
        return vertical ? zoomAt({0.5, 0.5}, 0.5, true) : moveBy({0, 0.2});
    case Qt::Key_Home:
    case Qt::Key_0:
        return resetZoom();
    default:
        QCustomPlot::keyPressEvent(event);
    }
}

void PlotCanvas::mousePressEvent(QMouseEvent* event)
{
    pointer_ = event->position();
    if (const auto pane = drivenPaneAt(*event); pane && event->button() == Qt::LeftButton)
        return gesture(Gesture::Kind::Press, drivenPane_.emplace(panes()[*pane]), *pointer_,
                       *pointer_);
    pressedAt_ = event->button() == Qt::LeftButton ? pointer_ : std::nullopt;
    dragging_ = event->button() == Qt::LeftButton && zoom_ != Zoom{};
    if (dragging_)
        setCursor(Qt::ClosedHandCursor);
}

void PlotCanvas::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF from = pointer_.value_or(event->position());
    pointer_ = event->position();
    if (drivenPane_)
        gesture(Gesture::Kind::Drag, *drivenPane_, from, event->position());
    else if (dragging_ && !panes().empty())
        moveBy(panes().front().fractionAt(from) - panes().front().fractionAt(*pointer_));
    else
        updateReadout();
}

void PlotCanvas::mouseReleaseEvent(QMouseEvent* event)
{
    if (const std::optional<Pane> pane = std::exchange(drivenPane_, std::nullopt))
        return gesture(Gesture::Kind::Release, *pane, event->position(), event->position());
    dragging_ = false;
    isDriving_ ? setCursor(Qt::CrossCursor) : unsetCursor();
    updateReadout();
    const std::optional<QPointF> pressedAt = std::exchange(pressedAt_, std::nullopt);
    const auto pane = pressedAt && (event->position() - *pressedAt).manhattanLength() < 4
                          ? paneAt(*pressedAt)
                          : std::nullopt;
    if (const std::optional<Readout> readout = pane ? readoutAt(*pane, *pressedAt) : std::nullopt;
        readout && readout->cell) {
        marked_ = readout->cell;
        emit elementChosen(scene_->slice.flatIndex(*marked_));
    }
}

void PlotCanvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    drivenPaneAt(*event) ? mousePressEvent(event) : resetZoom();
}

} // namespace kernelpad::ui
