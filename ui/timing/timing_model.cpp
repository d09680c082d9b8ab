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
    if (std::exchange(phases_, phases) != phases)
        fill();
}

void TimingModel::fill()
{
    double total = 0;
    for (const Phase& phase : phases_)
        total += phase.isToScale ? phase.seconds : 0;
    const auto shareOf = [total](double seconds) { return total > 0 ? seconds / total : 0.0; };
    setRowCount(0);
    double start = 0;
    for (const Phase& phase : phases_) {
        QList<QStandardItem*> row;
        for (const QString& text :
             {phase.name, QString(), qt(formatDuration(phase.seconds)), phase.rate}) {
            auto* item = new QStandardItem(text);
            item->setEditable(false);
            item->setTextAlignment(Qt::AlignVCenter |
                                   (row.empty() ? Qt::AlignLeft : Qt::AlignRight));
            item->setToolTip(plainToolTip(phase.explanation));
            row << item;
        }
        row[Bar]->setData(shareOf(start), Start);
        row[Bar]->setData(phase.isToScale ? shareOf(phase.seconds) : -1.0, Share);
        row[Bar]->setData(phase.isKernel, IsKernel);
        appendRow(row);
        start += phase.isToScale ? phase.seconds : 0;
    }
}

} // namespace kernelpad::ui
