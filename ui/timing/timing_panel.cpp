#include <kernelpad/model/units.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/timing_model.h>
#include <kernelpad/ui/timing/timing_panel.h>

#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTreeView>
#include <QVBoxLayout>

namespace kernelpad::ui {
namespace {

class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QSize size = QStyledItemDelegate::sizeHint(option, index) + QSize(12, 6);
        return size.boundedTo({index.column() == TimingModel::Name ? 140 : 200, size.height()});
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        const double share = index.data(TimingModel::Share).toDouble();
        if (index.column() != TimingModel::Bar || share <= 0)
            return;
        const Colors colors = colorsOf(option.palette);
        const QColor color =
            index.data(TimingModel::IsKernel).toBool() ? colors.accent : tint(colors.muted, 0.5);
        QRectF bar = QRectF(option.rect).adjusted(2, 6, -2, -6);
        bar.setWidth(std::max(2.0, bar.width() * share));
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setOpacity(option.state & QStyle::State_Enabled ? 1 : 0.35);
        painter->setPen(Qt::NoPen);
        painter->setBrush(color);
        painter->drawRoundedRect(bar, 2, 2);
        painter->restore();
    }
};

QString comparison(const RunReport& report)
{
    const double kernels = kernelSeconds(report);
    const double transfers = report.upload.seconds + report.readBack.seconds;
    if (kernels <= 0 || transfers <= 0)
        return {};
    if (transfers < kernels / 100)
        return QObject::tr("transfers add under 1 %");
    return transfers > kernels
               ? QObject::tr("transfers took %1× as long")
                     .arg(qt(formatFigure(transfers / kernels)))
               : QObject::tr("transfers add %1 %").arg(qt(formatFigure(100 * transfers / kernels)));
}

} // namespace

TimingPanel::TimingPanel()
    : model_(new TimingModel(this)), headline_(makeLabel({}, "heading")),
      note_(makeLabel({}, "muted")), phases_(new QTreeView),
      empty_(makeLabel(tr("Run the notebook to see where its time goes."), "muted"))
{
    headline_->setObjectName("kernelTime");
    note_->setMinimumWidth(1);
    QFrame* bar = makeBar();
    bar->setMinimumHeight(fontMetrics().height() + 15);
    bar->layout()->addWidget(headline_);
    static_cast<QHBoxLayout*>(bar->layout())->addStretch();
    bar->layout()->addWidget(note_);

    phases_->setAccessibleName(tr("Times of the last run"));
    phases_->setModel(model_);
    phases_->setItemDelegate(new BarDelegate(this));
    phases_->setFrameShape(QFrame::NoFrame);
    phases_->setHeaderHidden(true);
    phases_->setRootIsDecorated(false);
    phases_->setSelectionMode(QAbstractItemView::NoSelection);
    phases_->setProperty("role", "padded");
    phases_->header()->setStretchLastSection(false);
    phases_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    phases_->header()->setSectionResizeMode(TimingModel::Bar, QHeaderView::Stretch);
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setWordWrap(true);
    empty_->setAutoFillBackground(true);
    empty_->setBackgroundRole(QPalette::Base);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(phases_, 1);
    layout->addWidget(empty_, 1);
    setReport(nullptr, false);
}

void TimingPanel::setReport(const RunReport* report, bool outdated)
{
    model_->setReport(report);
    phases_->setVisible(report != nullptr);
    empty_->setVisible(!report);
    phases_->setEnabled(!outdated);
    headline_->setEnabled(!outdated);
    headline_->setText(report ? tr("Kernel time %1").arg(qt(formatDuration(kernelSeconds(*report))))
                              : tr("Timing"));
    note_->setText(!report ? "" : outdated ? tr("out of date") : comparison(*report));
}

} // namespace kernelpad::ui
