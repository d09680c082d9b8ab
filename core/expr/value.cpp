#include <kernelpad/expr/internal/storage.h>
#include <kernelpad/expr/value.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad::expr {

std::string formatValue(const Value& value)
{
    return formatNumber(toNumber(value));
}

std::string formatOpenCl(const Value& value, std::string_view what)
{
    const Number number = toNumber(value);
    if (const auto* integer = std::get_if<Wide>(&number)) {
        // C reads the minus apart from the digits, which alone don't fit a long.
        if (*integer == INT64_MIN)
            return fmt::format("({}-1)", INT64_MIN + 1);
        return formatNumber(number) + (fitsInt64(*integer) ? "" : "UL");
    }
    const double real = toDouble(value, what);
    if (std::isinf(real))
        return real < 0 ? "-INFINITY" : "INFINITY";
    return std::isnan(real) ? "NAN" : formatNumber(real);
}

std::int64_t toInteger(const Value& value, std::string_view what)
{
    try {
        return requireInteger(toNumber(value), what);
    } catch (const Fault& fault) {
        throw Error(ErrorKind::Input, fault.what());
    }
}

std::size_t toSize(const Value& value, std::string_view what)
{
    const std::int64_t size = toInteger(value, what);
    if (size < 0)
        throw inputError("{} is {}, but it can't be negative.", what, size);
    return static_cast<std::size_t>(size);
}

double toDouble(const Value& value, std::string_view what)
{
    const Complex number = toComplex(toNumber(value));
    if (number.imag() != 0)
        throw inputError("{} is {}, but it must be a real number. Take abs(z) or z.real.", what,
                         formatValue(value));
    return number.real();
}

void storeValue(const Value& value, DType dtype, std::span<std::byte> bytes, std::string_view what)
{
    if (bytes.size() < itemSize(dtype))
        throw argumentError("{} needs {} bytes as {}, and has room for {}.", what, itemSize(dtype),
                            dtypeName(dtype), bytes.size());
    const Number number = toNumber(value);
    const Complex rough = toComplex(number);
    // Larger floats are all whole, and what is wrong with them is their range.
    if (isInteger(dtype) && std::abs(rough.real()) < 0x1p53)
        toInteger(value, what);
    if ((dtype == DType::Bool && rough != 0.0 && rough != 1.0) ||
        store(repeated(number, 1), dtype, bytes.data()))
        throw Error(ErrorKind::Input, describeMisfit(what, number, dtype));
}

bool isTrue(const Value& value)
{
    return isNonZero(toNumber(value));
}

} // namespace kernelpad::expr
