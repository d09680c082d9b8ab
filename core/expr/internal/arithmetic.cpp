#include <kernelpad/expr/internal/arithmetic.h>

#include <fmt/core.h>

namespace kernelpad::expr {
namespace {

/// An integer's low bits, and whether they are all of it.
struct Integer {
    Wide value;
    bool exact = true;

    UnsignedWide bits() const { return static_cast<UnsignedWide>(value); }
    Number number() const { return exact ? Number(value) : Number(Overflowed{bits()}); }

    Wide exactValue() const
    {
        requireExact(number());
        return value;
    }
};

std::optional<Integer> asInteger(const Number& number)
{
    if (const auto* value = std::get_if<Wide>(&number))
        return Integer{*value};
    if (const auto* overflowed = std::get_if<Overflowed>(&number))
        return Integer{static_cast<Wide>(overflowed->low), false};
    return std::nullopt;
}

Number truth(bool value)
{
    return Wide{value ? 1 : 0};
}

[[noreturn]] void refuse(const Operation& operation, const Number& operand, std::string_view needs)
{
    throw Fault(fmt::format(
        "'{}' needs {}, not {}.{}", operation.name, needs, formatNumber(operand),
        operation.op == Op::BitXor ? " It is the exclusive or of bits; for a power, write **."
                                   : ""));
}

double requireReal(const Operation& operation, const Number& operand)
{
    if (std::holds_alternative<Complex>(operand))
        refuse(operation, operand, "a real number, such as abs(z) or z.real");
    return toComplex(operand).real();
}

Integer add(Integer x, Integer y)
{
    x.exact = !__builtin_add_overflow(x.value, y.value, &x.value) && x.exact && y.exact;
    return x;
}

Integer subtract(Integer x, Integer y)
{
    x.exact = !__builtin_sub_overflow(x.value, y.value, &x.value) && x.exact && y.exact;
    return x;
}

Integer multiply(Integer x, Integer y)
{
    x.exact = !__builtin_mul_overflow(x.value, y.value, &x.value) && x.exact && y.exact;
    return x;
}

template <typename T, typename Multiply>
T repeatedSquares(T base, Wide exponent, T result, Multiply times)
{
    for (; exponent > 0; exponent >>= 1) {
        if ((exponent & 1) != 0)
            result = times(result, base);
        base = times(base, base);
    }
    return result;
}

Wide requireDivisor(Integer divisor)
{
    if (divisor.exactValue() == 0)
        throw Fault("An integer is divided by zero.");
    return divisor.value;
}

Integer quotient(Integer dividend, Integer divisor)
{
    const Wide x = dividend.exactValue();
    const Wide y = requireDivisor(divisor);
    if (y == -1)
        return subtract({0}, dividend);
    return {x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0)};
}

Integer remainder(Integer dividend, Integer divisor)
{
    const Wide y = requireDivisor(divisor);
    if (y > 0 && (y & (y - 1)) == 0)
        return {dividend.value & (y - 1)};
    const Wide rest = y == -1 ? 0 : dividend.exactValue() % y;
    return {rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest};
}

int requireShift(Integer count)
{
    if (count.exactValue() < 0)
        throw Fault(fmt::format("Bits are shifted by {}, but a shift can't be negative.",
                                formatNumber(count.number())));
    return count.value < 128 ? static_cast<int>(count.value) : 128;
}

Integer shiftLeft(Integer x, int count)
{
    if (count == 128)
        return {0, x.exact && x.value == 0};
    const auto shifted = static_cast<Wide>(x.bits() << count);
    return {shifted, x.exact && shifted >> count == x.value};
}

/// Nothing where the result is a float.
std::optional<Integer> computeIntegers(Op op, Integer x, Integer y)
{
    const auto isMask = [](Integer side) { return side.exact && side.value >= 0; };
    const auto divUp = [&] { return subtract({0}, quotient(subtract({0}, x), y)); };
    switch (op) {
    case Op::Add:
        return add(x, y);
    case Op::Subtract:
        return subtract(x, y);
    case Op::Multiply:
        return multiply(x, y);
    case Op::FloorDivide:
        return quotient(x, y);
    case Op::Modulo:
        return remainder(x, y);
    case Op::DivUp:
        return divUp();
    case Op::RoundUp:
        return multiply(divUp(), y);
    case Op::Power:
        if (y.exactValue() < 0)
            return std::nullopt;
        return repeatedSquares(x, y.value, Integer{1}, multiply);
    case Op::ShiftLeft:
        return shiftLeft(x, requireShift(y));
    case Op::ShiftRight:
        return Integer{x.exactValue() >> std::min(requireShift(y), 127)};
    case Op::BitAnd:
        return Integer{x.value & y.value, (x.exact && y.exact) || isMask(x) || isMask(y)};
    case Op::BitOr:
        return Integer{x.value | y.value, x.exact && y.exact};
    case Op::BitXor:
        return Integer{x.value ^ y.value, x.exact && y.exact};
    default:
        return std::nullopt;
    }
}

template <typename T>
T basicArithmetic(Op op, T x, T y)
{
    return withArithmetic(op, [&](auto function) { return function(x, y); });
}

Number computeReals(const Operation& operation, double x, double y)
{
    if (operation.op <= Op::Divide)
        return basicArithmetic(operation.op, x, y);
    switch (operation.op) {
    case Op::FloorDivide:
        return floorDivide(x, y);
    case Op::Modulo:
        return modulo(x, y);
    case Op::Power:
        return power(x, y);
    case Op::DivUp:
        return 0 - floorDivide(-x, y);
    case Op::RoundUp:
        return (0 - floorDivide(-x, y)) * y;
    case Op::MakeComplex:
        return Complex(x, y);
    default:
        return operation.ofTwoReals(x, y);
    }
}

Complex complexPower(Complex base, Complex exponent)
{
    // Products keep 1j ** 2 exactly -1, which exp and log don't.
    const std::optional<Wide> whole = wholeValue(exponent);
    if (!whole || std::abs(exponent.real()) > 100)
        return std::pow(base, exponent);
    const Complex product =
        repeatedSquares(base, *whole < 0 ? -*whole : *whole, Complex(1), std::multiplies());
    return *whole < 0 ? 1.0 / product : product;
}

Number computeByOrder(const Operation& operation, const Number& left, const Number& right)
{
    const std::partial_ordering order = compare(left, right);
    if (operation.op == Op::Equal || operation.op == Op::NotEqual)
        return truth(std::is_eq(order) == (operation.op == Op::Equal));
    requireReal(operation, left);
    const bool rightIsNan = std::isnan(requireReal(operation, right));
    switch (operation.op) {
    case Op::Less:
        return truth(std::is_lt(order));
    case Op::LessEqual:
        return truth(std::is_lteq(order));
    case Op::Greater:
        return truth(std::is_gt(order));
    case Op::GreaterEqual:
        return truth(std::is_gteq(order));
    case Op::Min:
        return std::is_gt(order) || rightIsNan ? right : left;
    default:
        return std::is_lt(order) || rightIsNan ? right : left;
    }
}

/// Nothing where an integer is treated as a float is.
std::optional<Integer> computeInteger(Op op, Integer x)
{
    switch (op) {
    case Op::Negate:
        return subtract({0}, x);
    case Op::Invert:
        return Integer{~x.value, x.exact};
    case Op::Abs:
        return x.exactValue() < 0 ? subtract({0}, x) : x;
    case Op::Sign:
        return Integer{x.exactValue() < 0 ? -1 : (x.value > 0 ? 1 : 0)};
    case Op::ImaginaryPart:
        return Integer{0};
    case Op::Round:
    case Op::Int:
    case Op::RealPart:
    case Op::Conjugate:
        return x;
    default:
        return std::nullopt;
    }
}

Number roundToInteger(const Operation& operation, const Number& operand)
{
    const double rounded = operation.ofReal(requireReal(operation, operand));
    if (const std::optional<Wide> whole = wholeValue(rounded))
        return *whole;
    if (operation.op == Op::Int)
        refuse(operation, operand, "a finite number below 2**127");
    return rounded;
}

} // namespace

Number compute(const Operation& operation, const Number& operand)
{
    if (const std::optional<Integer> integer = asInteger(operand))
        if (const std::optional<Integer> result = computeInteger(operation.op, *integer))
            return result->number();

    const Complex z = toComplex(operand);
    const bool complex = std::holds_alternative<Complex>(operand);
    switch (operation.op) {
    case Op::Negate:
        return complex ? Number(-z) : Number(-z.real());
    case Op::Invert:
        refuse(operation, operand, "an integer");
    case Op::Not:
        return truth(z == 0.0);
    case Op::Abs:
        return complex ? std::abs(z) : std::abs(z.real());
    case Op::Sign: {
        const double x = requireReal(operation, operand);
        return x == 0 || std::isnan(x) ? std::abs(x) : std::copysign(1.0, x);
    }
    case Op::Round:
    case Op::Int:
        return roundToInteger(operation, operand);
    case Op::RealPart:
        return z.real();
    case Op::ImaginaryPart:
        return z.imag();
    case Op::Conjugate:
        return complex ? Number(std::conj(z)) : operand;
    case Op::Angle:
        return std::arg(z);
    case Op::IsNan:
        return truth(std::isnan(z.real()) || std::isnan(z.imag()));
    case Op::IsInf:
        return truth(std::isinf(z.real()) || std::isinf(z.imag()));
    case Op::IsFinite:
        return truth(std::isfinite(z.real()) && std::isfinite(z.imag()));
    default:
        if (complex && operation.ofComplex != nullptr)
            return operation.ofComplex(z);
        return operation.ofReal(requireReal(operation, operand));
    }
}

Number compute(const Operation& operation, const Number& left, const Number& right)
{
    const Op op = operation.op;
    if (op >= Op::Less && op <= Op::Max)
        return computeByOrder(operation, left, right);

    const std::optional<Integer> x = asInteger(left);
    const std::optional<Integer> y = asInteger(right);
    if (x && y) {
        if (const std::optional<Integer> result = computeIntegers(op, *x, *y))
            return result->number();
    } else if (op >= Op::ShiftLeft && op <= Op::BitXor) {
        refuse(operation, x ? right : left, "integers");
    }

    if (std::holds_alternative<Complex>(left) || std::holds_alternative<Complex>(right)) {
        if (op <= Op::Divide)
            return basicArithmetic(op, toComplex(left), toComplex(right));
        if (op == Op::Power)
            return complexPower(toComplex(left), toComplex(right));
    }
    const double first = requireReal(operation, left);
    return computeReals(operation, first, requireReal(operation, right));
}

} // namespace kernelpad::expr
