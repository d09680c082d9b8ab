#pragma once

#include <kernelpad/ui/plots/plot_choice.h>

#include <QWidget>

class QLabel;
class QLineEdit;
class QToolButton;

namespace kernelpad::ui {

/// The row above a plot: which of before, after and difference to show, whether they are out of
/// date, and the view's own few controls.
class OptionsBar : public QWidget {
    Q_OBJECT

public:
    OptionsBar();

    void display(const PlotItem& item, const PlotChoice& choice);

signals:
    void roleClicked(kernelpad::ui::Role role);
    /// For the upright axis, or a map's colours.
    void logToggled(bool on);
    void fitClicked();
    void indexEntered(const QString& text);

private:
    std::map<Role, QToolButton*> roles_;
    QLabel* origin_;
    QLabel* stale_;
    QToolButton* log_;
    QToolButton* fit_;
    QLineEdit* index_;
};

} // namespace kernelpad::ui
