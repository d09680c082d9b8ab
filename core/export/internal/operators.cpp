#include <kernelpad/export/internal/code.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad::host {
namespace {

using expr::Gives;
using expr::Op;

bool isOneOf(Op op, std::initializer_list<Op> ops)
{
    return std::ranges::count(ops, op) > 0;
}

bool isShift(Op op)
{
    return op == Op::ShiftLeft || op == Op::ShiftRight;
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

Range bitwiseRange(Op op, const Range& x, const Range& y)
{
    if (isShift(op))
        return corners(x, {std::max(y.low, 0.0L), std::max(y.high, 0.0L)}, [&](auto v, auto count) {
            return std::floor(v *
                              std::exp2(op == Op::ShiftLeft ? count : -std::min(count, 200.0L)));
        });
    if (op == Op::BitAnd && (x.low >= 0 || y.low >= 0))
        return {0, std::min(x.low >= 0 ? x.high : y.high, y.low >= 0 ? y.high : x.high)};
    const Range both = x.joined(y);
    const long double limit = std::exp2(std::logb(std::max(both.magnitude(), 1.0L)) + 1);
    return {both.low >= 0 ? 0 : -limit, limit - 1};
}

Range rangeOf(const expr::Operation& function, const Range& x, const Range& y, bool integers)
{
    const Op op = function.op;
    if (op == Op::Add)
        return corners(x, y, std::plus());
    if (op == Op::Subtract)
        return corners(x, y, std::minus());
    if (op == Op::Multiply)
        return corners(x, y, std::multiplies());
    if (op == Op::Min || op == Op::Max)
        return corners(x, y, [&](auto a, auto b) { return (a < b) == (op == Op::Min) ? a : b; });
    if (op == Op::Modulo)
        return y.low > 0 ? Range{0, y.high - (integers ? 1 : 0)} : upTo(y.magnitude(), y.low == 0);
    if (function.gives == Gives::Integer)
        return bitwiseRange(op, x, y);
    if (op == Op::Power && integers)
        return x.low >= 1 ? Range{std::pow(x.low, y.low), std::pow(x.high, y.high)}
                          : upTo(std::pow(std::max(x.magnitude(), 1.0L), y.high), x.low >= 0);
    if (!isOneOf(op, {Op::Divide, Op::FloorDivide, Op::DivUp, Op::RoundUp}))
        return {};
    if (y.holds(0))
        return integers ? upTo(x.magnitude() + (op == Op::RoundUp ? y.magnitude() : 0),
                               x.low >= 0 && y.low >= 0)
                        : Range{};
    const Range quotient = corners(x, y, [&](auto a, auto b) {
        return op == Op::Divide        ? a / b
               : op == Op::FloorDivide ? std::floor(a / b)
                                       : std::ceil(a / b);
    });
    return op == Op::RoundUp ? corners(quotient, y, std::multiplies()) : quotient;
}

Code call(std::string_view function, Code result, const Code& x, const Code& y)
{
    result.text = x.text + ", " + y.text;
    return wrapped(function, std::move(result));
}

Code infix(const expr::Operation& function, Code result, const Code& x, const Code& y)
{
    // The two languages rank the other operators differently, and few readers know either order.
    Level left = Level::Unary;
    Level right = Level::Unary;
    result.level = Level::Comparison;
    if (isOneOf(function.op, {Op::Add, Op::Subtract})) {
        result.level = left = Level::Sum;
        right = Level::Product;
    } else if (isOneOf(function.op, {Op::Multiply, Op::Divide, Op::FloorDivide, Op::Modulo})) {
        result.level = left = Level::Product;
    } else if (function.op == Op::Power) {
        result.level = Level::Unary;
        left = right = Level::Atom;
    } else if (function.gives != Gives::Integer) {
        left = right = Level::Sum;
    }
    result.text = fmt::format("{} {} {}", x.at(left),
                              function.op == Op::Power ? "**" : function.name, y.at(right));
    return result;
}

Code prefix(std::string_view symbol, Code x)
{
    x.text = std::string(symbol) + x.at(Level::Atom);
    x.level = Level::Unary;
    x.natural = x.literal = false;
    return x;
}

} // namespace

Code Operators::apply(const std::string& name, Code x) const
{
    const Operation& function = *expr::findOperation(name, 1);
    const Op op = function.op;
    if (op == Op::Not) {
        x = toCondition(std::move(x));
        x = prefix(x.varying ? "~" : dialect_.say("not"), x);
        x.level = x.varying          ? Level::Unary
                  : dialect_.isTyped ? Level::Comparison
                                     : Level::Conditional;
        x.natural = true;
        return x;
    }
    x = op == Op::Invert || op == Op::Int ? toInteger(std::move(x)) : toNumber(std::move(x));
    if (op == Op::Negate || op == Op::Invert) {
        const long double shift = op == Op::Invert ? 1 : 0;
        x.range = {-x.range.high - shift, -x.range.low - shift};
        return prefix(name, x);
    }
    if (x.kind != Kind::Complex && isOneOf(op, {Op::Int, Op::RealPart, Op::Conjugate}))
        return x;
    if (x.kind != Kind::Complex && op == Op::ImaginaryPart)
        return literal(std::int64_t{0});
    if (x.isInteger() && function.gives <= Gives::Whole)
        return integerFunction(function, std::move(x));
    const bool onlyConverts = function.python == "{}";
    if (x.isInteger() && (onlyConverts || op == Op::Angle || x.range.width() > 64 || x.width > 64))
        x = toReal(std::move(x));
    x.whole = x.whole && !onlyConverts;
    return onlyConverts ? x : floatFunction(function, std::move(x));
}

Code Operators::integerFunction(const Operation& function, Code x) const
{
    const std::string_view spelling = function.*dialect_.spellingOf;
    if (function.op == Op::Abs) {
        x.range = upTo(x.range.magnitude(), true);
        x.natural = true;
        return wrapped(dialect_.isTyped && x.width > 64 ? "magnitude" : spelling, x);
    }
    if (function.op != Op::Sign)
        return x;
    x.range = {-1, 1};
    x = wrapped(spelling, x);
    return dialect_.isTyped || x.varying ? x : wrapped("int", x);
}

Code Operators::floatFunction(const Operation& function, Code x) const
{
    const bool isReal = function.gives == Gives::Part || function.gives == Gives::Real;
    Code result{.text = x.text,
                .kind = isReal ? Kind::Real : std::max(x.kind, Kind::Real),
                .varying = x.varying};
    if (function.gives == Gives::Truth) {
        result.kind = Kind::Bool;
        result.range = {0, 1};
    } else if (function.gives == Gives::Whole) {
        result.whole = true;
        result.range = {std::floor(x.range.low), std::ceil(x.range.high)};
    } else if (function.op == Op::Abs) {
        result.whole = x.whole;
        result.range = upTo(x.range.magnitude(), true);
    } else if (x.kind != Kind::Complex &&
               (function.curve == expr::Curve::Bounded || function.curve == expr::Curve::Wave)) {
        result.range = {-1, 1};
    }
    const std::string_view spelling = function.*dialect_.spellingOf;
    if (spelling.find("{}") == std::string_view::npos)
        return wrapped(spelling, result);
    result.text = fmt::format(fmt::runtime(spelling), x.text);
    return result;
}

Code Operators::apply(const std::string& name, Code x, Code y, bool guarded) const
{
    const Operation& function = *expr::findOperation(name, 2);
    const Op op = function.op;
    if (function.gives == Gives::Truth)
        return compare(name, toNumber(std::move(x)), toNumber(std::move(y)));
    // A whole float stays one, which keeps NaN and infinity, unless digits would be lost.
    const auto operand = [&](const Code& own, const Code& other) {
        const bool large = other.range.magnitude() > (op == Op::Multiply ? 0x1p20L : 0x1p53L);
        return function.gives == Gives::Integer ||
                       (own.whole && other.isInteger() && large && op != Op::Divide)
                   ? toInteger(own)
                   : toNumber(own);
    };
    Code first = operand(x, y);
    Code second = operand(y, x);
    const bool staysInteger =
        function.gives <= Gives::Whole && (op != Op::Power || second.range.low >= 0);
    if (first.isInteger() && second.isInteger() && staysInteger)
        return integerOperation(function, std::move(first), second, guarded);
    return floatOperation(function, std::move(first), std::move(second));
}

Code Operators::compare(const std::string& name, Code x, Code y) const
{
    unify(x, y);
    const Code result{
        .kind = Kind::Bool, .range = {0, 1}, .natural = true, .varying = x.varying || y.varying};
    if (result.varying && x.isInteger() && y.isInteger() && x.range.joined(y.range).width() > 64)
        throw NeedsScalars();
    return infix(*expr::findOperation(name, 2), result, x, y);
}

Code Operators::integerOperation(const Operation& function, Code x, const Code& y,
                                 bool guarded) const
{
    const Op op = function.op;
    Code result{.range = rangeOf(function, x.range, y.range, true),
                .width = std::max(x.width, y.width),
                .natural = op == Op::Modulo ? y.natural
                           : op == Op::BitAnd || op == Op::Max
                               ? x.natural || y.natural
                               : x.natural && y.natural && op != Op::Subtract,
                .varying = x.varying || y.varying};
    if (dialect_.isTyped)
        return typedInteger(function, std::move(x), y, std::move(result));

    const bool mayFail = isShift(op)
                             ? y.range.low < 0
                             : isOneOf(op, {Op::FloorDivide, Op::Modulo, Op::DivUp, Op::RoundUp}) &&
                                   y.range.holds(0);
    if (result.varying ? result.range.joined(x.range).joined(y.range).width() > 64
                       : guarded && mayFail)
        throw NeedsScalars();
    if (op < Op::Min)
        return infix(function, result, x, y);
    return call(result.varying ? function.python : function.name, result, x, y);
}

Code Operators::typedInteger(const Operation& function, Code x, const Code& y, Code result) const
{
    const Op op = function.op;
    const int needed = result.range.width();
    const bool shifts = isShift(op);
    if (op == Op::Power || (shifts && (!y.natural || y.range.high >= 63 || needed > 128 ||
                                       (op == Op::ShiftLeft && !x.natural)))) {
        result.width = 128;
        result = call(op == Op::Power       ? "power"
                      : op == Op::ShiftLeft ? "shift_left"
                                            : "shift_right",
                      result, x, y);
        return needed > 64 ? result : toIndex(result);
    }
    if (needed > 128 && isOneOf(op, {Op::Add, Op::Subtract, Op::Multiply})) {
        // Only the low bits can matter, and unsigned numbers wrap.
        result.width = 128;
        return wrapped("Int128", infix(function, result, wrapped("UInt128", x), y));
    }
    const int own = shifts ? x.width : result.width;
    // A shift count may be any parameter, which the user may raise.
    result.width = std::clamp(needed, shifts ? std::max(own, 64) : own, 128);
    if (result.width > own)
        x = wrapped(result.width > 64 ? "Int128" : "Int", x);

    if (op == Op::FloorDivide || op == Op::Modulo) {
        // Past 128 bits, x has wrapped and may have become negative.
        if (x.natural && x.range.width() <= 128 && y.natural && y.range.low > 0)
            return infix(op == Op::Modulo ? function : *expr::findOperation("/", 2), result, x, y);
        return call(function.cpp, result, x, y);
    }
    return op < Op::Min ? infix(function, result, x, y) : call(function.cpp, result, x, y);
}

Code Operators::floatOperation(const Operation& function, Code x, Code y) const
{
    const Op op = function.op;
    const bool complex = x.kind == Kind::Complex || y.kind == Kind::Complex;
    const bool keepsWhole = function.gives == Gives::Same;
    const Code result{.kind = complex || op == Op::MakeComplex ? Kind::Complex : Kind::Real,
                      .range = complex ? Range{} : rangeOf(function, x.range, y.range, false),
                      .whole = keepsWhole && x.isWhole() && y.isWhole(),
                      .varying = x.varying || y.varying};
    const bool smallPower = op == Op::Power && y.literal && y.isInteger();
    for (Code* side : {&y, &x}) {
        const bool bothIntegers = x.isInteger() && y.isInteger();
        const bool needsFloat =
            dialect_.isTyped && (complex || bothIntegers || op == Op::MakeComplex);
        if (side->isInteger() &&
            (needsFloat || side->range.width() > 64 || (dialect_.isTyped && side->width > 64)))
            *side = toReal(*side);
    }

    // Python raises an error where NumPy and C++ give infinity or NaN.
    const bool pythonsOwn = result.varying || !y.range.holds(0);
    if (isOneOf(op, {Op::Add, Op::Subtract, Op::Multiply}) ||
        (op == Op::Divide && (dialect_.isTyped || pythonsOwn)) ||
        (!dialect_.isTyped && isOneOf(op, {Op::FloorDivide, Op::Modulo}) && pythonsOwn) ||
        (!dialect_.isTyped && smallPower))
        return infix(function, result, x, y);
    return call(function.*dialect_.spellingOf, result, x, y);
}

} // namespace kernelpad::host
