#include <kernelpad/expr/evaluate.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/editing/controls.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

std::optional<expr::Value> constantOf(const std::string& text)
{
    try {
        const expr::Expression expression = expr::Expression::parse(text);
        // An expression with a loop isn't evaluated, as it could freeze the window.
        if (expression.names().variables.empty())
            return expr::evaluate(expression, expr::MapScope());
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is no constant
    }
    return std::nullopt;
}

template <typename Type>
bool isConstantOf(const std::string& text)
{
    const std::optional<expr::Value> value = constantOf(text);
    return value && std::holds_alternative<Type>(*value);
}

/// The power of ten at which a number has its third digit.
double thirdDigitOf(double value)
{
    return value == 0 ? 0.01 : std::pow(10.0, std::floor(std::log10(std::abs(value))) - 2);
}

/// A float, with no digit finer than `precision`.
std::string floatText(double value, double precision)
{
    const double unit = std::pow(10.0, std::floor(std::log10(precision)));
    // Fifteen digits leave out the error of the multiplication. Adding zero turns -0 into 0.
    const std::string text = fmt::format("{:.15g}", std::round(value / unit) * unit + 0.0);
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string complexText(std::complex<double> value, double precision)
{
    return fmt::format("{} {} {}j", floatText(value.real(), precision),
                       value.imag() < 0 ? '-' : '+', floatText(std::abs(value.imag()), precision));
}

std::string wholeText(double value)
{
    return fmt::format("{:.0f}", std::round(value) + 0.0);
}

[[noreturn]] void refuseControl(const char* key, const std::string& message)
{
    throw ProblemError({ErrorKind::Input, message, {Place::Section::Params, {}, key}});
}

double numberOfControl(const std::string& text, const char* key)
{
    const std::optional<std::complex<double>> value = plainValue(text);
    if (!value || value->imag() != 0)
        refuseControl(key,
                      "A slider's ends and its step are plain numbers, such as 0.5 or 1 << 20.");
    return value->real();
}

std::optional<SliderScale> scaleIfAny(const ControlDef* control)
{
    return control ? sliderOf(*control) : std::nullopt;
}

/// The parameters that have this role.
std::vector<Definition*> tiedTo(Notebook& notebook, std::string_view role)
{
    std::vector<Definition*> params;
    for (const ControlDef& control : notebook.controls)
        if (Definition* param =
                control.mouse == role ? findNamed(notebook.params, control.name) : nullptr)
            params.push_back(param);
    return params;
}

void followPointer(Notebook& notebook, const Gesture& gesture)
{
    const auto set = [&](std::string_view role, const std::string& text) {
        for (Definition* param : tiedTo(notebook, role))
            param->value = text;
    };
    const auto inside = [](double place, double length) {
        return std::clamp(std::round(place), 0.0, length - 1);
    };
    const std::string column = wholeText(inside(gesture.at.real(), gesture.size.real()));
    const std::string row = wholeText(inside(gesture.at.imag(), gesture.size.imag()));
    set("press", gesture.kind == Gesture::Kind::Release ? "0" : "1");
    set("column", column);
    set("row", row);
    set("point", column + " + " + row + 'j');
}

/// The picture shows the complex plane around the parameter of "pan", with the imaginary axis up,
/// and is as wide as the parameter of "zoom".
void moveView(Notebook& notebook, const Gesture& gesture)
{
    const double columns = gesture.size.real();
    double unit = 1;
    double unitAfter = 1;
    for (Definition* span : tiedTo(notebook, "zoom")) {
        const double width = plainValue(span->value).value_or(0).real();
        if (width <= 0)
            continue;
        double wanted = width / gesture.magnification;
        if (const auto scale = scaleIfAny(findNamed(notebook.controls, span->name)))
            wanted = scale->clamped(wanted);
        if (gesture.kind == Gesture::Kind::Scroll)
            span->value = floatText(wanted, thirdDigitOf(wanted) / 10);
        unit = width / columns;
        unitAfter = plainValue(span->value).value_or(width).real() / columns;
    }
    // What was under the pointer stays under it.
    const std::complex<double> middle = (gesture.size - std::complex(1.0, 1.0)) / 2.0;
    const std::complex<double> shift = gesture.kind == Gesture::Kind::Scroll
                                           ? (gesture.at - middle) * (unit - unitAfter)
                                           : (gesture.from - gesture.at) * unit;
    for (Definition* centre : tiedTo(notebook, "pan"))
        if (const auto value = plainValue(centre->value); value && shift != 0.0)
            centre->value = complexText(*value + std::conj(shift), unitAfter / 10);
}

} // namespace

std::optional<std::complex<double>> plainValue(const std::string& text)
{
    const std::optional<expr::Value> constant = constantOf(text);
    if (!constant)
        return std::nullopt;
    const auto* complex = std::get_if<std::complex<double>>(&*constant);
    const std::complex<double> value = complex ? *complex : expr::toDouble(*constant, "It");
    return std::isfinite(std::abs(value)) ? std::optional(value) : std::nullopt;
}

SliderScale::SliderScale(const ControlDef& control)
    : min_(numberOfControl(control.min, "min")), max_(numberOfControl(control.max, "max")),
      isLog_(control.scale == "log"),
      isWhole_(isConstantOf<std::int64_t>(control.min) && isConstantOf<std::int64_t>(control.max) &&
               (control.step.empty() || isConstantOf<std::int64_t>(control.step)))
{
    if (!control.step.empty())
        step_ = numberOfControl(control.step, "step");
    if (!isLog_ && !control.scale.empty() && control.scale != "linear")
        refuseControl("scale", "A slider's scale is linear or log.");
    if (max_ <= min_ || !std::isfinite(max_ - min_))
        refuseControl("max", "A slider's end must be greater than its start.");
    if (isLog_ && min_ <= 0)
        refuseControl("min", "A logarithmic slider must start above zero.");
    if (!control.step.empty() && step_ <= 0)
        refuseControl("step", "A slider's step must be above zero.");
}

double SliderScale::clamped(double value) const
{
    return std::clamp(value, min_, max_);
}

double SliderScale::positionOf(double value) const
{
    return isLog_ ? std::log(clamped(value) / min_) / std::log(max_ / min_)
                  : (clamped(value) - min_) / (max_ - min_);
}

std::string SliderScale::textAt(double position) const
{
    position = std::clamp(position, 0.0, 1.0);
    double value =
        isLog_ ? min_ * std::pow(max_ / min_, position) : std::lerp(min_, max_, position);
    if (step_ > 0)
        value = min_ + step_ * std::min(std::round((value - min_) / step_),
                                        std::floor((max_ - min_) / step_ + 1e-9));
    const bool isExact = step_ > 0 || position == 0 || position == 1;
    const double fine = isLog_ ? std::min(thirdDigitOf(value), value * std::log(max_ / min_) / 200)
                               : (max_ - min_) / 200;
    if (isWhole_)
        return wholeText(
            isExact || fine < 10 ? value : clamped(plainValue(floatText(value, fine))->real()));
    return floatText(value, isExact ? thirdDigitOf(step_ > 0 ? step_ : value) / 1e6 : fine);
}

int SliderScale::stops() const
{
    constexpr double most = 1000;
    const double step = step_ > 0 ? step_ : isWhole_ ? 1 : 0;
    return static_cast<int>(
        isLog_ || step == 0 ? most : std::clamp(std::round((max_ - min_) / step), 1.0, most));
}

std::optional<SliderScale> sliderOf(const ControlDef& control)
{
    try {
        return SliderScale(control);
    } catch (const Error&) {
        return std::nullopt; // controlProblems says why
    }
}

void editControl(Notebook& notebook, const std::string& param,
                 const std::function<void(ControlDef&)>& change)
{
    ControlDef* control = findNamed(notebook.controls, param);
    change(control ? *control : notebook.controls.emplace_back(ControlDef{.name = param}));
    std::erase_if(notebook.controls, [&](const ControlDef& each) {
        return each == ControlDef{.name = param, .comments = each.comments};
    });
}

void giveSlider(Notebook& notebook, const std::string& param, bool isLog)
{
    const std::string& text = findNamed(notebook.params, param)->value;
    const double value = plainValue(text).value_or(1).real();
    const double size = value == 0 ? 1 : std::abs(value);
    const bool isWhole = isConstantOf<std::int64_t>(text);
    const auto spell = [&](double end) {
        return isWhole ? wholeText(std::ceil(end)) : floatText(end, thirdDigitOf(end));
    };
    editControl(notebook, param, [&](ControlDef& control) {
        control.scale = isLog ? "log" : "";
        if (control.min.empty() || (isLog && plainValue(control.min).value_or(0).real() <= 0))
            control.min = spell(isLog                  ? size / 100
                                : value < 0            ? 2 * value
                                : isWhole && value > 1 ? 1
                                                       : 0);
        if (control.max.empty())
            control.max = spell(isLog ? 10 * size : std::max(2 * size, isWhole ? 10.0 : 0.0));
    });
}

std::vector<Problem> controlProblems(const Notebook& notebook)
{
    std::vector<Problem> problems;
    for (std::size_t index = 0; index < notebook.params.size(); ++index) {
        const Definition& param = notebook.params[index];
        const ControlDef* control = findNamed(notebook.controls, param.name);
        if (!control)
            continue;
        try {
            if (hasSlider(*control))
                SliderScale{*control};
            if (!control->mouse.empty() && std::ranges::count(mouseRoles(), control->mouse) == 0)
                refuseControl("mouse",
                              "The mouse's role must be " + joinWords(mouseRoles(), "or") + '.');
            if ((control->mouse == "pan" || control->mouse == "zoom") && !plainValue(param.value))
                refuseControl("mouse", "The mouse can move only a plain number, not a formula.");
        } catch (const ProblemError& error) {
            problems.push_back(error.problem());
            problems.back().place.path = {index};
        }
    }
    return problems;
}

std::string draggedValue(const std::string& start, const ControlDef* control, double right,
                         double up)
{
    constexpr double pixelsForSlider = 300;
    const std::optional<std::complex<double>> value = plainValue(start);
    if (!value)
        return start;
    const double digit = thirdDigitOf(std::abs(*value));
    if (isConstantOf<std::complex<double>>(start))
        return complexText(*value + digit * std::complex(right, up), digit);
    if (const std::optional<SliderScale> scale = scaleIfAny(control))
        return scale->textAt(scale->positionOf(value->real()) + right / pixelsForSlider);
    // Small whole numbers need several pixels each, or none could be hit.
    return isConstantOf<std::int64_t>(start)
               ? wholeText(value->real() + right * std::max(digit, 0.2))
               : floatText(value->real() + right * digit, digit);
}

const std::vector<std::string>& mouseRoles()
{
    static const std::vector<std::string> roles{"pan", "zoom", "point", "column", "row", "press"};
    return roles;
}

void applyGesture(Notebook& notebook, const Gesture& gesture)
{
    if (gesture.kind != Gesture::Kind::Scroll)
        followPointer(notebook, gesture);
    if (gesture.kind == Gesture::Kind::Scroll || gesture.kind == Gesture::Kind::Drag)
        moveView(notebook, gesture);
}

std::string describeMouse(const Notebook& notebook)
{
    std::vector<std::string> dragged;
    std::vector<std::string> scrolled;
    for (const ControlDef& control : notebook.controls)
        if (!control.mouse.empty() && findNamed(notebook.params, control.name))
            (control.mouse == "zoom" ? scrolled : dragged).push_back(control.name);
    if (dragged.empty())
        return scrolled.empty() ? "" : "Scroll on the picture to change " + joinWords(scrolled);
    return "Drag on the picture to change " + joinWords(dragged) +
           (scrolled.empty() ? "" : ", scroll for " + joinWords(scrolled));
}

} // namespace kernelpad
