#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/tuning/trial_model.h>

#include <QApplication>

namespace kernelpad::ui {
namespace {

QVariant alignmentOf(int column)
{
    return static_cast<int>(Qt::AlignVCenter |
                            (column == TrialModel::Label ? Qt::AlignLeft : Qt::AlignRight));
}

} // namespace

QString explain(const SweepTrial& trial, bool flops)
{
    if (!trial.isOk())
        return qt(trial.label + ": " + std::string(describeFault(trial)) +
                  (trial.isFromEarlier() ? " in an earlier Tune.\n" : ".\n") +
                  trial.problem.message);
    const std::string rate = describeRate(trial, flops);
    return qt(trial.label + ": " + formatDuration(trial.time.median) + (rate.empty() ? "" : ", ") +
              rate) +
           (trial.settled ? QObject::tr("\nThe median of %1, in turns with the other finalists.")
            : trial.isFromEarlier() ? QObject::tr("\nThe median of %1, in an earlier Tune.")
                                    : QObject::tr("\nThe median of %1."))
               .arg(qt(formatCount(trial.time.count, "run")));
}

void TrialModel::setSweep(const SharedSweep& sweep)
{
    const int before = rowCount();
    const auto after = static_cast<int>(sweep->trials.size());
    flops_ = countsFlops(*sweep);
    if (after < before) {
        beginResetModel();
        sweep_ = sweep;
        return endResetModel();
    }
    if (after > before)
        beginInsertRows({}, before, after - 1);
    sweep_ = sweep;
    if (after > before)
        endInsertRows();
    if (before > 0)
        emit dataChanged(index(0, 0), index(before - 1, ColumnCount - 1));
}

int TrialModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(sweep_->trials.size());
}

int TrialModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QString TrialModel::text(const SweepTrial& trial, int column) const
{
    if (column == Label)
        return qt(trial.label);
    if (!trial.isOk())
        return column == Time ? qt(describeFault(trial)) : "";
    return column == Time     ? qt(formatDuration(trial.time.median))
           : column == Spread ? qt(describeSpread(trial))
                              : qt(describeRate(trial, flops_));
}

QVariant TrialModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto row = static_cast<std::size_t>(index.row());
    const SweepTrial& trial = sweep_->trials.at(row);
    switch (role) {
    case Qt::DisplayRole:
        return text(trial, index.column());
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    case Qt::ToolTipRole:
        return plainToolTip(explain(trial, flops_));
    case Qt::DecorationRole: {
        const Colors colors = colorsOf(QApplication::palette());
        if (index.column() != Label)
            return {};
        if (!trial.isOk())
            return trial.status == VariantStatus::Wrong ? icon("warning", colors.warning)
                                                        : icon("error", colors.error);
        return icon("done",
                    sweep_->best == row || trial.tied ? colors.success : tint(colors.muted, 0.4));
    }
    case Qt::ForegroundRole:
        return dimmed_ ? QApplication::palette().brush(QPalette::Disabled, QPalette::Text)
                       : QVariant();
    case Qt::FontRole: {
        QFont font;
        font.setBold(sweep_->best == row);
        return font;
    }
    case sortRole:
        if (index.column() == Label)
            return index.row();
        if (!trial.isOk())
            return qInf();
        return std::array{trial.time.median, trial.time.spread, -rateOf(trial, flops_)}.at(
            index.column() - Time);
    default:
        return {};
    }
}

QVariant TrialModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return QStringList{tr("Tried"), tr("Time"), tr("Spread"), tr("Rate")}.value(section);
    return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
}

} // namespace kernelpad::ui
