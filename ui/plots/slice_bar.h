#pragma once

#include <kernelpad/ui/plots/plot_choice.h>

#include <QScrollArea>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QSlider;
class QSpinBox;

namespace kernelpad::ui {

/// Chooses the part of complex numbers, the axes to spread out, and a position along each other
/// axis. It hides where there is nothing to choose.
class SliceBar : public QScrollArea {
    Q_OBJECT

public:
    SliceBar();

    void display(const Array& array, const PlotChoice& choice);

signals:
    void partChosen(kernelpad::ui::Part part);
    void axesChosen(const kernelpad::ui::Axes& axes);
    void positionChosen(std::size_t axis, std::size_t position);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Held {
        QLabel* label;
        QSpinBox* position;
    };

    void addAxis();
    void fitHeight();

    QHBoxLayout* row_;
    QComboBox* part_;
    QComboBox* axes_;
    QSlider* slider_;
    std::vector<Held> held_; ///< for each axis there has been
    std::vector<Axes> ways_;
    QStringList wayNames_;
    std::size_t sliderAxis_ = 0;
};

} // namespace kernelpad::ui
