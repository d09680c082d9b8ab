#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/trace_canvas.h>
#include <kernelpad/ui/work_items/trace_text.h>

#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QPainterPath>
#include <QRegularExpression>

#include <numeric>
#include <set>

namespace kernelpad::ui {
namespace {

using Kind = TraceSelection::Kind;

/// More curves than this would hide what they join.
constexpr std::size_t mostLinks = 64;
/// Arrays that nobody touches are shown only while there is room.
constexpr std::size_t fewArrays = 3;

/// Three significant digits fit a cell.
QString briefValue(const QString& value)
{
    bool isNumber = false;
    const double number = value.toDouble(&isNumber);
    return isNumber && value.contains('.') ? QString::number(number, 'g', 3) : value;
}

/// A cell on the canvas.
struct Anchor {
    QPointF centre;
    double side;
};

std::optional<Anchor> anchorOf(const SheetView& view, std::int64_t index)
{
    const QPointF centre = view.rectOf(index).center();
    if (!view.camera().area().contains(centre))
        return std::nullopt;
    return Anchor{centre + view.pos(), view.camera().cell().height()};
}

/// In a large cell it goes to the corner, clear of the value.
QRectF markOn(const Anchor& cell)
{
    const double side = std::clamp(cell.side - 1, 5.0, 9.0);
    const double reach = cell.side > 24 ? cell.side / 2 - 2 : (side + 1) / 2;
    return {cell.centre - QPointF(reach, reach), QSizeF(side, side)};
}

/// A narrow sheet leaves some of its share of a row to the others.
int weightOf(const SheetView* view)
{
    const Sheet& sheet = view->content().sheet;
    return 8 +
           static_cast<int>(std::clamp<std::int64_t>(sheet.columns * sheet.planesAcross(), 20, 32));
}

/// An arch with an arrowhead, which stops short of both cells.
void paintLink(QPainter& painter, const Anchor& from, const Anchor& to)
{
    const QLineF chord(from.centre, to.centre);
    QPointF lift = QPointF(chord.dy(), -chord.dx()) * 0.16;
    if (std::min(chord.y1(), chord.y2()) < 110)
        lift = -lift;
    const QPointF control = chord.center() + lift;
    const auto towardsControl = [&](const QPointF& end, double length, double turn) {
        QLineF line(end, control);
        line.setLength(length);
        line.setAngle(line.angle() + turn);
        return line.p2();
    };
    const auto edgeOf = [&](const Anchor& cell) {
        return towardsControl(cell.centre, std::max(4.0, cell.side * 0.45), 0);
    };
    const QPointF tip = edgeOf(to);
    QPainterPath path(edgeOf(from));
    path.quadTo(control, towardsControl(tip, 5, 0));
    painter.drawPath(path);
    QPainterPath head;
    head.addPolygon(QPolygonF({tip, towardsControl(tip, 8, 22), towardsControl(tip, 8, -22)}));
    painter.fillPath(head, painter.pen().color());
}

} // namespace

int panesAcross(int count, const QSize& room)
{
    const auto side = [&](int across) {
        return std::min(room.width() / across - 35,
                        room.height() / ((count - 1) / across + 1) - 60);
    };
    int best = 1;
    for (int across = 2; across <= count; ++across)
        if (side(across) > side(best))
            best = across;
    return best;
}

TraceCanvas::TraceCanvas(const TraceModel& model)
    : model_(model), overlay_(new QWidget(this)), readOut_(makeReadOut(overlay_))
{
    setMinimumHeight(160);
    const Trace& trace = model.trace();
    std::vector<unsigned> uses(trace.arrays.size());
    for (const Access& access : trace.accesses())
        uses[access.array] |= touch::of(access.kind);
    // A trace that has reached its cap may lack the last store, but the counts have it.
    for (const LineCounts& line : trace.counts.lines)
        for (std::size_t array = 0; array < uses.size(); ++array)
            uses[array] |= trace.arrays[array].name == line.array ? touch::of(line.kind) : 0;
    // 0 is left of the work-items, and local memory comes before the results.
    const auto placeOf = [&](std::size_t array) {
        return trace.arrays[array].isLocal() ? 1 : uses[array] == touch::read ? 0 : 2;
    };
    for (const int place : {0, 1, 2}) {
        if (place == 1)
            addItems();
        for (std::size_t array = 0; array < uses.size(); ++array)
            if (placeOf(array) == place && (uses[array] != 0 || uses.size() <= fewArrays))
                addArray(array);
    }
    overlay_->setAttribute(Qt::WA_TransparentForMouseEvents);
    overlay_->installEventFilter(this);
    overlay_->raise();
}

void TraceCanvas::adopt(SheetView* view)
{
    view->setParent(this);
    panes_.push_back(view);
    connect(view, &SheetView::cameraMoved, overlay_, qOverload<>(&QWidget::update));
}

void TraceCanvas::addItems()
{
    const LaunchRange& range = model_.range();
    items_ =
        new SheetView(tr("Work-items"),
                      {.sheet = Sheet::ofLaunch(range),
                       .known = model_.knownItems(),
                       .firstId = range.offset,
                       .label = [this](const TouchedCell& cell) {
                           return itemName(model_, cell.index).remove(QRegularExpression("[() ]"));
                       }});
    items_->setCaption(
        tr("%1 in groups of %2").arg(sizesText(range.global), sizesText(range.local)));
    adopt(items_);
    const auto withItem = [this](std::int64_t item, Kind kind) {
        TraceSelection result = selection_;
        result.kind = kind;
        result.item = static_cast<std::uint64_t>(item);
        return result;
    };
    connect(items_, &SheetView::clicked, this,
            [this, withItem](std::int64_t item, Qt::KeyboardModifiers keys) {
                const Kind warp = selection_.kind == Kind::Request ? Kind::Request : Kind::Warp;
                emit selected(withItem(item, keys & Qt::ControlModifier ? Kind::Group
                                             : keys & Qt::ShiftModifier ? warp
                                                                        : Kind::Item));
            });
    connect(items_, &SheetView::moved, this, [this, withItem](std::int64_t item) {
        emit selected(
            withItem(item, selection_.kind == Kind::Element ? Kind::Item : selection_.kind));
    });
    connect(items_, &SheetView::hovered, this, [this, withItem](std::optional<std::int64_t> item) {
        hover(*items_, item ? std::optional(withItem(*item, Kind::Item)) : std::nullopt);
    });
}

void TraceCanvas::addArray(std::size_t array)
{
    const Trace& trace = model_.trace();
    SheetContent content{.sheet = Sheet::ofArray(trace.arrays[array], trace.range),
                         .label = [this, &trace](const TouchedCell& cell) {
                             return briefValue(values_.isEmpty()
                                                   ? qt(trace.describeValue(*cell.last))
                                                   : values_.at(cell.last->value));
                         }};
    for (const Access& access : trace.accesses()) {
        if (access.array == array && access.outside()) {
            content.sheet.makeRoomFor(access.element);
            content.sheet.makeRoomFor(access.element - 1 +
                                      static_cast<std::int64_t>(trace.extent(access)));
        }
    }
    if (!trace.arrays[array].isLocal())
        content.known = model_.knownElements(array, 0);
    auto* view = new SheetView(qt(trace.arrays[array].name), std::move(content));
    view->setCaption(arrayCaption(model_, array, 0));
    arrays_[array] = view;
    adopt(view);
    const auto choose = [this, array](std::int64_t element) {
        emit selected(withElement(array, element));
    };
    connect(view, &SheetView::clicked, this, choose);
    connect(view, &SheetView::moved, this, choose);
    connect(view, &SheetView::hovered, this, [this, view, array](std::optional<std::int64_t> at) {
        hover(*view, at ? std::optional(withElement(array, *at)) : std::nullopt);
    });
}

TraceSelection TraceCanvas::withElement(std::size_t array, std::int64_t element) const
{
    return {.kind = Kind::Element,
            .item = selection_.item,
            .array = array,
            .element = element,
            .phase = selection_.phase};
}

void TraceCanvas::display(const TraceSelection& selection, std::vector<Access> accesses,
                          QStringList values)
{
    selection_ = selection;
    accesses_ = std::move(accesses);
    std::erase_if(accesses_,
                  [this](const Access& access) { return !arrays_.contains(access.array); });
    values_ = std::move(values);
    hover(*items_, {});
    pointOut({});
    const bool isElement = selection.kind == Kind::Element;
    const std::uint64_t group = model_.range().groupOf(selection.item);
    const bool isOtherGroup = std::exchange(localGroup_, group) != group;
    items_->light(model_.itemsIn(accesses_, selection),
                  isElement ? std::nullopt : std::optional<std::int64_t>(selection.item));
    for (const auto& [array, view] : arrays_) {
        if (isOtherGroup && model_.trace().arrays[array].isLocal()) {
            view->setKnown(model_.knownElements(array, selection.item));
            view->setCaption(arrayCaption(model_, array, selection.item));
        }
        view->light(model_.elementsIn(accesses_, array), isElement && selection.array == array
                                                             ? std::optional(selection.element)
                                                             : std::nullopt);
    }
}

void TraceCanvas::pointOut(const std::optional<Access>& access)
{
    pointedOut_ = access ? std::vector{*access} : std::vector<Access>();
    overlay_->update();
}

void TraceCanvas::hover(const SheetView& view, const std::optional<TraceSelection>& target)
{
    if (std::exchange(hovered_, target) == target)
        return;
    pointOut({});
    readOut_->setVisible(target.has_value());
    if (!target)
        return;
    pointedOut_ = model_.accessesOf(*target);
    readOut_->setText(readOutText(model_, *target, pointedOut_));
    readOut_->adjustSize();
    const auto index =
        target->kind == Kind::Element ? target->element : static_cast<std::int64_t>(target->item);
    const QRect cell = view.rectOf(index).translated(view.pos()).toRect();
    const QSize size = readOut_->size();
    const bool fitsBelow = cell.bottom() + 30 + size.height() < height();
    readOut_->move(std::max(0, std::min(cell.left() - 20, width() - size.width() - 4)),
                   fitsBelow ? cell.bottom() + 28 : std::max(0, cell.top() - 16 - size.height()));
}

void TraceCanvas::paintLinks()
{
    const bool isSingle = selection_.kind == Kind::Item || selection_.kind == Kind::Element;
    if (pointedOut_.empty() && !isSingle)
        return;
    std::set<std::tuple<std::uint64_t, std::size_t, std::int64_t, AccessKind>> links;
    for (const Access& access : pointedOut_.empty() ? accesses_ : pointedOut_) {
        if (!model_.trace().arrays[access.array].isLocal() ||
            model_.range().groupOf(access.item) == localGroup_)
            links.emplace(access.item, access.array, access.element, access.kind);
        if (links.size() > mostLinks)
            return;
    }
    QPainter painter(overlay_);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool few = links.size() <= 12;
    for (const auto& [item, array, element, kind] : links) {
        const auto worker = anchorOf(*items_, static_cast<std::int64_t>(item));
        const auto memory = anchorOf(*arrays_.at(array), element);
        if (!worker || !memory)
            continue;
        painter.setPen(QPen(tint(touchColor(touch::of(kind), palette()), few ? 0.85 : 0.4),
                            few ? 1.5 : 1,
                            kind == AccessKind::Read ? Qt::DashLine : Qt::SolidLine));
        if (!pointedOut_.empty()) {
            paintTouch(painter, markOn(*memory), touch::of(kind), palette());
            paintTouch(painter, markOn(*worker), touch::chosen | touch::any, palette());
        }
        kind == AccessKind::Read ? paintLink(painter, *memory, *worker)
                                 : paintLink(painter, *worker, *memory);
    }
}

bool TraceCanvas::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Paint)
        paintLinks();
    return false;
}

void TraceCanvas::resizeEvent(QResizeEvent*)
{
    const int count = static_cast<int>(panes_.size());
    const int across = panesAcross(count, size());
    const int down = (count - 1) / across + 1;
    for (int row = 0; row < down; ++row) {
        const auto inRow =
            std::span(panes_).subspan(row * across).first(std::min(across, count - row * across));
        const int total =
            std::transform_reduce(inRow.begin(), inRow.end(), 0, std::plus(), weightOf);
        // A pixel between them is left for a hairline.
        const auto corner = [&](int weight, int line) {
            return QPoint(weight * (width() + 1) / total, line * (height() + 1) / down);
        };
        int before = 0;
        for (SheetView* pane : inRow) {
            pane->setGeometry(
                {corner(before, row), corner(before + weightOf(pane), row + 1) - QPoint(2, 2)});
            before += weightOf(pane);
        }
    }
    overlay_->setGeometry(rect());
}

void TraceCanvas::paintEvent(QPaintEvent*)
{
    QPainter(this).fillRect(rect(), colorsOf(palette()).border);
}

} // namespace kernelpad::ui
