#include <kernelpad/export/internal/code.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad::host {
namespace {

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names)
{
    return std::ranges::count(names, name) > 0;
}

bool isBitwise(std::string_view name)
{
    return isOneOf(name, {"<<", ">>", "&", "|", "^"});
}

/// The extremes of a function that is monotonic in each operand.
template <typename Function>
Range corners(const Range& x, const Range& y, Function function)
{
    const std::array values{function(x.low, y.low), function(x.low, y.high),
                            function(x.high, y.low), function(x.high, y.high)};
    if (std::ranges::any_of(values, [](long double value) { return std::isnan(value); }))
        return {};
    return {std::ranges::min(values), std::ranges::max(values)};
}

Range upTo(long double magnitude, bool natural)
{
    return {natural ? 0 : -magnitude, magnitude};
}

Range bitwiseRange(std::string_view name, const Range& x, const Range& y)
{
    if (name == "<<" || name == ">>")
        return corners(x, {std::max(y.low, 0.0L), std::max(y.high, 0.0L)}, [&](auto v, auto count) {
            return std::floor(v * std::exp2(name == "<<" ? count : -std::min(count, 200.0L)));
        });
    if (name == "&" && (x.low >= 0 || y.low >= 0))
        return {0, std::min(x.low >= 0 ? x.high : y.high, y.low >= 0 ? y.high : x.high)};
    const Range both = x.joined(y);
    const long double limit = std::exp2(std::logb(std::max(both.magnitude(), 1.0L)) + 1);
    return {both.low >= 0 ? 0 : -limit, limit - 1};
}

Range rangeOf(std::string_view name, const Range& x, const Range& y, bool integers)
{
    if (name == "+")
        return corners(x, y, std::plus());
    if (name == "-")
        return corners(x, y, std::minus());
    if (name == "*")
        return corners(x, y, std::multiplies());
    if (name == "min" || name == "max")
        return corners(x, y, [&](auto a, auto b) { return (a < b) == (name == "min") ? a : b; });
    if (name == "%")
        return y.low > 0 ? Range{0, y.high - (integers ? 1 : 0)} : upTo(y.magnitude(), y.low == 0);
    if (isBitwise(name))
        return bitwiseRange(name, x, y);
    if (name == "**" && integers)
        return x.low >= 1 ? Range{std::pow(x.low, y.low), std::pow(x.high, y.high)}
                          : upTo(std::pow(std::max(x.magnitude(), 1.0L), y.high), x.low >= 0);
    if (!isOneOf(name, {"/", "//", "divup", "roundup"}))
        return {};
    if (y.holds(0))
        return integers ? upTo(x.magnitude() + (name == "roundup" ? y.magnitude() : 0),
                               x.low >= 0 && y.low >= 0)
                        : Range{};
    const Range quotient = corners(x, y, [&](auto a, auto b) {
        return name == "/" ? a / b : name == "//" ? std::floor(a / b) : std::ceil(a / b);
    });
    return name == "roundup" ? corners(quotient, y, std::multiplies()) : quotient;
}

Code call(std::string_view function, Code result, const Code& x, const Code* y = nullptr)
{
    result.text = fmt::format("{}({}{})", function, x.text, y ? ", " + y->text : "");
    result.level = Level::Atom;
    result.literal = false;
    return result;
}

Code infix(std::string_view symbol, Code result, const Code& x, const Code& y)
{
    // The two languages rank the other operators differently, and few readers know either order.
    Level left = Level::Unary;
    Level right = Level::Unary;
    result.level = Level::Comparison;
    if (isOneOf(symbol, {"+", "-"})) {
        result.level = left = Level::Sum;
        right = Level::Product;
    } else if (isOneOf(symbol, {"*", "/", "//", "%"})) {
        result.level = left = Level::Product;
    } else if (symbol == "**") {
        result.level = Level::Unary;
        left = right = Level::Atom;
    } else if (!isBitwise(symbol)) {
        left = right = Level::Sum;
    }
    result.text = fmt::format("{} {} {}", x.at(left), symbol, y.at(right));
    return result;
}

Code prefix(std::string_view symbol, Code x)
{
    x.text = std::string(symbol) + x.at(Level::Atom);
    x.level = Level::Unary;
    x.natural = x.literal = false;
    return x;
}

struct Spelling {
    std::string_view name;
    std::string_view python;
    std::string_view cpp;
};

/// The functions of one float that aren't just np.NAME and std::NAME.
constexpr Spelling spellings[] = {
    {"asin", "np.arcsin({})", "std::asin({})"},
    {"acos", "np.arccos({})", "std::acos({})"},
    {"atan", "np.arctan({})", "std::atan({})"},
    {"asinh", "np.arcsinh({})", "std::asinh({})"},
    {"acosh", "np.arccosh({})", "std::acosh({})"},
    {"atanh", "np.arctanh({})", "std::atanh({})"},
    {"abs", "abs({})", "std::abs({})"},
    {"angle", "np.angle({})", "std::arg({})"},
    {"sign", "np.sign({})", "sign({})"},
    {"round", "np.rint({})", "std::nearbyint({})"},
    {"erf", "erf({})", "std::erf({})"},
    {"erfc", "erfc({})", "std::erfc({})"},
    {"gamma", "gamma({})", "std::tgamma({})"},
    {"rsqrt", "(1 / np.sqrt({}))", "(1.0 / std::sqrt({}))"},
    {"degrees", "np.degrees({})", "(({}) * (180 / pi))"},
    {"radians", "np.radians({})", "(({}) * (pi / 180))"},
    {"float32", "wide(np.asarray({}, np.float32)[()])", "double(float({}))"},
    {"isnan", "np.isnan({})", "is_nan({})"},
    {"isinf", "np.isinf({})", "is_inf({})"},
    {"isfinite", "np.isfinite({})", "is_finite({})"},
};

} // namespace

Code Operators::apply(const std::string& name, Code x) const
{
    if (name == "not") {
        x = toCondition(std::move(x));
        x = prefix(cpp_ ? "!" : x.varying ? "~" : "not ", x);
        x.level = x.varying ? Level::Unary : cpp_ ? Level::Comparison : Level::Conditional;
        x.natural = true;
        return x;
    }
    x = name == "~" || name == "int" ? toInteger(std::move(x)) : toNumber(std::move(x));
    if (name == "-" || name == "~") {
        const long double shift = name == "~" ? 1 : 0;
        x.range = {-x.range.high - shift, -x.range.low - shift};
        return prefix(name, x);
    }
    if (x.kind != Kind::Complex && isOneOf(name, {"int", "real", "conj"}))
        return x;
    if (x.kind != Kind::Complex && name == "imag")
        return literal(std::int64_t{0});
    if (x.isInteger() && isOneOf(name, {"trunc", "floor", "ceil", "round", "abs", "sign"}))
        return integerFunction(name, std::move(x));
    if (x.isInteger() &&
        (name == "float" || name == "angle" || x.range.width() > 64 || x.width > 64))
        x = toReal(std::move(x));
    return floatFunction(name, std::move(x));
}

Code Operators::integerFunction(const std::string& name, Code x) const
{
    Code result = x;
    if (name == "abs") {
        result.range = upTo(x.range.magnitude(), true);
        result.natural = true;
        return call(!cpp_ ? "abs" : x.width > 64 ? "magnitude" : "std::abs", result, x);
    }
    if (name != "sign")
        return x;
    result.range = {-1, 1};
    result = call(cpp_ ? "sign" : "np.sign", result, x);
    return cpp_ || x.varying ? result : call("int", result, result);
}

Code Operators::floatFunction(const std::string& name, Code x) const
{
    if (name == "float") {
        x.whole = false;
        return x;
    }
    Code result{.kind = std::max(x.kind, Kind::Real), .varying = x.varying};
    if (isOneOf(name, {"abs", "real", "imag", "angle"}))
        result.kind = Kind::Real;
    if (name.starts_with("is")) {
        result.kind = Kind::Bool;
        result.range = {0, 1};
    } else if (isOneOf(name, {"trunc", "floor", "ceil", "round"})) {
        result.whole = true;
        result.range = {std::floor(x.range.low), std::ceil(x.range.high)};
    } else if (name == "abs") {
        result.whole = x.whole;
        result.range = upTo(x.range.magnitude(), true);
    } else if (x.kind != Kind::Complex && isOneOf(name, {"sin", "cos", "tanh", "sign"})) {
        result.range = {-1, 1};
    }
    const Spelling* known = std::ranges::find(spellings, name, &Spelling::name);
    if (known == std::end(spellings))
        return call((cpp_ ? "std::" : "np.") + name, result, x);
    result.text = fmt::format(fmt::runtime(cpp_ ? known->cpp : known->python), x.text);
    return result;
}

Code Operators::apply(const std::string& name, Code x, Code y, bool guarded) const
{
    if (name == "pow")
        return apply("**", std::move(x), std::move(y), guarded);
    if (isOneOf(name, {"<", "<=", ">", ">=", "==", "!="}))
        return compare(name, toNumber(std::move(x)), toNumber(std::move(y)));
    // A whole float stays one, which keeps NaN and infinity, unless digits would be lost.
    const auto operand = [&](const Code& own, const Code& other) {
        const bool large = other.range.magnitude() > (name == "*" ? 0x1p20L : 0x1p53L);
        return isBitwise(name) || (own.whole && other.isInteger() && large && name != "/")
                   ? toInteger(own)
                   : toNumber(own);
    };
    Code first = operand(x, y);
    Code second = operand(y, x);
    const bool staysInteger =
        !isOneOf(name, {"/", "complex", "atan2", "hypot", "fmod", "copysign"}) &&
        (name != "**" || second.range.low >= 0);
    if (first.isInteger() && second.isInteger() && staysInteger)
        return integerOperation(name, std::move(first), second, guarded);
    return floatOperation(name, std::move(first), std::move(second));
}

Code Operators::compare(const std::string& name, Code x, Code y) const
{
    unify(x, y);
    const Code result{
        .kind = Kind::Bool, .range = {0, 1}, .natural = true, .varying = x.varying || y.varying};
    if (result.varying && x.isInteger() && y.isInteger() && x.range.joined(y.range).width() > 64)
        throw NeedsScalars();
    return infix(name, result, x, y);
}

Code Operators::integerOperation(const std::string& name, Code x, const Code& y, bool guarded) const
{
    Code result{.range = rangeOf(name, x.range, y.range, true),
                .width = std::max(x.width, y.width),
                .natural = name == "%"                    ? y.natural
                           : name == "&" || name == "max" ? x.natural || y.natural
                                                          : x.natural && y.natural && name != "-",
                .varying = x.varying || y.varying};
    if (cpp_)
        return cppInteger(name, std::move(x), y, std::move(result));

    const bool mayFail = isOneOf(name, {"<<", ">>"})
                             ? y.range.low < 0
                             : isOneOf(name, {"//", "%", "divup", "roundup"}) && y.range.holds(0);
    if (result.varying ? result.range.joined(x.range).joined(y.range).width() > 64
                       : guarded && mayFail)
        throw NeedsScalars();
    if (name == "min" || name == "max")
        return call(result.varying ? "np." + name + "imum" : name, result, x, &y);
    return name.ends_with("up") ? call(name, result, x, &y) : infix(name, result, x, y);
}

Code Operators::cppInteger(const std::string& name, Code x, const Code& y, Code result) const
{
    const int needed = result.range.width();
    const bool shifts = name == "<<" || name == ">>";
    if (name == "**" || (shifts && (!y.natural || y.range.high >= 63 || needed > 128 ||
                                    (name == "<<" && !x.natural)))) {
        result.width = 128;
        result = call(name == "**"   ? "power"
                      : name == "<<" ? "shift_left"
                                     : "shift_right",
                      result, x, &y);
        return needed > 64 ? result : toIndex(result);
    }
    if (needed > 128 && isOneOf(name, {"+", "-", "*"})) {
        // Only the low bits can matter, and unsigned numbers wrap.
        result.width = 128;
        return call("Int128", result, infix(name, result, call("UInt128", x, x), y));
    }
    const int own = shifts ? x.width : result.width;
    // A shift count may be any parameter, which the user may raise.
    result.width = std::clamp(needed, shifts ? std::max(own, 64) : own, 128);
    if (result.width > own)
        x = call(result.width > 64 ? "Int128" : "Int", x, x);

    if (name == "//" || name == "%") {
        // Past 128 bits, x has wrapped and may have become negative.
        if (x.natural && x.range.width() <= 128 && y.natural && y.range.low > 0)
            return infix(name == "%" ? "%" : "/", result, x, y);
        return call(name == "%" ? "mod" : "floor_div", result, x, &y);
    }
    if (name == "min" || name == "max")
        return call(name + "imum", result, x, &y);
    return name.ends_with("up") ? call(name, result, x, &y) : infix(name, result, x, y);
}

Code Operators::floatOperation(const std::string& name, Code x, Code y) const
{
    const bool complex = x.kind == Kind::Complex || y.kind == Kind::Complex;
    const bool keepsWhole =
        isOneOf(name, {"+", "-", "*", "//", "%", "**", "min", "max"}) || name.ends_with("up");
    const Code result{.kind = complex || name == "complex" ? Kind::Complex : Kind::Real,
                      .range = complex ? Range{} : rangeOf(name, x.range, y.range, false),
                      .whole =
                          keepsWhole && (x.whole || x.isInteger()) && (y.whole || y.isInteger()),
                      .varying = x.varying || y.varying};
    const bool smallPower = name == "**" && y.literal && y.isInteger();
    for (Code* side : {&y, &x}) {
        const bool bothIntegers = x.isInteger() && y.isInteger();
        const bool needsFloat = cpp_ && (complex || bothIntegers || name == "complex");
        if (side->isInteger() &&
            (needsFloat || side->range.width() > 64 || (cpp_ && side->width > 64)))
            *side = toReal(*side);
    }

    // Python raises an error where NumPy and C++ give infinity or NaN.
    const bool pythonsOwn = result.varying || !y.range.holds(0);
    if (isOneOf(name, {"+", "-", "*"}) || (name == "/" && (cpp_ || pythonsOwn)) ||
        (!cpp_ && isOneOf(name, {"//", "%"}) && pythonsOwn) || (!cpp_ && smallPower))
        return infix(name, result, x, y);
    constexpr Spelling functions[] = {
        {"/", "np.divide"},
        {"//", "np.floor_divide", "floor_div"},
        {"%", "np.mod", "mod"},
        {"**", "np.float_power", "std::pow"},
        {"min", "np.minimum", "minimum"},
        {"max", "np.maximum", "maximum"},
        {"divup", "divup", "divup"},
        {"roundup", "roundup", "roundup"},
        {"complex", "make_complex", "Complex"},
        {"atan2", "np.arctan2", "std::atan2"},
    };
    const Spelling* known = std::ranges::find(functions, name, &Spelling::name);
    if (known == std::end(functions))
        return call((cpp_ ? "std::" : "np.") + name, result, x, &y);
    return call(cpp_ ? known->cpp : known->python, result, x, &y);
}

} // namespace kernelpad::host
