#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/wording.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/timing_model.h>

namespace kernelpad::ui {

void TimingModel::setReport(const RunReport* report)
{
    std::vector<Phase> phases;
    const auto addTransfer = [&](const QString& name, const Transfer& transfer,
                                 const QString& what) {
        const std::string rate = describeRates(
            {.seconds = transfer.seconds, .bytes = static_cast<double>(transfer.bytes)});
        phases.push_back(
            {name, transfer.seconds, qt(rate), what.arg(qt(formatBytes(transfer.bytes)))});
    };
    if (report) {
        // A build takes thousands of times as long as a small kernel, and would flatten the bars.
        if (report->build)
            phases.push_back({tr("build"), report->build->seconds,
                              report->build->reused ? tr("earlier") : "",
                              tr("Compiling the program, which is needed only after it changes. "
                                 "Its bar is not to scale."),
                              false, false});
        addTransfer(tr("upload"), report->upload, tr("Copying %1 from the host to the device"));
        for (const StepResult& step : report->steps)
            phases.push_back({qt(step.name), step.seconds, qt(describeRates(step)),
                              qt(describeSizes(step)), step.timed});
        addTransfer(tr("read-back"), report->readBack,
                    tr("Copying %1 from the device to the host"));
    }
    double total = 0;
    for (Phase& phase : phases)
        phase.start = std::exchange(total, total + (phase.isToScale ? phase.seconds : 0));
    if (phases == phases_)
        return;
    beginResetModel();
    phases_ = std::move(phases);
    total_ = total;
    endResetModel();
}

int TimingModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(phases_.size());
}

int TimingModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant TimingModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Phase& phase = phases_.at(static_cast<std::size_t>(index.row()));
    switch (role) {
    case Qt::DisplayRole:
        return QStringList{phase.name, {}, qt(formatDuration(phase.seconds)), phase.rate}.value(
            index.column());
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter |
                                (index.column() == Name ? Qt::AlignLeft : Qt::AlignRight));
    case Qt::ToolTipRole:
        return plainToolTip(phase.explanation);
    case Start:
        return total_ > 0 ? phase.start / total_ : 0.0;
    case Share:
        return !phase.isToScale ? -1.0 : total_ > 0 ? phase.seconds / total_ : 0.0;
    case IsKernel:
        return phase.isKernel;
    default:
        return {};
    }
}

} // namespace kernelpad::ui
