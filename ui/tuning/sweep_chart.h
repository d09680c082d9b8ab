#pragma once

#include <kernelpad/ui/plots/chart_widget.h>
#include <kernelpad/ui/tuning/sweep_views.h>
#include <kernelpad/ui/tuning/trial_model.h>

namespace kernelpad::ui {

/// One view of a sweep: bars, lines or a heat map. It shows times, or rates if the size varies.
class SweepChart : public ChartWidget {
    Q_OBJECT

public:
    SweepChart();

    void setSweep(const SharedSweep& sweep, const SweepView& view);
    void setSelected(std::optional<std::size_t> trial);
    const SweepGrid& grid() const { return grid_; }
    /// Where the trial was last drawn; empty if it wasn't.
    QRectF areaOf(std::size_t trial) const;
    QString tipAt(const QPointF& place) const override;

signals:
    void picked(std::size_t trial);

protected:
    void compose() override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    class Drawing;

    std::optional<std::size_t> trialAt(const QPointF& point) const;

    SharedSweep sweep_ = std::make_shared<SweepResult>();
    SweepView view_;
    SweepGrid grid_;
    std::optional<std::size_t> selected_;
    std::map<std::size_t, QRectF> areas_;
};

} // namespace kernelpad::ui
