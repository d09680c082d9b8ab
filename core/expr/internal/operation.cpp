#include <kernelpad/expr/internal/operation.h>
#include <kernelpad/model/text.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kernelpad::expr {
namespace {

template <typename Function>
constexpr Operation math(std::string_view name, Function function)
{
    return {name, Op::Math, function, function};
}

constexpr Operation mathOfTwo(std::string_view name, double (*function)(double, double))
{
    return {.name = name, .op = Op::MathOfTwo, .ofTwoReals = function};
}

constexpr std::array operations{
    Operation{"+", Op::Add},
    Operation{"-", Op::Subtract},
    Operation{"*", Op::Multiply},
    Operation{"/", Op::Divide},
    Operation{"//", Op::FloorDivide},
    Operation{"%", Op::Modulo},
    Operation{"**", Op::Power},
    Operation{"<<", Op::ShiftLeft},
    Operation{">>", Op::ShiftRight},
    Operation{"&", Op::BitAnd},
    Operation{"|", Op::BitOr},
    Operation{"^", Op::BitXor},
    Operation{"<", Op::Less},
    Operation{"<=", Op::LessEqual},
    Operation{">", Op::Greater},
    Operation{">=", Op::GreaterEqual},
    Operation{"==", Op::Equal},
    Operation{"!=", Op::NotEqual},
    Operation{"-", Op::Negate},
    Operation{"~", Op::Invert},
    Operation{"not", Op::Not},
    Operation{"pow", Op::Power},
    Operation{"min", Op::Min},
    Operation{"max", Op::Max},
    Operation{"divup", Op::DivUp},
    Operation{"roundup", Op::RoundUp},
    Operation{"complex", Op::MakeComplex},
    Operation{"abs", Op::Abs},
    Operation{"sign", Op::Sign},
    Operation{"real", Op::RealPart},
    Operation{"imag", Op::ImaginaryPart},
    Operation{"conj", Op::Conjugate},
    Operation{"angle", Op::Angle},
    Operation{"isnan", Op::IsNan},
    Operation{"isinf", Op::IsInf},
    Operation{"isfinite", Op::IsFinite},
    Operation{"int", Op::Int, [](double x) { return std::trunc(x); }},
    Operation{"trunc", Op::Round, [](double x) { return std::trunc(x); }},
    Operation{"floor", Op::Round, [](double x) { return std::floor(x); }},
    Operation{"ceil", Op::Round, [](double x) { return std::ceil(x); }},
    Operation{"round", Op::Round, [](double x) { return std::nearbyint(x); }},
    Operation{"float", Op::Math, [](double x) { return x; }},
    Operation{"float32", Op::Math, [](double x) -> double { return static_cast<float>(x); }},
    Operation{"fabs", Op::Math, [](double x) { return std::abs(x); }},
    Operation{"cbrt", Op::Math, [](double x) { return std::cbrt(x); }},
    Operation{"exp2", Op::Math, [](double x) { return std::exp2(x); }},
    Operation{"expm1", Op::Math, [](double x) { return std::expm1(x); }},
    Operation{"log2", Op::Math, [](double x) { return std::log2(x); }},
    Operation{"log1p", Op::Math, [](double x) { return std::log1p(x); }},
    Operation{"erf", Op::Math, [](double x) { return std::erf(x); }},
    Operation{"erfc", Op::Math, [](double x) { return std::erfc(x); }},
    Operation{"gamma", Op::Math, [](double x) { return std::tgamma(x); }},
    Operation{"degrees", Op::Math, [](double x) { return x * (180 / std::numbers::pi); }},
    Operation{"radians", Op::Math, [](double x) { return x * (std::numbers::pi / 180); }},
    math("sqrt", [](auto x) { return std::sqrt(x); }),
    math("rsqrt", [](auto x) { return 1.0 / std::sqrt(x); }),
    math("exp", [](auto x) { return std::exp(x); }),
    math("log", [](auto x) { return std::log(x); }),
    math("log10", [](auto x) { return std::log10(x); }),
    math("sin", [](auto x) { return std::sin(x); }),
    math("cos", [](auto x) { return std::cos(x); }),
    math("tan", [](auto x) { return std::tan(x); }),
    math("asin", [](auto x) { return std::asin(x); }),
    math("acos", [](auto x) { return std::acos(x); }),
    math("atan", [](auto x) { return std::atan(x); }),
    math("sinh", [](auto x) { return std::sinh(x); }),
    math("cosh", [](auto x) { return std::cosh(x); }),
    math("tanh", [](auto x) { return std::tanh(x); }),
    math("asinh", [](auto x) { return std::asinh(x); }),
    math("acosh", [](auto x) { return std::acosh(x); }),
    math("atanh", [](auto x) { return std::atanh(x); }),
    mathOfTwo("atan2", [](double y, double x) { return std::atan2(y, x); }),
    mathOfTwo("hypot", [](double x, double y) { return std::hypot(x, y); }),
    mathOfTwo("fmod", [](double x, double y) { return std::fmod(x, y); }),
    mathOfTwo("copysign", [](double x, double y) { return std::copysign(x, y); }),
};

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
