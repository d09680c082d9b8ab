#pragma once

// Changing parameters by hand: with a slider, by dragging, or with the mouse on a picture. Each
// turns a movement into a parameter's new text.

#include <kernelpad/notebook/notebook.h>
#include <kernelpad/notebook/problem.h>

#include <complex>

namespace kernelpad {

/// The value of a text such as "0.25", "1 << 20" or "-0.7 + 0.1j". Nothing if it uses a name of the
/// notebook or a loop, or is no finite number.
std::optional<std::complex<double>> plainValue(const std::string& text);

/// The values that a slider runs through. A position goes from 0 to 1.
class SliderScale {
public:
    /// Throws a ProblemError that names the control's key if it gives no usable range.
    explicit SliderScale(const ControlDef& control);

    double positionOf(double value) const;
    /// The value at this position, with just enough digits to tell it from its neighbours.
    std::string textAt(double position) const;
    /// How many steps lie between the ends. It is at most 1000, which is more than a slider's
    /// pixels.
    int stops() const;
    double clamped(double value) const;

private:
    double min_;
    double max_;
    double step_ = 0;
    bool isLog_;
    bool isWhole_;
};

inline bool hasSlider(const ControlDef& control)
{
    return !control.min.empty() || !control.max.empty();
}
/// Nothing if the control has no slider, or one that is at fault.
std::optional<SliderScale> sliderOf(const ControlDef& control);
/// Gives the parameter a slider around its value, or changes the scale of the one that it has.
void giveSlider(Notebook& notebook, const std::string& param, bool isLog);
/// Changes a parameter's control, which is added if need be, and removed if that leaves it empty.
void editControl(Notebook& notebook, const std::string& param,
                 const std::function<void(ControlDef&)>& change);
/// What is wrong with the controls, each at its parameter.
std::vector<Problem> controlProblems(const Notebook& notebook);

/// The value after a drag of so many pixels to the right and upwards, which began at `start`. A
/// drag upwards changes a complex number's imaginary part. `control` may be null.
std::string draggedValue(const std::string& start, const ControlDef* control, double right,
                         double up);

/// What `mouse` may be in a control.
const std::vector<std::string>& mouseRoles();

/// What the mouse has done on a picture. Places are in its elements, from the top left one's
/// middle.
struct Gesture {
    enum class Kind { Press, Drag, Release, Scroll };

    Kind kind = Kind::Press;
    std::complex<double> at;   ///< the column and the row
    std::complex<double> from; ///< where a drag was before
    std::complex<double> size; ///< the number of columns and of rows
    double magnification = 1;  ///< of a scroll
};

/// Changes the parameters that the notebook ties to the mouse.
void applyGesture(Notebook& notebook, const Gesture& gesture);
/// "Drag on the picture to change c, scroll for width". Empty if no parameter is tied to the mouse.
std::string describeMouse(const Notebook& notebook);

} // namespace kernelpad
