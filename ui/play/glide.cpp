#include <kernelpad/ui/play/glide.h>

namespace kernelpad::ui {
namespace {

/// From one end of the slider to the other.
constexpr std::chrono::milliseconds glideTime(12'000);

} // namespace

Glide::Glide(const Definition& param, const ControlDef& control)
    : param_(param.name), value_(param.value), scale_(control),
      position_(scale_.positionOf(plainValue(param.value).value_or(0).real())),
      direction_(position_ < 0.5 ? 1.0 : -1.0)
{
}

std::optional<std::string> Glide::advance(const Notebook& notebook, std::chrono::milliseconds time)
{
    const Definition* now = findNamed(notebook.params, param_);
    if (!now || now->value != value_ || position_ < 0 || position_ > 1)
        return std::nullopt;
    position_ += direction_ * (1.0 * time / glideTime);
    value_ = scale_.textAt(position_);
    return value_;
}

} // namespace kernelpad::ui
