#pragma once

#include <kernelpad/notebook/editing/controls.h>

#include <QTimer>
#include <QWidget>

class QSlider;
class QToolButton;

namespace kernelpad::ui {

/// A parameter's slider, with a button that makes it glide: move by itself to its far end.
class ParamSlider : public QWidget {
    Q_OBJECT

public:
    ParamSlider();

    /// It hides unless the control gives a slider. `value` is the parameter's, as a number.
    void setContent(const std::optional<ControlDef>& control, const std::string& value);
    void setGliding(bool gliding);

signals:
    void moved(const QString& value);
    void glideToggled(bool on);

private:
    void reportMove();

    std::optional<SliderScale> scale_;
    std::pair<std::optional<ControlDef>, std::string> shown_;
    QSlider* slider_;
    QToolButton* glide_;
    QTimer pause_;
    bool hasMoved_ = false; ///< since `moved` was last emitted
    bool isGliding_ = false;
    bool isMoving_ = false; ///< while `moved` is being emitted
};

} // namespace kernelpad::ui
