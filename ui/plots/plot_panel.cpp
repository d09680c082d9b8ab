#include <kernelpad/model/error.h>
#include <kernelpad/ui/plots/plot_panel.h>

#include <QComboBox>
#include <QVBoxLayout>

namespace kernelpad::ui {

PlotPanel::PlotPanel(QWidget* parent) : QWidget(parent), chooser_(new QComboBox)
{
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(chooser_);
    layout->addStretch();
}

void PlotPanel::setItems(std::vector<PlotItem> items)
{
    const QString chosen = currentName();
    chooser_->clear();
    for (PlotItem& item : items)
        chooser_->addItem(item.name);
    showArray(chosen);
}

void PlotPanel::showArray(const QString& name)
{
    if (const int row = chooser_->findText(name); row >= 0)
        chooser_->setCurrentIndex(row);
}

void PlotPanel::showElement(const QString& name, std::size_t)
{
    showArray(name);
}

QString PlotPanel::currentName() const
{
    return chooser_->currentText();
}

void PlotPanel::exportPicture(const QString&)
{
    throw Error(ErrorKind::Usage, "There is no plot to export.");
}

} // namespace kernelpad::ui
