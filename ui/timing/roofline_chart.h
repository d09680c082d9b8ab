#pragma once

#include <kernelpad/runner/roofline.h>

#include <QWidget>

namespace kernelpad::ui {

/// Speed against operations per byte, on logarithmic axes, under a device's roofs.
class RooflineChart : public QWidget {
public:
    RooflineChart();

    /// Points without an intensity are left out.
    void present(const Roofs& roofs, std::vector<RooflinePoint> steps,
                 std::vector<RooflinePoint> others, const QString& otherName);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Frame;

    Frame frame() const;
    void paintAxes(QPainter& painter, const Frame& frame) const;
    void paintRoofs(QPainter& painter, const Frame& frame) const;
    void paintPoints(QPainter& painter, const Frame& frame) const;

    Roofs roofs_;
    std::vector<RooflinePoint> steps_;
    std::vector<RooflinePoint> others_;
    QString otherName_;
    double cacheBandwidth_ = 0; ///< zero unless a cache bounds one of the steps
    bool showsDouble_ = false;
};

} // namespace kernelpad::ui
