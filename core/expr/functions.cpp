#include <kernelpad/expr/functions.h>
#include <kernelpad/model/basics/text.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kernelpad::expr {
namespace {

using Text = std::string_view;

constexpr Operation real(Text name, Text python, Text cpp, double (*function)(double),
                         Curve curve = {})
{
    return {name, Op::Math, Gives::Float, python, cpp, function, nullptr, nullptr, curve};
}

/// For real and complex numbers alike.
template <typename Function>
constexpr Operation math(Text name, Text python, Text cpp, Function function, Curve curve = {})
{
    return {name, Op::Math, Gives::Float, python, cpp, function, function, nullptr, curve};
}

constexpr Operation ofTwo(Text name, Text python, Text cpp, double (*function)(double, double),
                          Curve curve = {})
{
    return {name, Op::MathOfTwo, Gives::Float, python, cpp, nullptr, nullptr, function, curve};
}

// clang-format off
constexpr Operation operations[] = {
    {"+", Op::Add},
    {"-", Op::Subtract},
    {"*", Op::Multiply},
    {"/", Op::Divide, Gives::Float, "np.divide", ""},
    {"//", Op::FloorDivide, Gives::Same, "np.floor_divide", "floor_div"},
    {"%", Op::Modulo, Gives::Same, "np.mod", "mod"},
    {"**", Op::Power, Gives::Same, "np.float_power", "std::pow"},
    {"<<", Op::ShiftLeft, Gives::Integer},
    {">>", Op::ShiftRight, Gives::Integer},
    {"&", Op::BitAnd, Gives::Integer},
    {"|", Op::BitOr, Gives::Integer},
    {"^", Op::BitXor, Gives::Integer},
    {"<", Op::Less, Gives::Truth},
    {"<=", Op::LessEqual, Gives::Truth},
    {">", Op::Greater, Gives::Truth},
    {">=", Op::GreaterEqual, Gives::Truth},
    {"==", Op::Equal, Gives::Truth},
    {"!=", Op::NotEqual, Gives::Truth},
    {"-", Op::Negate},
    {"~", Op::Invert, Gives::Integer},
    {"not", Op::Not, Gives::Truth},
    {"pow", Op::Power, Gives::Same, "np.float_power", "std::pow"},
    {"min", Op::Min, Gives::Same, "np.minimum", "minimum"},
    {"max", Op::Max, Gives::Same, "np.maximum", "maximum"},
    {"divup", Op::DivUp, Gives::Same, "divup", "divup"},
    {"roundup", Op::RoundUp, Gives::Same, "roundup", "roundup"},
    {"complex", Op::MakeComplex, Gives::Pair, "make_complex", "Complex"},
    {"abs", Op::Abs, Gives::Part, "abs", "std::abs"},
    {"sign", Op::Sign, Gives::Same, "np.sign", "sign", {}, {}, {}, Curve::Bounded},
    {"real", Op::RealPart, Gives::Part, "np.real", "std::real"},
    {"imag", Op::ImaginaryPart, Gives::Part, "np.imag", "std::imag"},
    {"conj", Op::Conjugate, Gives::Same, "np.conj", "std::conj"},
    {"angle", Op::Angle, Gives::Real, "np.angle", "std::arg"},
    {"isnan", Op::IsNan, Gives::Truth, "np.isnan", "is_nan"},
    {"isinf", Op::IsInf, Gives::Truth, "np.isinf", "is_inf"},
    {"isfinite", Op::IsFinite, Gives::Truth, "np.isfinite", "is_finite"},
    {"int", Op::Int, Gives::Whole, "np.trunc", "std::trunc", [](double x) { return std::trunc(x); }},
    {"trunc", Op::Round, Gives::Whole, "np.trunc", "std::trunc", [](double x) { return std::trunc(x); }},
    {"floor", Op::Round, Gives::Whole, "np.floor", "std::floor", [](double x) { return std::floor(x); }},
    {"ceil", Op::Round, Gives::Whole, "np.ceil", "std::ceil", [](double x) { return std::ceil(x); }},
    {"round", Op::Round, Gives::Whole, "np.rint", "std::nearbyint", [](double x) { return std::nearbyint(x); }},
    real("float", "{}", "{}", [](double x) { return x; }, Curve::Exact),
    real("float32", "wide(np.asarray({}, np.float32)[()])", "double(float({}))",
         [](double x) -> double { return static_cast<float>(x); }),
    real("fabs", "np.fabs", "std::fabs", [](double x) { return std::abs(x); }, Curve::Exact),
    real("cbrt", "np.cbrt", "std::cbrt", [](double x) { return std::cbrt(x); }),
    real("exp2", "np.exp2", "std::exp2", [](double x) { return std::exp2(x); }),
    real("expm1", "np.expm1", "std::expm1", [](double x) { return std::expm1(x); }),
    real("log2", "np.log2", "std::log2", [](double x) { return std::log2(x); }),
    real("log1p", "np.log1p", "std::log1p", [](double x) { return std::log1p(x); }),
    real("erf", "erf", "std::erf", [](double x) { return std::erf(x); }),
    real("erfc", "erfc", "std::erfc", [](double x) { return std::erfc(x); }),
    real("gamma", "gamma", "std::tgamma", [](double x) { return std::tgamma(x); }),
    real("degrees", "np.degrees", "(({}) * (180 / pi))",
         [](double x) { return x * (180 / std::numbers::pi); }),
    real("radians", "np.radians", "(({}) * (pi / 180))",
         [](double x) { return x * (std::numbers::pi / 180); }),
    math("rsqrt", "(1 / np.sqrt({}))", "(1.0 / std::sqrt({}))",
         [](auto x) { return 1.0 / std::sqrt(x); }),
    math("sqrt", "np.sqrt", "std::sqrt", [](auto x) { return std::sqrt(x); }),
    math("exp", "np.exp", "std::exp", [](auto x) { return std::exp(x); }),
    math("log", "np.log", "std::log", [](auto x) { return std::log(x); }),
    math("log10", "np.log10", "std::log10", [](auto x) { return std::log10(x); }),
    math("sin", "np.sin", "std::sin", [](auto x) { return std::sin(x); }, Curve::Wave),
    math("cos", "np.cos", "std::cos", [](auto x) { return std::cos(x); }, Curve::Wave),
    math("tan", "np.tan", "std::tan", [](auto x) { return std::tan(x); }, Curve::Poles),
    math("asin", "np.arcsin", "std::asin", [](auto x) { return std::asin(x); }),
    math("acos", "np.arccos", "std::acos", [](auto x) { return std::acos(x); }),
    math("atan", "np.arctan", "std::atan", [](auto x) { return std::atan(x); }),
    math("sinh", "np.sinh", "std::sinh", [](auto x) { return std::sinh(x); }),
    math("cosh", "np.cosh", "std::cosh", [](auto x) { return std::cosh(x); }),
    math("tanh", "np.tanh", "std::tanh", [](auto x) { return std::tanh(x); }, Curve::Bounded),
    math("asinh", "np.arcsinh", "std::asinh", [](auto x) { return std::asinh(x); }),
    math("acosh", "np.arccosh", "std::acosh", [](auto x) { return std::acosh(x); }),
    math("atanh", "np.arctanh", "std::atanh", [](auto x) { return std::atanh(x); }),
    ofTwo("atan2", "np.arctan2", "std::atan2", [](auto x, auto y) { return std::atan2(x, y); }),
    ofTwo("hypot", "np.hypot", "std::hypot", [](auto x, auto y) { return std::hypot(x, y); }),
    ofTwo("fmod", "np.fmod", "std::fmod",
          [](auto x, auto y) { return std::fmod(x, y); }, Curve::Sawtooth),
    ofTwo("copysign", "np.copysign", "std::copysign",
          [](auto x, auto y) { return std::copysign(x, y); }),
};
// clang-format on

/// In the order of the enum.
constexpr std::array<std::string_view, 7> aggregateNames{"sum", "prod", "mean", "min",
                                                         "max", "any",  "all"};

} // namespace

const Operation* findOperation(std::string_view name, std::size_t arity)
{
    for (const Operation& operation : operations)
        if (operation.name == name && operation.arity() == arity)
            return &operation;
    return nullptr;
}

std::optional<Aggregate> findAggregate(std::string_view name)
{
    for (std::size_t index = 0; index < aggregateNames.size(); ++index)
        if (aggregateNames[index] == name)
            return static_cast<Aggregate>(index);
    return std::nullopt;
}

std::vector<std::string> functionNames()
{
    std::vector<std::string> names(aggregateNames.begin(), aggregateNames.end());
    for (const Operation& operation : operations)
        if (isIdentifier(operation.name) && operation.op != Op::Not)
            names.emplace_back(operation.name);
    return names;
}

} // namespace kernelpad::expr
