#pragma once

#include <kernelpad/lessons/prose.h>

#include <QWidget>

namespace kernelpad::ui {

/// Sets a formula on a line of its own, and makes it smaller if it doesn't fit.
class FormulaView : public QWidget {
public:
    explicit FormulaView(Formula formula);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Formula formula_;
};

} // namespace kernelpad::ui
