#pragma once

#include <kernelpad/protocol/timing_messages.h>
#include <kernelpad/ui/plots/chart_widget.h>

namespace kernelpad::ui {

/// A histogram of a run's times and, on the same axis, of the run that it was compared with.
class DistributionChart : public ChartWidget {
public:
    enum class Size { Thumbnail, Full };

    explicit DistributionChart(Size size);

    /// Null empties it. `other` names the second subject.
    void setTiming(const TimingReport* timing, const QString& other = {});

protected:
    void compose() override;

private:
    struct Series {
        QString name;
        std::vector<double> seconds;
    };

    /// A pane with the bars of one series, of about this many pixels each.
    void addSeries(const Series& series, const QRect& rect, const Ruler& times, double barWidth);

    Size size_;
    std::vector<Series> series_;
};

} // namespace kernelpad::ui
