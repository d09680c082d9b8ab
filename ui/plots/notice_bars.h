#pragma once

#include <kernelpad/ui/plots/plot_item.h>

#include <QWidget>

class QLabel;
class QProgressBar;
class QToolButton;

// The strips that come and go under a plot.

namespace kernelpad::ui {

/// Says that a check failed on the array, and leads to the first and the worst element. For one of
/// those, or any that the user chooses, it offers to ask why.
class FailureBar : public QWidget {
    Q_OBJECT

public:
    FailureBar();

    void display(const PlotItem& item, std::optional<std::size_t> chosen);

signals:
    void elementChosen(std::size_t flatIndex);
    void whyClicked();

private:
    QLabel* label_;
    QToolButton* firstButton_;
    QToolButton* worstButton_;
    QToolButton* whyButton_;
    std::size_t first_ = 0;
    std::size_t worst_ = 0;
};

/// Shows how far a long reduction is. It floats over the bottom of its parent, so that the plot
/// there keeps its size.
class ProgressStrip : public QWidget {
    Q_OBJECT

public:
    explicit ProgressStrip(QWidget* parent);

    void display(double fraction);

signals:
    void stopClicked();

private:
    QProgressBar* bar_;
};

} // namespace kernelpad::ui
