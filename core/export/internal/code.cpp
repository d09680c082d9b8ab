#include <kernelpad/export/internal/code.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad::host {
namespace {

/// A float that becomes an integer is taken to be one that a double holds exactly.
constexpr long double exactLimit = 0x1p53L;

/// NumPy's conversion of a whole array.
Code asType(std::string_view type, Code x)
{
    x.text = fmt::format("{}.astype({})", x.at(Level::Atom), type);
    x.level = Level::Atom;
    return x;
}

Code merged(const Code& x, const Code& y)
{
    return {.kind = std::max(x.kind, y.kind),
            .range = x.range.joined(y.range),
            .width = std::max(x.width, y.width),
            .natural = x.natural && y.natural,
            .whole = x.isWhole() && y.isWhole(),
            .varying = x.varying || y.varying};
}

} // namespace

int Range::width() const
{
    for (const int bits : {32, 64, 128})
        if (low > -std::ldexp(1.0L, bits - 1) && high < std::ldexp(1.0L, bits - 1))
            return bits;
    return 256;
}

Range Range::joined(const Range& other) const
{
    return {std::min(low, other.low), std::max(high, other.high)};
}

Code integerCode(std::string text, Range range)
{
    return {.text = std::move(text), .range = range, .natural = range.low >= 0};
}

Code elementCode(std::string text, DType dtype)
{
    if (!isInteger(dtype))
        return {.text = std::move(text), .kind = isComplex(dtype) ? Kind::Complex : Kind::Real};
    const int bits = dtype == DType::Bool ? 1 : static_cast<int>(8 * itemSize(dtype));
    const long double half = std::ldexp(1.0L, bits - 1);
    // The lowest int64 is left out, so that the rest can be negated.
    return integerCode(std::move(text), isSignedInteger(dtype)
                                            ? Range{bits == 64 ? 1 - half : -half, half - 1}
                                            : Range{0, 2 * half - 1});
}

Code wrapped(std::string_view function, Code x)
{
    x.text = fmt::format("{}({})", function, x.text);
    x.level = Level::Atom;
    x.literal = false;
    return x;
}

std::string Operators::cppType(const Code& code)
{
    if (code.isInteger())
        return code.range.width() > 64 ? "Int128" : "Int";
    return code.kind == Kind::Real ? "double" : "Complex";
}

Code Operators::literal(const expr::Value& value) const
{
    Code code{.text = expr::formatValue(value), .natural = true, .literal = true};
    if (const auto* z = std::get_if<std::complex<double>>(&value)) {
        const std::string part = literal(z->imag()).text;
        return {dialect_.say(std::isfinite(z->imag()) ? "imaginary" : "any_imaginary", part),
                Kind::Complex};
    }
    if (const auto* real = std::get_if<double>(&value)) {
        code.kind = Kind::Real;
        if (!std::isfinite(*real))
            return {dialect_.say(std::isnan(*real) ? "nan" : "infinity"), Kind::Real};
        code.range = {*real, *real};
        return code;
    }
    const auto* large = std::get_if<std::uint64_t>(&value);
    const auto number = large ? *large : static_cast<std::uint64_t>(std::get<std::int64_t>(value));
    code.range = {static_cast<long double>(number), static_cast<long double>(number)};
    code.width = code.range.width();
    if (number >> 40 != 0 && number % 1000 != 0)
        code.text = fmt::format("0x{:X}", number);
    return dialect_.isTyped && code.width > 64 ? wrapped("Int128", code) : code;
}

Code Operators::toCondition(Code x) const
{
    return x.kind == Kind::Bool ? x : compare("!=", std::move(x), literal(std::int64_t{0}));
}

Code Operators::toNumber(Code x) const
{
    if (x.kind != Kind::Bool)
        return x;
    x.kind = Kind::Integer;
    x.width = 64;
    return wrapped(x.varying ? "wide" : dialect_.say("integer_type"), x);
}

Code Operators::toInteger(Code x) const
{
    if (x.isInteger())
        return toNumber(std::move(x));
    x = toReal(std::move(x));
    if (x.literal && x.range.high < exactLimit)
        return literal(static_cast<std::int64_t>(x.range.high));
    if (!std::isfinite(x.range.magnitude()))
        x.range = {std::max(x.range.low, -exactLimit), std::min(x.range.high, exactLimit)};
    x.range = {std::trunc(x.range.low), std::trunc(x.range.high)};
    x.kind = Kind::Integer;
    x.width = x.range.width() > 64 ? 128 : 64;
    if (!x.varying)
        return wrapped(dialect_.isTyped ? cppType(x) : "int", x);
    if (x.width > 64)
        throw NeedsScalars();
    return asType("np.int64", x);
}

Code Operators::toIndex(Code x) const
{
    x = toInteger(std::move(x));
    if (x.range.width() > 64)
        x.range = {std::clamp(x.range.low, -exactLimit, exactLimit), exactLimit};
    return std::exchange(x.width, std::min(x.width, 64)) > 64 && dialect_.isTyped
               ? wrapped("Int", x)
               : x;
}

Code Operators::toReal(Code x) const
{
    if (x.kind == Kind::Complex)
        return floatFunction(*expr::findOperation("real", 1), std::move(x));
    if (x.kind == Kind::Real)
        return x;
    if (x.literal && x.range.high < exactLimit)
        return literal(static_cast<double>(x.range.high));
    x.kind = Kind::Real;
    x.whole = true;
    return x.varying ? asType("float", x) : wrapped(dialect_.say("real_type"), x);
}

Code Operators::toComplex(Code x) const
{
    if (x.kind == Kind::Complex)
        return x;
    x = toReal(std::move(x));
    x.kind = Kind::Complex;
    x.range = {};
    return dialect_.isTyped ? wrapped("Complex", x) : x;
}

Code Operators::toStorable(Code x, DType dtype) const
{
    if (dtype == DType::Bool)
        return toCondition(std::move(x));
    return x.kind == Kind::Complex && !isComplex(dtype) ? toReal(std::move(x)) : x;
}

void Operators::unify(Code& x, Code& y) const
{
    for (auto [own, other] : {std::pair(&x, &y), std::pair(&y, &x)}) {
        if (own->kind == Kind::Bool && other->kind != Kind::Bool)
            *own = toNumber(*own);
        if (own->kind >= other->kind)
            continue;
        if (dialect_.isTyped && other->kind == Kind::Complex)
            *own = toComplex(*own);
        else if (own->isHuge() && !other->isInteger())
            *own = toReal(*own);
    }
}

Code Operators::choose(const Code& condition, Code yes, Code no) const
{
    unify(yes, no);
    Code result = merged(yes, no);
    if (condition.varying) {
        if (result.isHuge())
            throw NeedsScalars();
        result.text = fmt::format("np.where({}, {}, {})", condition.text, yes.text, no.text);
        result.varying = true;
        return result;
    }
    // NumPy's code that follows needs an array whichever branch is taken.
    if (yes.varying != no.varying) {
        Code& lone = yes.varying ? no : yes;
        if (lone.isHuge())
            throw NeedsScalars();
        lone = wrapped("np.array", lone);
    }
    result.text = dialect_.say("choose", condition.at(Level::Or), yes.at(Level::Or), no.text);
    result.level = Level::Conditional;
    return result;
}

Code Operators::logical(bool isAnd, const Code& x, const Code& y) const
{
    Code result = merged(x, y);
    result.level = isAnd ? Level::And : Level::Or;
    const auto operand = [&](const Code& side) {
        if (side.level == result.level && side.varying == result.varying)
            return side.text;
        return side.at(result.varying ? Level::Unary : Level::Comparison);
    };
    const std::string symbol =
        result.varying ? (isAnd ? "&" : "|") : dialect_.say(isAnd ? "and" : "or");
    result.text = fmt::format("{} {} {}", operand(x), symbol, operand(y));
    return result;
}

Code Operators::either(Code x, Code y) const
{
    unify(x, y);
    Code result = merged(x, y);
    if (result.varying && result.isHuge())
        throw NeedsScalars();
    result.text = result.varying ? fmt::format("either({}, {})", x.at(Level::Or), y.at(Level::Or))
                                 : dialect_.say("either", x.at(Level::Or), y.at(Level::Or));
    return result;
}

} // namespace kernelpad::host
