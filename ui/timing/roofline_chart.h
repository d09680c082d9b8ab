#pragma once

#include <kernelpad/runner/roofline.h>
#include <kernelpad/ui/plots/chart_widget.h>

namespace kernelpad::ui {

/// Speed against operations per byte, on logarithmic axes, under a device's roofs.
class RooflineChart : public ChartWidget {
public:
    RooflineChart();

    /// Points without an intensity are left out.
    void present(const Roofs& roofs, std::vector<RooflinePoint> steps,
                 std::vector<RooflinePoint> others, const QString& otherName);

protected:
    void compose() override;

private:
    /// Its positions are the logarithms of FLOP per byte and of GFLOP/s.
    Pane arrange() const;
    void addRoofs(const Pane& pane);
    void addSteps(const Pane& pane);

    Roofs roofs_;
    std::vector<RooflinePoint> steps_;
    std::vector<RooflinePoint> others_;
    QString otherName_;
    double cacheBandwidth_ = 0; ///< zero unless a cache bounds one of the steps
    bool showsDouble_ = false;
};

} // namespace kernelpad::ui
