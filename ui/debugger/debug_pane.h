#pragma once

#include <kernelpad/ui/debugger/moves.h>

#include <QWidget>

class QLabel;
class QToolButton;

namespace kernelpad::ui {

class Debugger;
class ValueGrid;
class VariableTree;

/// The debugger's buttons and values, under the drawing of the work-items.
class DebugPane : public QWidget {
    Q_OBJECT

public:
    explicit DebugPane(Debugger& debugger);

    /// Call it when the debugger has changed, or has gone out of date.
    void refresh();

protected:
    void changeEvent(QEvent* event) override;

private:
    QWidget* makeButtons();

    Debugger& debugger_;
    QToolButton* return_ = nullptr;
    QLabel* title_;
    QLabel* note_;
    VariableTree* tree_;
    ValueGrid* grid_;
};

} // namespace kernelpad::ui
