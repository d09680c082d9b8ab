#pragma once

#include <kernelpad/ui/tuning/sweep_views.h>
#include <kernelpad/ui/tuning/trial_model.h>

#include <QWidget>

namespace kernelpad::ui {

/// One view of a sweep: bars, lines or a heat map. It shows times, or rates if the size varies.
class SweepChart : public QWidget {
    Q_OBJECT

public:
    SweepChart();

    void setSweep(const SharedSweep& sweep, const SweepView& view);
    void setSelected(std::optional<std::size_t> trial);
    void setDimmed(bool dimmed);
    const SweepGrid& grid() const { return grid_; }
    /// Where the trial was last drawn; empty if it wasn't.
    QRectF areaOf(std::size_t trial) const;

signals:
    void picked(std::size_t trial);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    class Drawing;

    std::optional<std::size_t> trialAt(const QPointF& point) const;

    SharedSweep sweep_ = std::make_shared<SweepResult>();
    SweepView view_;
    SweepGrid grid_;
    std::optional<std::size_t> selected_;
    bool dimmed_ = false;
    std::map<std::size_t, QRectF> areas_;
};

} // namespace kernelpad::ui
