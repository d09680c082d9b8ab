#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_summary.h>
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

namespace kernelpad::ui {
namespace {

constexpr std::size_t mostSentences = 3;
constexpr int mostStepRows = 4;

/// A padded page on the base colour.
QWidget* makeSheet(LayoutParts parts)
{
    QWidget* sheet = widgetWith(columnLayout(parts, {.margins = {12, 8, 12, 8}, .spacing = 4}));
    sheet->setAutoFillBackground(true);
    sheet->setBackgroundRole(QPalette::Base);
    return sheet;
}

QString rate(const StepResult& step, Work work)
{
    const std::string text = describeRate(step, work);
    return text.empty() ? "–" : qt(text);
}

QString nameOfOther(const PastRun& run)
{
    return run.againstBaseline ? QObject::tr("baseline")
                               : QObject::tr("run %1").arg(run.against.value_or(0));
}

} // namespace

SpeedPanel::SpeedPanel(SpeedTracker& tracker)
    : tracker_(tracker), headline_(makeLabel({}, "title")), method_(makeWrappedLabel({}, "muted")),
      distribution_(new DistributionChart(DistributionChart::Size::Full)),
      steps_(new TextTable(
          tr("Times of the steps"),
          {tr("Step"), tr("Device"), tr("Host"), tr("Bandwidth"), tr("Arithmetic")}, 0, 1)),
      pages_(new QTabWidget), bounds_(makeWrappedLabel()), roofline_(new RooflineChart),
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
        3, tr("From the different bytes that the step reads and writes, as counted or stated"));
    steps_->headerItem()->setToolTip(
        4, tr("From the step's floating-point operations, as counted or stated"));
    pages_->setObjectName("speedPages");
    pages_->addTab(new HistoryView(tracker), tr("History"));
    pages_->addTab(makeRooflinePage(), tr("Roofline"));
    pages_->addTab(makeDevicesPage(), tr("Devices"));

    summary_ = makeSummary();
    setLayout(columnLayout({makeControls(), summary_, steps_, {pages_, 1}}, tight));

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
    QToolButton* pin = makeActionButton(makePinAction(tracker_, this));
    pin->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* race = new QPushButton(tr("Race"));
    race->setToolTip(tr("See how close your kernels come to the built-in operation that gives the "
                        "same result (Ctrl+Shift+M)"));
    connect(race, &QPushButton::clicked, &tracker_, &SpeedTracker::race);
    return makeBar({measure, cache, race, spacer(), pin});
}

QWidget* SpeedPanel::makeSummary()
{
    headline_->setObjectName("speedHeadline");
    method_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QLabel* race = makeWrappedLabel();
    race->hide();
    connect(&tracker_, &SpeedTracker::changed, race,
            [this, race] { showOrHide(race, tracker_.raceResult(), ""); });
    return makeSheet(
        {rowLayout({headline_, {method_, 1}}), makeVerdictLabel(tracker_), race, distribution_});
}

QWidget* SpeedPanel::makeRooflinePage()
{
    bounds_->setObjectName("bounds");
    connect(measureRoofs_, &QPushButton::clicked, this, [this] {
        pages_->setFocus(); // the button is about to go
        tracker_.measureRoofs();
    });
    return makeSheet({bounds_, {roofline_, 1}, {measureRoofs_, 1, Qt::AlignLeft | Qt::AlignTop}});
}

QWidget* SpeedPanel::makeDevicesPage()
{
    devices_->setObjectName("deviceRuns");
    devices_->setEmptyText(
        tr("Press Run on Every Device (Ctrl+F5) to see which is fastest for this notebook."));
    auto* run = new QPushButton(tr("Run on Every Device"));
    run->setToolTip(tr("Run, check and time the notebook on each device in turn"));
    connect(run, &QPushButton::clicked, this, &SpeedPanel::runOnEveryDevice);
    QLayout* buttons = rowLayout({{run, 0, Qt::AlignLeft}}, {.margins = {10, 6, 10, 8}});
    return widgetWith(columnLayout({{devices_, 1}, buttons}, tight));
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
    headline_->setText(timing ? qt(describeEstimate(kernelTimeOf(*timing)))
                       : run  ? qt(formatDuration(run->seconds))
                              : tr("No time yet"));
    method_->setText(timing ? qt(describeMethod(*timing))
                     : run  ? run->device == simulatedDevice().name ? tr("simulated") : ""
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
                      rate(step, Work::Bytes), rate(step, Work::Flops)},
                     qt(step.name + '\n' + describeSizes(step) +
                        (step.scaled ? std::string("\n") + scaledRates : "")))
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
        if (run.timing && !run.error)
            best = std::min(best, kernelTimeOf(*run.timing).median);
    const Colors colors = colorsOf(palette());
    devices_->clear();
    for (const DeviceRun& run : tracker_.deviceRuns()) {
        const Estimate time = run.timing ? kernelTimeOf(*run.timing) : Estimate();
        QString result = run.timing ? tr("wrong") : tr("failed");
        if (!run.error)
            result = !run.timing ? tr("nothing to time")
                     : time.median == best
                         ? tr("fastest")
                         : tr("%1× as long").arg(qt(formatFigure(time.median / best)));
        devices_
            ->addRow(
                {qt(deviceTitle(run.device)), run.timing ? qt(describeEstimate(time)) : "", result},
                qt(run.error ? run.error->message : run.device.platform))
            ->setIcon(0, run.error ? icon("error", colors.error) : icon("done", colors.success));
    }
}

} // namespace kernelpad::ui
