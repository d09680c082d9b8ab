#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/ui/benchmark/result_cards.h>
#include <kernelpad/ui/benchmark/run_list.h>
#include <kernelpad/ui/devices/two_line_delegate.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QPainter>
#include <QTreeView>

namespace kernelpad::ui {
namespace {

/// Draws a ticked run's key in place of a tick.
class RunDelegate : public TwoLineDelegate {
public:
    using TwoLineDelegate::TwoLineDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        constexpr int margin = 30;
        QStyleOptionViewItem beside = option;
        beside.rect.setLeft(option.rect.left() + margin);
        beside.state &= ~(QStyle::State_Selected | QStyle::State_HasFocus);
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, option.palette.highlight());
        TwoLineDelegate::paint(painter, beside, index);

        const QRectF box(option.rect.left() + 9, option.rect.center().y() - 7, 16, 16);
        painter->save();
        if (const int place = index.data(KeyRole).toInt(); place >= 0) {
            paintRunKey(*painter, box, place, option.palette);
        } else {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(colorsOf(option.palette).muted);
            painter->drawRoundedRect(box.adjusted(1.5, 1.5, -1.5, -1.5), 2, 2);
        }
        painter->restore();
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        TwoLineDelegate::initStyleOption(option, index);
        option->features &= ~QStyleOptionViewItem::HasCheckIndicator;
    }
};

} // namespace

void RunList::setRuns(std::vector<BenchRun> runs)
{
    beginResetModel();
    runs_ = std::move(runs);
    endResetModel();
    setShown(shown_);
}

void RunList::setLiveRun(const BenchRun& run)
{
    if (runs_.empty() || runs_.front().id != 0) {
        beginInsertRows({}, 0, 0);
        runs_.insert(runs_.begin(), run);
        endInsertRows();
    }
    runs_.front() = run;
    setShown(shown_);
}

std::vector<BenchRun> RunList::shown() const
{
    std::vector<BenchRun> runs;
    for (const std::int64_t id : shown_)
        runs.push_back(*std::ranges::find(runs_, id, &BenchRun::id));
    return runs;
}

void RunList::setShown(const std::vector<std::int64_t>& ids)
{
    std::vector<std::int64_t> kept;
    for (const std::int64_t id : ids)
        if (kept.size() < mostComparedRuns && std::ranges::count(kept, id) == 0 &&
            std::ranges::count(runs_, id, &BenchRun::id) > 0)
            kept.push_back(id);
    shown_ = std::move(kept);
    if (!runs_.empty())
        emit dataChanged(index(0), index(rowCount() - 1));
    emit shownChanged();
}

int RunList::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(runs_.size());
}

QVariant RunList::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const BenchRun& run = runs_.at(index.row());
    const auto place = std::ranges::find(shown_, run.id);
    const auto detail = [&] {
        return (run.isShipped() ? tr("Shipped") : qt(describeDate(run))) + " · " +
               qt(describeScope(run));
    };
    switch (role) {
    case Qt::DisplayRole:
        return qt(deviceTitle(run.device.name));
    case DetailRole:
    case Qt::AccessibleDescriptionRole:
        return detail();
    case Qt::ToolTipRole:
        return plainToolTip(tr("%1\n%2, driver %3\n%4")
                                .arg(qt(run.device.name), qt(run.device.platform),
                                     qt(run.device.driver), detail()));
    case Qt::CheckStateRole:
        return place == shown_.end() ? Qt::Unchecked : Qt::Checked;
    case KeyRole:
        return place == shown_.end() ? -1 : static_cast<int>(place - shown_.begin());
    default:
        return {};
    }
}

bool RunList::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (!index.isValid() || role != Qt::CheckStateRole)
        return false;
    std::vector<std::int64_t> ids = shown_;
    std::erase(ids, runs_.at(index.row()).id);
    if (value.toInt() == Qt::Checked) {
        ids.resize(std::min(ids.size(), mostComparedRuns - 1));
        ids.push_back(runs_.at(index.row()).id);
    }
    setShown(ids);
    return true;
}

Qt::ItemFlags RunList::flags(const QModelIndex& index) const
{
    return QAbstractListModel::flags(index) |
           (index.isValid() ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

QTreeView* makeRunView(RunList* list)
{
    QTreeView* view = makeTwoLineView(list, RunList::tr("Benchmark results"));
    view->setItemDelegate(new RunDelegate(view));
    view->setHeaderHidden(true);
    view->setRootIsDecorated(false);
    QObject::connect(view, &QTreeView::clicked, list, [list](const QModelIndex& index) {
        const bool isShown = index.data(Qt::CheckStateRole).toInt() == Qt::Checked;
        list->setData(index, isShown ? Qt::Unchecked : Qt::Checked, Qt::CheckStateRole);
    });
    return view;
}

} // namespace kernelpad::ui
