#include <kernelpad/ui/debugger/debugger.h>
#include <kernelpad/ui/debugger/variable_tree.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QHeaderView>
#include <QMouseEvent>
#include <QScrollBar>

namespace kernelpad::ui {
namespace {

constexpr std::size_t mostParts = 256;
constexpr std::size_t mostGridCells = 1 << 14;
constexpr std::size_t mostShownBytes = 1 << 18;

QString typeTextOf(const TracedArray& array)
{
    QString text = qt(array.typeName);
    for (const std::size_t length : array.shape)
        text += QString("[%1]").arg(length);
    return text;
}

/// Cuts a very large array down to its start, as every step computes the shown values again.
Datum shownFormOf(const Replay& replay, std::uint32_t variable)
{
    Datum form = replay.formOf(variable);
    if (form.type.kind == TypeLayout::Kind::Array && form.type.size > mostShownBytes)
        form.type =
            repeatedType(TypeLayout(form.type.members[0]),
                         std::max<std::size_t>(mostShownBytes / form.type.members[0].size, 1));
    return form;
}

void addElements(const Datum& value, GridValues& grid)
{
    if (value.type.kind != TypeLayout::Kind::Array)
        return grid.cells.push_back(value);
    if (value.type.members[0].kind == TypeLayout::Kind::Array)
        grid.columns = value.type.members[0].lanes;
    for (std::size_t i = 0; i < value.partCount() && grid.cells.size() < mostGridCells; ++i)
        addElements(value.part(i), grid);
}

bool canBeFollowed(const ValueUse& use, const Replay& replay)
{
    return use.origin == ValueUse::Origin::Stop ||
           (use.origin == ValueUse::Origin::Outside &&
            !replay.code().variables[use.variable].array.notebookArray.empty());
}

} // namespace

VariableTree::VariableTree(Debugger& debugger) : debugger_(debugger)
{
    setObjectName("variables");
    setAccessibleName(tr("Values of the work-item"));
    setAccessibleDescription(tr("Enter goes to where a value came from."));
    setColumnCount(3);
    setHeaderHidden(true);
    setFrameShape(NoFrame);
    setIndentation(12);
    setUniformRowHeights(true);
    setExpandsOnDoubleClick(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setStyleSheet("QTreeView::item { padding: 0; }");
    shortenCellsOf(this);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(Value, QHeaderView::Stretch);
    header()->resizeSection(Name, fontMetrics().horizontalAdvance("0") * 15);
    header()->setSectionResizeMode(Origin, QHeaderView::ResizeToContents);

    connect(this, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem* item) {
        if (const Row* row = rowOf(item)) {
            openKeys_.insert(row->key);
            addParts(item);
        }
    });
    connect(this, &QTreeWidget::itemCollapsed, this, [this](const QTreeWidgetItem* item) {
        if (const Row* row = rowOf(item))
            openKeys_.erase(row->key);
    });
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (const Row* row = rowOf(item)) {
            chosenKey_ = row->key;
            emit rowChosen();
        }
    });
    connect(this, &QTreeWidget::itemActivated, this, &VariableTree::followRow);
    connect(this, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item, int column) {
        if (column == Origin)
            followRow(item);
    });
}

/// Ignores a double click on a link. Its first click has followed the link, and another one is now
/// under the pointer.
void VariableTree::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (columnAt(event->pos().x()) != Origin)
        QTreeWidget::mouseDoubleClickEvent(event);
}

const VariableTree::Row* VariableTree::rowOf(const QTreeWidgetItem* item) const
{
    return item && item->parent() ? &rows_.at(item->data(Name, Qt::UserRole).toULongLong())
                                  : nullptr;
}

void VariableTree::followRow(const QTreeWidgetItem* item)
{
    // Queued, as following the link deletes all rows.
    if (const Row* row = rowOf(item); row && row->isOfLine)
        QMetaObject::invokeMethod(
            this,
            [this, use = row->use, from = debugger_.cursor()] {
                if (debugger_.replay() && !debugger_.isBusy() && debugger_.cursor() == from)
                    debugger_.follow(use);
            },
            Qt::QueuedConnection);
}

QTreeWidgetItem* VariableTree::addSection(const QString& title)
{
    auto* section = new QTreeWidgetItem({title});
    section->setFlags(Qt::ItemIsEnabled);
    section->setForeground(Name, colorsOf(palette()).muted);
    sections_ << section;
    return section;
}

QTreeWidgetItem* VariableTree::addRow(QTreeWidgetItem* parent, Row row, const QString& last)
{
    const Datum& value = row.use.value;
    const QString text = qt(value.text());
    auto* item = new QTreeWidgetItem(
        parent, {qt(value.name),
                 value.partCount() > 0 ? shortened(text.left(120), fontMetrics(),
                                                   std::max(columnWidth(Value) - 12, 150))
                                       : text,
                 last});
    item->setData(Name, Qt::UserRole, QVariant::fromValue(rows_.size()));
    for (const Column column : {Name, Value})
        item->setToolTip(column, plainToolTip(qt(value.name) + " = " + text));
    const Colors colors = colorsOf(palette());
    const bool isFault = row.use.origin == ValueUse::Origin::Invalid ||
                         row.use.origin == ValueUse::Origin::Unwritten;
    const bool isLink = row.isOfLine && canBeFollowed(row.use, *debugger_.replay());
    item->setForeground(Origin, isFault ? colors.error : isLink ? colors.accent : colors.muted);
    if (isLink) {
        QFont link = font();
        link.setUnderline(true);
        item->setFont(Origin, link);
        item->setToolTip(Origin, tr("Go to where it came from (Enter)"));
    }
    if (value.partCount() > 0)
        item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
    rows_.push_back(std::move(row));
    return item;
}

void VariableTree::addParts(QTreeWidgetItem* item)
{
    const Row& row = *rowOf(item);
    for (auto i = static_cast<std::size_t>(item->childCount());
         i < std::min(row.use.value.partCount(), mostParts); ++i) {
        Datum part = row.use.value.part(i);
        const QString key = row.key + '/' + qt(part.name);
        addRow(item, {{std::move(part), row.use.variable}, false, key}, {});
    }
}

QString VariableTree::originText(const ValueUse& use) const
{
    const Replay& replay = *debugger_.replay();
    switch (use.origin) {
    case ValueUse::Origin::Here:
        return tr("written");
    case ValueUse::Origin::Argument:
        return tr("argument");
    case ValueUse::Origin::Outside:
        return canBeFollowed(use, replay) ? tr("from before this launch") : tr("constant");
    case ValueUse::Origin::Shared:
        return tr("from before this work-group");
    case ValueUse::Origin::Unwritten:
        return tr("never written");
    case ValueUse::Origin::Invalid:
        return tr("outside the array");
    case ValueUse::Origin::Stop:
        break;
    }
    const int line = replay.stepAt(use.from).place.line;
    return use.from.item == debugger_.cursor().item
               ? tr("from line %1").arg(line)
               : tr("from item %1, line %2")
                     .arg(qt(formatId(debugger_.idOf(use.from.item))))
                     .arg(line);
}

void VariableTree::addLine()
{
    const Replay& replay = *debugger_.replay();
    const Cursor at = debugger_.cursor();
    std::vector<ValueUse> uses =
        replay.stepAt(at).isCode() ? replay.usesAt(at) : std::vector<ValueUse>();
    // A function's arguments come from its call, and its result from its last line.
    if (const Cursor before{at.item, at.stop - 1};
        at.stop > replay.recording().items[at.item].earlier &&
        replay.placeAt(before).depth != replay.placeAt(at).depth) {
        const bool isEntry = replay.placeAt(before).depth < replay.placeAt(at).depth;
        uses.push_back({.value = {.name = replay.stepAt(isEntry ? at : before).function + "()",
                                  .label = isEntry ? "called" : "returned"},
                        .origin = ValueUse::Origin::Stop,
                        .from = before});
    }
    if (uses.empty())
        return;
    QTreeWidgetItem* section = addSection(tr("This line"));
    for (ValueUse& use : uses) {
        // An atomic's value is its result, and its origin is that of the value before.
        const bool isUpdate = use.event && use.origin != ValueUse::Origin::Invalid &&
                              replay.eventsAt(at)[*use.event].kind == Movement::Kind::Atomic;
        const QString origin =
            isUpdate ? tr("updated; was %1").arg(originText(use)) : originText(use);
        const QString key =
            QString("line %1/%2").arg(replay.stopAt(at).place).arg(section->childCount());
        addRow(section, {std::move(use), true, key}, origin);
    }
}

void VariableTree::refresh()
{
    const int scrolled = verticalScrollBar()->value();
    const QSignalBlocker blocker(this);
    clear();
    rows_.clear();
    const Replay* replay = debugger_.replay();
    if (!replay)
        return;
    addLine();
    const auto add = [&](QTreeWidgetItem* section, std::uint32_t variable, Datum value) {
        addRow(section, {{std::move(value), variable}, false, QString::number(variable)},
               typeTextOf(replay->code().variables[variable].array));
    };
    QTreeWidgetItem* section = addSection(tr("Variables"));
    for (const std::uint32_t variable : replay->variablesAt(debugger_.cursor()))
        add(section, variable,
            replay->valueAt(debugger_.cursor(), variable, shownFormOf(*replay, variable)));
    const std::vector<std::uint32_t> arrays = replay->localArrays();
    section = arrays.empty() ? nullptr : addSection(tr("Local memory"));
    for (const std::uint32_t variable : arrays)
        add(section, variable,
            replay->localValue(debugger_.peers(), variable, shownFormOf(*replay, variable)));

    // All at once, as the view lays itself out again for each change.
    addTopLevelItems(std::exchange(sections_, {}));
    expandToDepth(0);
    restoreRows(invisibleRootItem());
    verticalScrollBar()->setValue(currentItem() ? scrolled : 0);
    if (!currentItem())
        setCurrentItem(topLevelItem(0)->child(0));
}

void VariableTree::restoreRows(QTreeWidgetItem* parent)
{
    for (int i = 0; i < parent->childCount(); ++i) {
        QTreeWidgetItem* item = parent->child(i);
        const Row* row = rowOf(item);
        if (row && row->key == chosenKey_)
            setCurrentItem(item);
        if (row && openKeys_.contains(row->key)) {
            addParts(item);
            item->setExpanded(true);
        }
        restoreRows(item);
    }
}

bool VariableTree::isLocalArray(const Row& row) const
{
    return !row.isOfLine && debugger_.replay()->code().variables[row.use.variable].array.isLocal();
}

/// The row's value in another work-item. For a memory access, that is the value of the same access
/// there.
Datum VariableTree::valueOfPeer(const Row& row, const Peer& peer) const
{
    const Replay& replay = *debugger_.replay();
    const bool isPrivate =
        replay.code().variables[row.use.variable].array.space == AddressSpace::Private;
    if (peer.state == Peer::State::Unknown || !peer.at)
        return {.name = row.use.value.name,
                .label = peer.state == Peer::State::Idle ? "–" : "not recorded"};
    if (const std::span events = replay.eventsAt(*peer.at);
        row.use.event && peer.state == Peer::State::Active && *row.use.event < events.size() &&
        events[*row.use.event].isAccess() && events[*row.use.event].variable == row.use.variable)
        return replay.valueOf(events[*row.use.event]);
    if (!isPrivate)
        return {.name = replay.code().variables[row.use.variable].array.name, .label = "–"};
    // What a line reads of a variable is its value before the line.
    const bool isEarlier =
        row.isOfLine && !row.use.event && peer.state == Peer::State::Active && peer.at->stop > 0;
    return replay.valueAt({peer.at->item, peer.at->stop - (isEarlier ? 1 : 0)}, row.use.variable,
                          row.use.value);
}

GridValues VariableTree::gridValues() const
{
    const Row* row = rowOf(currentItem());
    if (!row || row->use.variable == 0)
        return {tr("Choose a value, to see it across the work-group")};
    const Replay& replay = *debugger_.replay();
    const LaunchRange& range = replay.recording().range;
    GridValues grid;
    if (isLocalArray(*row)) {
        grid.title = tr("%1 at this moment").arg(qt(row->use.value.name));
        addElements(row->use.value, grid);
        return grid;
    }
    const TracedArray& array = replay.code().variables[row->use.variable].array;
    grid.title = tr("%1 across work-group %2")
                     .arg(qt(row->use.event && !array.shape.empty() ? array.name + "[…]"
                                                                    : row->use.value.name),
                          qt(formatId(range.groupId(replay.recording().group))));
    const kernelpad::Shape sizes = range.localOf(replay.recording().group);
    grid.columns = sizes[0] < elementCount(sizes) ? sizes[0] : 0;
    grid.current = debugger_.cursor().item;
    std::vector<std::uint64_t> numbers;
    range.listItems(replay.recording().group, numbers);
    for (const Peer& peer : debugger_.peers()) {
        Datum value = valueOfPeer(*row, peer);
        value.name =
            "Item " + formatId(range.globalId(numbers[grid.cells.size()])) + ", " + value.name;
        grid.cells.push_back(std::move(value));
        grid.isIdle.push_back(peer.state == Peer::State::Idle);
    }
    return grid;
}

void VariableTree::chooseCell(std::size_t index)
{
    const Row* row = rowOf(currentItem());
    const Replay& replay = *debugger_.replay();
    if (!row || debugger_.isBusy())
        return;
    if (!isLocalArray(*row))
        return debugger_.chooseItem(replay.numberOf(static_cast<std::uint32_t>(index)), false);
    const auto offset = static_cast<std::int64_t>(gridValues().cells.at(index).offset);
    if (const std::optional<Cursor> write =
            replay.writerAt(debugger_.peers(), row->use.variable, offset))
        debugger_.followWrite(*write);
}

} // namespace kernelpad::ui
