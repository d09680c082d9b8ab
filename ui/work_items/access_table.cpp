#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/access_table.h>
#include <kernelpad/ui/work_items/trace_text.h>

#include <QWidget>

namespace kernelpad::ui {

AccessTable::AccessTable(const TraceModel& model, QWidget* view)
    : QAbstractTableModel(view), model_(model), view_(view)
{
}

void AccessTable::setAccesses(std::vector<Access> accesses)
{
    beginResetModel();
    accesses_ = std::move(accesses);
    endResetModel();
}

int AccessTable::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(accesses_.size());
}

int AccessTable::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QString AccessTable::text(const Access& access, int column) const
{
    const Trace& trace = model_.trace();
    switch (column) {
    case Line:
        return QString::number(trace.lines[access.line].line);
    case Item:
        return itemName(model_, access.item);
    case Verb:
        return accessVerb(access.kind);
    case Target:
        return qt(trace.describeTarget(access));
    default:
        return qt(trace.describeValue(access));
    }
}

QVariant AccessTable::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Access& access = at(index.row());
    const unsigned touches = model_.touchesOf(access);
    if (role == Qt::DisplayRole)
        return text(access, index.column());
    if (role == Qt::DecorationRole && index.column() == Verb)
        return touchPixmap(touches, view_->palette(), view_->devicePixelRatioF());
    if (role == Qt::ForegroundRole && index.column() == Line)
        return colorsOf(view_->palette()).accent;
    if (role == Qt::ForegroundRole &&
        ((touches & touch::fault) || access.state == Access::State::Uninitialised))
        return colorsOf(view_->palette()).error;
    if (role == Qt::ToolTipRole)
        return plainToolTip(
            tr("Work-item %1 %2 %3 = %4\non line %5 of %6, in phase %7.%8")
                .arg(text(access, Item), text(access, Verb), text(access, Target),
                     text(access, Value), text(access, Line),
                     qt(model_.trace().lines[access.line].file), QString::number(access.phase + 1),
                     touches & touch::race ? tr("\nIt races with another work-item.") : ""));
    return {};
}

QVariant AccessTable::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return std::array{tr("Line"), tr("Item"), tr("Access"), tr("Element"), tr("Value")}.at(section);
}

} // namespace kernelpad::ui
