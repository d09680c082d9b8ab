#include <kernelpad/ui/cells/param_slider.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QScopedValueRollback>
#include <QSlider>
#include <QToolButton>

namespace kernelpad::ui {

ParamSlider::ParamSlider()
    : slider_(makeSlider()),
      glide_(makeIconButton("play", tr("Play the slider to its far end, with Live on")))
{
    glide_->setObjectName("glide");
    setLayout(rowLayout({{slider_, 1}, glide_}, {.margins = {24, 0, 0, 0}, .spacing = 2}));
    connect(glide_, &QToolButton::clicked, this, [this] { emit glideToggled(!isGliding_); });
    // A mouse reports far more often than a screen can show, and each edit takes time.
    pause_.setSingleShot(true);
    pause_.setTimerType(Qt::PreciseTimer);
    pause_.setInterval(15);
    pause_.callOnTimeout(this, &ParamSlider::reportMove);
    connect(slider_, &QSlider::sliderReleased, this, &ParamSlider::reportMove);
    connect(slider_, &QSlider::valueChanged, this, [this] {
        hasMoved_ = true;
        if (!slider_->isSliderDown() || !pause_.isActive())
            reportMove();
    });
    hide();
}

void ParamSlider::reportMove()
{
    if (!std::exchange(hasMoved_, false) || !scale_)
        return;
    pause_.start();
    const QScopedValueRollback moving(isMoving_, true);
    emit moved(qt(scale_->textAt(1.0 * slider_->value() / slider_->maximum())));
}

void ParamSlider::setContent(const std::optional<ControlDef>& control, const std::string& value)
{
    if (std::exchange(shown_, {control, value}) == shown_)
        return;
    scale_ = control ? sliderOf(*control) : std::nullopt;
    setVisible(scale_.has_value());
    // Rounding the value mustn't move the knob under the user's hand.
    if (!scale_ || isMoving_)
        return;
    const QSignalBlocker quiet(slider_);
    slider_->setObjectName(qt(control->name));
    slider_->setAccessibleName(qt(control->name));
    slider_->setToolTip(plainToolTip(
        (control->scale == "log" ? tr("From %1 to %2, logarithmic") : tr("From %1 to %2"))
            .arg(qt(control->min), qt(control->max))));
    slider_->setMaximum(scale_->stops());
    slider_->setSingleStep(std::max(scale_->stops() / 100, 1));
    slider_->setPageStep(std::max(scale_->stops() / 10, 1));
    if (const auto number = plainValue(value))
        slider_->setValue(qRound(scale_->positionOf(number->real()) * scale_->stops()));
}

void ParamSlider::setGliding(bool gliding)
{
    if (std::exchange(isGliding_, gliding) != gliding)
        glide_->setIcon(icon(gliding ? "pause" : "play"));
}

} // namespace kernelpad::ui
