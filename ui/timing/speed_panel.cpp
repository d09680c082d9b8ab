#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/wording.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/distribution_chart.h>
#include <kernelpad/ui/timing/history_view.h>
#include <kernelpad/ui/timing/roofline_chart.h>
#include <kernelpad/ui/timing/speed_controls.h>
#include <kernelpad/ui/timing/speed_panel.h>
#include <kernelpad/ui/timing/speed_tracker.h>
#include <kernelpad/ui/timing/text_table.h>

#include <QComboBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTabWidget>
#include <QToolButton>
#include <QVBoxLayout>

namespace kernelpad::ui {
namespace {

constexpr std::size_t mostSentences = 3;
constexpr int mostStepRows = 4;

/// A padded page on the base colour.
QVBoxLayout* makeSheet()
{
    auto* sheet = new QWidget;
    sheet->setAutoFillBackground(true);
    sheet->setBackgroundRole(QPalette::Base);
    auto* layout = new QVBoxLayout(sheet);
    layout->setContentsMargins(12, 8, 12, 8);
    layout->setSpacing(4);
    return layout;
}

QString rate(double amount, double seconds, std::string_view unit)
{
    return amount > 0 && seconds > 0 ? qt(formatRate(amount / seconds, unit)) : "–";
}

QString nameOfOther(const PastRun& run)
{
    return run.againstBaseline ? QObject::tr("baseline")
                               : QObject::tr("run %1").arg(run.against.value_or(0));
}

double medianOf(const DeviceRun& run)
{
    return estimate(run.timing->subjects.front().total.seconds).median;
}

} // namespace

SpeedPanel::SpeedPanel(SpeedTracker& tracker)
    : tracker_(tracker), headline_(makeLabel({}, "title")), method_(makeLabel({}, "muted")),
      distribution_(new DistributionChart(DistributionChart::Size::Full)),
      steps_(new TextTable(
          tr("Times of the steps"),
          {tr("Step"), tr("Device"), tr("Host"), tr("Bandwidth"), tr("Arithmetic")}, 0, 1)),
      pages_(new QTabWidget), bounds_(makeLabel()), roofline_(new RooflineChart),
      measureRoofs_(new QPushButton(tr("Measure This Device"))),
      devices_(new TextTable(tr("Times on each device"),
                             {tr("Device"), tr("Kernel time"), tr("Result")}, 0, 1))
{
    steps_->setSelectionMode(QAbstractItemView::NoSelection);
    steps_->headerItem()->setToolTip(
        1, tr("By the device's clock. Half of the samples lie within the ± figure."));
    steps_->headerItem()->setToolTip(
        2, tr("From the host's call to the end of its wait, so with the cost of launching"));
    steps_->headerItem()->setToolTip(
        3, tr("From the step's bytes, which default to the sizes of its arrays"));
    steps_->headerItem()->setToolTip(4, tr("From the step's flops, if it states them"));
    pages_->setObjectName("speedPages");
    pages_->addTab(new HistoryView(tracker), tr("History"));
    pages_->addTab(makeRooflinePage(), tr("Roofline"));
    pages_->addTab(makeDevicesPage(), tr("Devices"));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(makeControls());
    layout->addWidget(summary_ = makeSummary());
    layout->addWidget(steps_);
    layout->addWidget(pages_, 1);

    for (const auto show :
         {&SpeedPanel::showTiming, &SpeedPanel::showRoofline, &SpeedPanel::showDevices}) {
        connect(&tracker, &SpeedTracker::changed, this, show);
        (this->*show)();
    }
}

QWidget* SpeedPanel::makeControls()
{
    auto* measure = new QPushButton(tr("Measure"));
    measure->setToolTip(tr("Repeat the steps until their times are steady, or for a few seconds"));
    connect(measure, &QPushButton::clicked, &tracker_, &SpeedTracker::measure);
    auto* cache = new QComboBox;
    cache->setAccessibleName(tr("Cache"));
    cache->addItems({tr("Warm cache"), tr("Cold cache")});
    cache->setToolTip(tr("Warm: data may stay in the device's caches from one pass to the next.\n"
                         "Cold: the caches are emptied before each step."));
    connect(cache, &QComboBox::currentIndexChanged, this,
            [this](int index) { tracker_.setColdCache(index == 1); });
    auto* pin = new QToolButton;
    pin->setDefaultAction(makePinAction(tracker_, this));
    pin->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

    QFrame* bar = makeBar();
    auto* layout = static_cast<QHBoxLayout*>(bar->layout());
    layout->addWidget(measure);
    layout->addWidget(cache);
    layout->addStretch();
    layout->addWidget(pin);
    return bar;
}

QWidget* SpeedPanel::makeSummary()
{
    headline_->setObjectName("speedHeadline");
    method_->setWordWrap(true);
    method_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* top = new QHBoxLayout;
    top->addWidget(headline_);
    top->addWidget(method_, 1);
    QVBoxLayout* layout = makeSheet();
    layout->addLayout(top);
    layout->addWidget(makeVerdictLabel(tracker_));
    layout->addWidget(distribution_);
    return layout->parentWidget();
}

QWidget* SpeedPanel::makeRooflinePage()
{
    bounds_->setObjectName("bounds");
    bounds_->setWordWrap(true);
    connect(measureRoofs_, &QPushButton::clicked, this, [this] {
        pages_->setFocus(); // the button is about to go
        tracker_.measureRoofs();
    });
    QVBoxLayout* layout = makeSheet();
    layout->addWidget(bounds_);
    layout->addWidget(roofline_, 1);
    layout->addWidget(measureRoofs_, 1, Qt::AlignLeft | Qt::AlignTop);
    return layout->parentWidget();
}

QWidget* SpeedPanel::makeDevicesPage()
{
    devices_->setObjectName("deviceRuns");
    devices_->setEmptyText(
        tr("Press Run on Every Device (Ctrl+F5) to see which is fastest for this notebook."));
    auto* run = new QPushButton(tr("Run on Every Device"));
    run->setToolTip(tr("Run, check and time the notebook on each device in turn"));
    connect(run, &QPushButton::clicked, this, &SpeedPanel::runOnEveryDevice);
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(10, 6, 10, 8);
    buttons->addWidget(run, 0, Qt::AlignLeft);
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(devices_, 1);
    layout->addLayout(buttons);
    return page;
}

void SpeedPanel::runOnEveryDevice()
{
    pages_->setCurrentWidget(devices_->parentWidget());
    tracker_.runOnEveryDevice();
}

void SpeedPanel::setOutdated(bool outdated)
{
    for (QWidget* widget : std::initializer_list<QWidget*>{summary_, steps_, roofline_})
        widget->setEnabled(!outdated);
}

void SpeedPanel::showTiming()
{
    const PastRun* run = tracker_.current();
    const TimingReport* timing = run && run->timing ? &*run->timing : nullptr;
    headline_->setText(timing ? qt(describeEstimate(estimate(timing->subjects[0].total.seconds)))
                       : run  ? qt(formatDuration(run->seconds))
                              : tr("No time yet"));
    method_->setText(timing ? qt(describeMethod(*timing))
                     : run  ? ""
                            : tr("Press Run (F5) or Measure."));
    // The last figures stay until the next ones come, so that nothing jumps about.
    if (run && !timing && tracker_.isMeasuring())
        return;
    distribution_->setTiming(timing, run ? nameOfOther(*run) : "");
    steps_->clear();
    steps_->setVisible(timing != nullptr);
    if (!timing)
        return;
    for (const StepTiming& entry : timing->subjects.front().steps) {
        const StepResult& step = entry.step;
        steps_
            ->addRow({qt(step.name), qt(describeEstimate(estimate(entry.samples.seconds))),
                      qt(formatDuration(estimate(entry.samples.hostSeconds).median)),
                      rate(step.bytes, step.seconds, "B/s"),
                      rate(step.flops, step.seconds, "FLOP/s")},
                     qt(step.name + '\n' + describeSizes(step)))
            ->setDisabled(!step.timed);
    }
    steps_->setFixedHeight(steps_->header()->sizeHint().height() + 4 +
                           std::min(steps_->topLevelItemCount(), mostStepRows) *
                               steps_->sizeHintForRow(0));
}

void SpeedPanel::showRoofline()
{
    const std::optional<Roofs>& roofs = tracker_.roofs();
    roofline_->setVisible(roofs.has_value());
    measureRoofs_->setVisible(!roofs);
    if (!roofs)
        return bounds_->setText(
            tr("The roofline shows how near a step comes to what this device can do. "
               "Its limits have to be measured once, in a few seconds."));
    const PastRun* run = tracker_.current();
    if (run && !run->timing && tracker_.isMeasuring())
        return;
    std::array<std::vector<RooflinePoint>, 2> points;
    for (std::size_t i = 0; run && run->timing && i < run->timing->subjects.size(); ++i)
        points.at(i) = placeUnder(*roofs, run->timing->subjects[i], run->timing->coldCache);
    QStringList sentences;
    for (const RooflinePoint& point : points[0])
        sentences << qt(point.name + ": " + describeBound(point) + '.');
    bounds_->setToolTip(points[0].size() > mostSentences ? plainToolTip(sentences.join('\n')) : "");
    bounds_->setText(sentences.isEmpty() ? tr("Measure the notebook to see its steps here.")
                                         : sentences.mid(0, mostSentences).join('\n'));
    roofline_->present(*roofs, points[0], points[1], run ? nameOfOther(*run) : "");
}

void SpeedPanel::showDevices()
{
    double best = std::numeric_limits<double>::infinity();
    for (const DeviceRun& run : tracker_.deviceRuns())
        best = std::min(best, run.timing && !run.error ? medianOf(run) : best);
    devices_->clear();
    for (const DeviceRun& run : tracker_.deviceRuns()) {
        QString result = run.timing ? tr("wrong") : tr("failed");
        if (!run.error)
            result = !run.timing ? tr("nothing to time")
                     : medianOf(run) == best
                         ? tr("fastest")
                         : tr("%1× as long").arg(qt(formatFigure(medianOf(run) / best)));
        const Colors colors = colorsOf(palette());
        devices_
            ->addRow({qt(run.device.name),
                      run.timing
                          ? qt(describeEstimate(estimate(run.timing->subjects[0].total.seconds)))
                          : "",
                      result},
                     qt(run.error ? run.error->message : run.device.platform))
            ->setIcon(0, run.error ? icon("error", colors.error) : icon("done", colors.success));
    }
}

} // namespace kernelpad::ui
