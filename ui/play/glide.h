#pragma once

#include <kernelpad/notebook/editing/controls.h>

#include <chrono>

namespace kernelpad::ui {

/// The values that a parameter goes through while its slider moves by itself to its far end.
class Glide {
public:
    Glide(const Definition& param, const ControlDef& control);

    const std::string& param() const { return param_; }
    /// The parameter's value after this much more time. Nothing once the slider has reached its
    /// end, or if something else has changed the parameter in `notebook`.
    std::optional<std::string> advance(const Notebook& notebook, std::chrono::milliseconds time);

private:
    std::string param_;
    std::string value_; ///< the one that it last gave the parameter
    SliderScale scale_;
    double position_;
    double direction_;
};

} // namespace kernelpad::ui
