#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/wording.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/distribution_chart.h>
#include <kernelpad/ui/timing/speed_controls.h>
#include <kernelpad/ui/timing/speed_tracker.h>
#include <kernelpad/ui/timing/timing_model.h>
#include <kernelpad/ui/timing/timing_panel.h>

#include <QLabel>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QTreeView>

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
        if (index.column() != TimingModel::Bar || share == 0)
            return;
        const Colors colors = colorsOf(option.palette);
        const QColor color =
            index.data(TimingModel::IsKernel).toBool() ? colors.accent : tint(colors.muted, 0.5);
        QRectF bar = QRectF(option.rect).adjusted(2, 6, -2, -6);
        const double build = bar.width() / 6; // the timeline proper starts after it
        const double length = bar.width() - build - 2;
        if (share > 0)
            bar.moveLeft(bar.left() + build + length * index.data(TimingModel::Start).toDouble());
        bar.setWidth(share > 0 ? std::max(2.0, length * share) : build);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setOpacity(option.state & QStyle::State_Enabled ? 1 : 0.35);
        painter->setPen(Qt::NoPen);
        painter->setBrush(color);
        painter->drawRoundedRect(bar, 2, 2);
        if (share < 0) { // cut through, as it is not to scale
            painter->setPen(QPen(option.palette.base(), 2));
            for (const double x : {bar.center().x() - 2.5, bar.center().x() + 2.5})
                painter->drawLine(QLineF(x - 2, bar.bottom() + 1, x + 2, bar.top() - 1));
        }
        painter->restore();
    }
};

QString comparison(const RunReport& report, double kernels)
{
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

TimingPanel::TimingPanel(SpeedTracker& tracker)
    : tracker_(tracker), model_(new TimingModel(this)),
      distribution_(new DistributionChart(DistributionChart::Size::Thumbnail)),
      verdict_(makeVerdictLabel(tracker)), method_(makeLabel({}, "muted")),
      headline_(makeLabel({}, "heading")), note_(makeLabel({}, "muted")), phases_(new QTreeView),
      empty_(makeWrappedLabel(tr("Run the notebook to see where its time goes."), "muted"))
{
    headline_->setObjectName("kernelTime");
    headline_->setContentsMargins(0, 0, 6, 0);
    note_->setMinimumWidth(1);
    QToolButton* pin = makeActionButton(makePinAction(tracker, this));
    QFrame* bar = makeBar({headline_, distribution_, spacer(), note_, pin});
    bar->setMinimumHeight(fontMetrics().height() + 15);
    method_->setObjectName("timingMethod");
    method_->setMinimumWidth(1);
    verdict_->setContentsMargins(10, 5, 10, 0);
    method_->setContentsMargins(10, 0, 10, 0);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);

    phases_->setAccessibleName(tr("Times of the last run"));
    phases_->setModel(model_);
    phases_->setItemDelegate(new BarDelegate(this));
    showAsTable(phases_, TimingModel::Bar);
    phases_->setHeaderHidden(true);
    phases_->setSelectionMode(QAbstractItemView::NoSelection);
    phases_->setProperty("role", "padded");
    empty_->setAlignment(Qt::AlignCenter);

    QToolButton* cost = makeTabButton(
        tr("Cost by Line"), tr("What each line costs on a GPU, and what would help most (Ctrl+F7)"),
        false);
    setRole(cost, "link");
    connect(cost, &QToolButton::clicked, this, &TimingPanel::costRequested);
    details_ = makeColumn(
        {verdict_,
         {phases_, 1},
         {empty_, 1},
         rowLayout({{method_, 1}, {cost, 0, Qt::AlignRight}}, {.margins = {0, 0, 6, 2}})});
    setLayout(columnLayout({bar, {details_, 1}, spacer()}, tight));
    setReport(nullptr, false);
}

void TimingPanel::setBrief(bool brief)
{
    details_->setHidden(brief);
    setMaximumHeight(brief ? fontMetrics().height() + 16 : QWIDGETSIZE_MAX);
}

void TimingPanel::setReport(const RunReport* report, bool outdated)
{
    const PastRun* run = report ? tracker_.current() : nullptr;
    const TimingReport* timing = run && run->timing ? &*run->timing : nullptr;
    const SubjectTiming* own = timing ? &timing->subjects.front() : nullptr;
    std::optional<RunReport> timed = report ? std::optional(*report) : std::nullopt;
    if (timed)
        timed->steps = tracker_.stepTimes();
    model_->setReport(timed ? &*timed : nullptr);
    distribution_->setTiming(timing);
    phases_->setVisible(report != nullptr);
    method_->setVisible(report != nullptr);
    empty_->setVisible(!report);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{phases_, headline_, distribution_, verdict_})
        widget->setEnabled(!outdated);
    if (!report) {
        headline_->setText(tr("Timing"));
        return note_->clear();
    }
    const Estimate time =
        timing ? kernelTimeOf(*timing) : Estimate{.median = kernelSeconds(*report)};
    const bool simulated = report->device && isSimulator(*report->device);
    headline_->setText((simulated ? tr("Simulated time %1") : tr("Kernel time %1"))
                           .arg(qt(describeEstimate(time))));
    note_->setText(
        outdated ? tr("out of date")
        : own    ? tr("host %1").arg(qt(formatDuration(estimate(own->total.hostSeconds).median)))
                 : "");
    QStringList method{timing ? qt(describeMethod(*timing)) : tr("1 sample"),
                       simulated ? tr("it says nothing of a real device")
                                 : comparison(*report, time.median)};
    method.removeAll({});
    method_->setText(method.join("; "));
    method_->setToolTip(method_->text());
}

} // namespace kernelpad::ui
