// Loops over whole columns for the common operations. Each one gives up where a lane needs more
// than machine arithmetic, and the block is then done Number by Number.

#include <kernelpad/expr/internal/arithmetic.h>
#include <kernelpad/expr/internal/column.h>

namespace kernelpad::expr {
namespace {

using std::int64_t;

template <typename T, typename Function>
Column inPlace(std::vector<T>& x, Function function)
{
    for (T& value : x)
        value = function(value);
    return std::move(x);
}

template <typename T, typename Function>
Column inPlace(std::vector<T>& x, const std::vector<T>& y, Function function)
{
    for (std::size_t lane = 0; lane < x.size(); ++lane)
        x[lane] = function(x[lane], y[lane]);
    return std::move(x);
}

/// `function(x, y, result)` returns whether it failed.
template <typename Function>
std::optional<Column> checked(const Integers& x, const Integers& y, Function function)
{
    Integers result(x.size());
    for (std::size_t lane = 0; lane < x.size(); ++lane)
        if (function(x[lane], y[lane], result[lane]))
            return std::nullopt;
    return result;
}

template <typename T>
Column comparison(Op op, const std::vector<T>& x, const std::vector<T>& y)
{
    const auto each = [&](auto test) {
        Integers result(x.size());
        for (std::size_t lane = 0; lane < x.size(); ++lane)
            result[lane] = test(x[lane], y[lane]) ? 1 : 0;
        return result;
    };
    switch (op) {
    case Op::Less:
        return each(std::less());
    case Op::LessEqual:
        return each(std::less_equal());
    case Op::Greater:
        return each(std::greater());
    case Op::GreaterEqual:
        return each(std::greater_equal());
    case Op::Equal:
        return each(std::equal_to());
    default:
        return each(std::not_equal_to());
    }
}

bool allWithin(const Integers& values, int64_t low, int64_t high)
{
    return std::ranges::all_of(values, [=](int64_t x) { return x >= low && x <= high; });
}

bool powerOverflows(int64_t base, int64_t exponent, int64_t& result)
{
    result = 1;
    for (; exponent > 0; exponent >>= 1)
        if (((exponent & 1) != 0 && __builtin_mul_overflow(result, base, &result)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return true;
    return exponent < 0;
}

std::optional<Column> computeIntegers(Op op, Integers& x, const Integers& y)
{
    if ((op == Op::FloorDivide || op == Op::Modulo) && !allWithin(y, 1, INT64_MAX))
        return std::nullopt;
    if ((op == Op::ShiftLeft || op == Op::ShiftRight) && !allWithin(y, 0, 63))
        return std::nullopt;
    switch (op) {
    case Op::Add:
        return checked(x, y,
                       [](auto a, auto b, auto& c) { return __builtin_add_overflow(a, b, &c); });
    case Op::Subtract:
        return checked(x, y,
                       [](auto a, auto b, auto& c) { return __builtin_sub_overflow(a, b, &c); });
    case Op::Multiply:
        return checked(x, y,
                       [](auto a, auto b, auto& c) { return __builtin_mul_overflow(a, b, &c); });
    case Op::Power:
        return checked(x, y, powerOverflows);
    case Op::ShiftLeft:
        return checked(x, y, [](auto a, auto b, auto& c) {
            c = a << b;
            return c >> b != a;
        });
    case Op::ShiftRight:
        return inPlace(x, y, [](auto a, auto b) { return a >> b; });
    case Op::FloorDivide:
        return inPlace(x, y, [](auto a, auto b) { return a / b - (a % b < 0 ? 1 : 0); });
    case Op::Modulo:
        return inPlace(x, y, [](auto a, auto b) { return a % b + (a % b < 0 ? b : 0); });
    case Op::BitAnd:
        return inPlace(x, y, std::bit_and());
    case Op::BitOr:
        return inPlace(x, y, std::bit_or());
    case Op::BitXor:
        return inPlace(x, y, std::bit_xor());
    case Op::Min:
        return inPlace(x, y, [](auto a, auto b) { return std::min(a, b); });
    case Op::Max:
        return inPlace(x, y, [](auto a, auto b) { return std::max(a, b); });
    default:
        return std::nullopt;
    }
}

template <typename T>
Column basicArithmetic(Op op, std::vector<T> x, const std::vector<T>& y)
{
    return withArithmetic(op, [&](auto function) { return inPlace(x, y, function); });
}

Column computeReals(const Operation& operation, Reals x, const Reals& y)
{
    switch (operation.op) {
    case Op::FloorDivide:
        return inPlace(x, y, floorDivide);
    case Op::Modulo:
        return inPlace(x, y, modulo);
    case Op::Power:
        return inPlace(x, y, [](double a, double b) { return power(a, b); });
    case Op::Min:
        return inPlace(x, y, [](double a, double b) { return smaller(a, b); });
    case Op::Max:
        return inPlace(x, y, [](double a, double b) { return larger(a, b); });
    case Op::MathOfTwo:
        return inPlace(x, y, operation.ofTwoReals);
    default:
        return basicArithmetic(operation.op, std::move(x), y);
    }
}

bool isReal(const Column& column)
{
    return std::holds_alternative<Integers>(column) || std::holds_alternative<Reals>(column);
}

/// The operands are left as they were if there is no result.
std::optional<Column> computeQuickly(const Operation& operation, Column& left, Column& right)
{
    const Op op = operation.op;
    const bool compares = op >= Op::Less && op <= Op::NotEqual;
    auto* x = std::get_if<Integers>(&left);
    const auto* y = std::get_if<Integers>(&right);
    if (x && y && op != Op::Divide && op != Op::MathOfTwo)
        return compares ? comparison(op, *x, *y) : computeIntegers(op, *x, *y);

    if (compares && isExactAsReals(left) && isExactAsReals(right))
        return comparison(op, toReals(std::move(left)), toReals(std::move(right)));
    const bool givesReals =
        op <= Op::Power || op == Op::MathOfTwo || ((op == Op::Min || op == Op::Max) && !x && !y);
    if (givesReals && isReal(left) && isReal(right))
        return computeReals(operation, toReals(std::move(left)), toReals(std::move(right)));
    if (op > Op::Divide)
        return std::nullopt;
    if (std::holds_alternative<Complexes>(left) || std::holds_alternative<Complexes>(right))
        return basicArithmetic(op, toComplexes(std::move(left)), toComplexes(std::move(right)));
    if ((std::holds_alternative<Reals>(left) && !hasComplex(right)) ||
        (std::holds_alternative<Reals>(right) && !hasComplex(left)))
        return basicArithmetic(op, toReals(std::move(left)), toReals(std::move(right)));
    return std::nullopt;
}

std::optional<Column> computeQuickly(const Operation& operation, Column& operand)
{
    const Op op = operation.op;
    if (op == Op::Math && !hasComplex(operand)) {
        Reals x = toReals(std::move(operand));
        return inPlace(x, operation.ofReal);
    }
    if (auto* x = std::get_if<Integers>(&operand); x && allWithin(*x, -INT64_MAX, INT64_MAX)) {
        if (op == Op::Negate)
            return inPlace(*x, std::negate());
        if (op == Op::Invert)
            return inPlace(*x, std::bit_not());
        if (op == Op::Not)
            return inPlace(*x, [](int64_t a) { return a == 0 ? 1 : 0; });
        if (op == Op::Abs)
            return inPlace(*x, [](int64_t a) { return std::abs(a); });
    }
    if (auto* x = std::get_if<Reals>(&operand)) {
        if (op == Op::Negate)
            return inPlace(*x, std::negate());
        if (op == Op::Abs)
            return inPlace(*x, [](double a) { return std::abs(a); });
        if ((op == Op::Round || op == Op::Int) &&
            std::ranges::all_of(*x, [](double a) { return std::abs(a) < 0x1p63; })) {
            Integers result(x->size());
            std::ranges::transform(*x, result.begin(), [&](double a) {
                return static_cast<int64_t>(operation.ofReal(a));
            });
            return result;
        }
    }
    return std::nullopt;
}

} // namespace

Column compute(const Operation& operation, Column operand)
{
    if (std::optional<Column> result = computeQuickly(operation, operand))
        return std::move(*result);
    Numbers x = toNumbers(std::move(operand));
    for (Number& value : x)
        value = compute(operation, value);
    return narrowed(std::move(x));
}

Column compute(const Operation& operation, Column left, Column right)
{
    if (std::optional<Column> result = computeQuickly(operation, left, right))
        return std::move(*result);
    Numbers x = toNumbers(std::move(left));
    const Numbers y = toNumbers(std::move(right));
    for (std::size_t lane = 0; lane < x.size(); ++lane)
        x[lane] = compute(operation, x[lane], y[lane]);
    return narrowed(std::move(x));
}

} // namespace kernelpad::expr
