#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/log/kernel_table.h>
#include <kernelpad/ui/theme/widgets.h>

#include <algorithm>

namespace kernelpad::ui {
namespace {

enum Column { Name, Private, Local, WorkGroup, Multiple, Registers, Spills };

} // namespace

KernelTable::KernelTable(QWidget* parent) : QTreeWidget(parent)
{
    const std::pair<QString, QString> headings[] = {
        {tr("Kernel"), {}},
        {tr("Private"), tr("Private memory that each work-item uses, as the driver reports it.")},
        {tr("Local"), tr("Local memory that each work-group uses, not counting local arguments.")},
        {tr("Max group"), tr("The largest work-group that this kernel can have on this device.")},
        {tr("Multiple"), tr("Work-groups run best when their size is a multiple of this.")},
        {tr("Regs"), tr("Registers for each work-item. With fewer, more work-groups run at once.")},
        {tr("Spills"),
         tr("Values that didn't fit in registers and were stored in slower memory.")}};
    int column = 0;
    for (const auto& [title, meaning] : headings) {
        headerItem()->setText(column, title);
        headerItem()->setToolTip(column, meaning);
        if (column != Name)
            headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        ++column;
    }
    setAccessibleName(tr("What each kernel uses"));
    showAsTable(this, Name);
    setTextElideMode(Qt::ElideMiddle);
    setUniformRowHeights(true);
    setStyleSheet("QTreeView::item { padding: 2px 3px; }");
    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated})
        connect(this, signal, this, [this](const QTreeWidgetItem* row) {
            emit kernelActivated(row->text(Name).toStdString());
        });
}

void KernelTable::setKernels(const std::vector<KernelSignature>& kernels, bool knowsPrivateMemory)
{
    clear();
    for (const KernelSignature& kernel : kernels) {
        auto* row = new QTreeWidgetItem(
            this, {qt(kernel.name), qt(formatBytes(kernel.privateMemory)),
                   qt(formatBytes(kernel.localMemory)), qt(formatCount(kernel.maxWorkGroupSize)),
                   qt(formatCount(kernel.preferredMultiple)),
                   kernel.registers ? qt(formatCount(*kernel.registers)) : QString(),
                   kernel.spillBytes ? qt(formatBytes(*kernel.spillBytes)) : QString()});
        row->setToolTip(Name, plainToolTip(tr("Go to %1").arg(qt(kernel.name))));
        for (int column = Private; column < columnCount(); ++column)
            row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    const bool known = std::ranges::any_of(
        kernels, [](const KernelSignature& kernel) { return kernel.registers.has_value(); });
    setColumnHidden(Private, !knowsPrivateMemory);
    setColumnHidden(Registers, !known);
    setColumnHidden(Spills, !known);
}

} // namespace kernelpad::ui
