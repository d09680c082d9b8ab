#include <kernelpad/expr/internal/number.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad::expr {
namespace {

std::string formatReal(double value)
{
    if (std::isnan(value))
        return "nan";
    const std::string text = fmt::format("{}", value);
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string formatComplex(Complex value)
{
    const std::string real = formatReal(value.real());
    const std::string imaginary = formatReal(value.imag());
    // A sum would lose these.
    if (!std::isfinite(value.imag()) || real == "-0.0" || imaginary == "-0.0")
        return fmt::format("complex({}, {})", real, imaginary);
    return fmt::format("({}{}{}j)", real, std::signbit(value.imag()) ? "" : "+", imaginary);
}

} // namespace

Number toNumber(const Value& value)
{
    return std::visit(
        []<typename T>(T held) -> Number {
            if constexpr (std::is_integral_v<T>)
                return Wide{held};
            else
                return held;
        },
        value);
}

void requireExact(const Number& number)
{
    if (std::holds_alternative<Overflowed>(number))
        throw Fault("An integer overflows 128 bits. For a large quantity use a float, as in 1e40; "
                    "to wrap around as C does, add a mask, as in (x * y) & 0xFFFFFFFFFFFFFFFF.");
}

Value toValue(const Number& number)
{
    requireExact(number);
    if (const auto* real = std::get_if<double>(&number))
        return *real;
    if (const auto* complex = std::get_if<Complex>(&number))
        return *complex;
    const Wide integer = std::get<Wide>(number);
    if (fitsInt64(integer))
        return static_cast<std::int64_t>(integer);
    if (integer > 0 && integer <= UINT64_MAX)
        return static_cast<std::uint64_t>(integer);
    throw Fault(fmt::format("The result, {}, overflows 64 bits. For a large quantity use a float, "
                            "as in 1e20; to wrap around as C does, add & 0xFFFFFFFFFFFFFFFF.",
                            formatNumber(number)));
}

Complex toComplex(const Number& number)
{
    if (const auto* real = std::get_if<double>(&number))
        return *real;
    if (const auto* integer = std::get_if<Wide>(&number))
        return fitsInt64(*integer) ? static_cast<double>(static_cast<std::int64_t>(*integer))
                                   : static_cast<double>(*integer);
    requireExact(number);
    return std::get<Complex>(number);
}

std::optional<Wide> wholeValue(const Number& number)
{
    if (const auto* integer = std::get_if<Wide>(&number))
        return *integer;
    const Complex value = toComplex(number);
    if (value.imag() == 0 && std::abs(value.real()) < 0x1p127 &&
        value.real() == std::trunc(value.real()))
        return static_cast<Wide>(value.real());
    return std::nullopt;
}

bool isNonZero(const Number& number)
{
    return toComplex(number) != 0.0;
}

std::partial_ordering compare(const Number& left, const Number& right)
{
    if (std::holds_alternative<Wide>(left) && std::holds_alternative<Wide>(right))
        return std::get<Wide>(left) <=> std::get<Wide>(right);
    const Complex a = toComplex(left);
    const Complex b = toComplex(right);
    if (a != b)
        return a.imag() == 0 && b.imag() == 0 ? a.real() <=> b.real()
                                              : std::partial_ordering::unordered;
    // An integer may have been rounded to its neighbour.
    const std::optional<Wide> wholeLeft = wholeValue(left);
    const std::optional<Wide> wholeRight = wholeValue(right);
    return wholeLeft && wholeRight ? *wholeLeft <=> *wholeRight : std::partial_ordering::equivalent;
}

std::string formatNumber(const Number& number)
{
    if (const auto* integer = std::get_if<Wide>(&number))
        return fmt::format("{}", *integer);
    if (const auto* real = std::get_if<double>(&number))
        return formatReal(*real);
    return formatComplex(toComplex(number));
}

std::int64_t requireInteger(const Number& number, std::string_view what)
{
    const std::optional<Wide> whole = wholeValue(number);
    if (whole && fitsInt64(*whole))
        return static_cast<std::int64_t>(*whole);
    const Complex value = toComplex(number);
    std::string_view reason = "not a whole number.";
    if (value.imag() == 0 && std::isfinite(value.real()))
        reason = std::abs(value.real()) >= 0x1p63
                     ? "too large for a 64-bit integer."
                     : "not a whole number. To divide and round down, write // in place of /; to "
                       "round up, use divup(x, y).";
    throw Fault(fmt::format("{} is {}, which is {}", what, formatNumber(number), reason));
}

} // namespace kernelpad::expr
