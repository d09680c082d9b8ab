// The error of one operation. Sums, products and quotients have a formula. For all others the
// operand is moved by its error, up and down, to see how far the result moves; that also finds the
// jump of floor() or of a remainder.

#include <kernelpad/expr/internal/distance.h>
#include <kernelpad/expr/internal/rounding.h>

#include <cmath>

namespace kernelpad::expr {
namespace {

// The error that an operation adds, in units of Precision::unit. OpenCL rounds + - * correctly,
// which is one unit; two leave room for another order of the terms. It allows a quotient 2.5 ulp,
// or five units, and most functions 3 to 6 ulp.
constexpr double unitsOfBasic = 2;
constexpr double unitsOfQuotient = 6;
constexpr double unitsOfFunction = 12;

bool isZero(const Reals& errors)
{
    return std::ranges::all_of(errors, [](double error) { return error == 0; });
}

bool isWhole(const Column& column)
{
    if (const auto* numbers = std::get_if<Numbers>(&column))
        return std::ranges::all_of(*numbers, [](const Number& number) {
            return std::holds_alternative<Wide>(number) ||
                   std::holds_alternative<Overflowed>(number);
        });
    return std::holds_alternative<Integers>(column);
}

Column moved(const Rounded& operand, double direction)
{
    static constexpr Operation plus{"+", Op::Add};
    Reals steps = operand.errors;
    for (double& step : steps)
        step *= direction;
    if (!isWhole(operand.values))
        return compute(plus, operand.values, std::move(steps));
    Integers wholeSteps(steps.size());
    std::ranges::transform(steps, wholeSteps.begin(), [](double step) {
        return static_cast<std::int64_t>(std::clamp(step, -0x1p62, 0x1p62));
    });
    return compute(plus, operand.values, std::move(wholeSteps));
}

/// Adds to the result's errors how far `function` moves it when the operand moves by its own.
template <typename Function>
void passOn(const Rounded& operand, Rounded& result, Function function)
{
    if (isZero(operand.errors))
        return;
    Reals furthest(result.errors.size());
    for (const double direction : {-1.0, 1.0}) {
        try {
            const Reals changes =
                measure(function(moved(operand, direction)), result.values).differences;
            // A step out of the function's domain, as below sqrt(0), says nothing.
            for (std::size_t lane = 0; lane < furthest.size(); ++lane)
                if (std::isfinite(changes[lane]))
                    furthest[lane] = std::max(furthest[lane], changes[lane]);
        } catch (const Fault&) {
            continue; // likewise
        }
    }
    for (std::size_t lane = 0; lane < furthest.size(); ++lane)
        result.errors[lane] += furthest[lane];
}

/// Adds the error of the operation's own rounding. Integers have none.
void addOwnError(Rounded& result, double units, const Precision& precision)
{
    if (isWhole(result.values))
        return;
    const Reals sizes = magnitudesOf(result.values);
    for (std::size_t lane = 0; lane < sizes.size(); ++lane)
        if (std::isfinite(sizes[lane]))
            result.errors[lane] +=
                units * precision.unit * sizes[lane] + std::min(sizes[lane], precision.tiny);
}

/// Over a long step a periodic function may come back to where it was, and so seem not to move.
void allowForPeriod(Curve curve, const Rounded& operand, Rounded& result)
{
    if (curve != Curve::Wave && curve != Curve::Poles)
        return;
    for (std::size_t lane = 0; lane < result.errors.size(); ++lane)
        if (const double step = operand.errors[lane]; step > 0.5)
            result.errors[lane] =
                std::max(result.errors[lane], curve == Curve::Poles ? 1e7 : std::min(step, 2.0));
}

/// Takes the error from each lane that lies exactly on a jump, unless it got there by chance.
template <typename Test>
void trustExactTies(Rounded& operand, Test isOnJump)
{
    if (operand.inexact || isWhole(operand.values))
        return;
    const Reals values = toReals(operand.values);
    for (std::size_t lane = 0; lane < values.size(); ++lane)
        if (isOnJump(values[lane], lane))
            operand.errors[lane] = 0;
}

Rounded computeBasic(const Operation& operation, Rounded left, Rounded right,
                     const Precision& precision)
{
    const Reals x = magnitudesOf(left.values);
    const Reals y = magnitudesOf(right.values);
    Rounded result{compute(operation, std::move(left.values), std::move(right.values)),
                   std::move(left.errors), left.inexact || right.inexact};
    const double unit = isWhole(result.values) ? 0 : precision.unit;
    for (std::size_t lane = 0; lane < x.size(); ++lane) {
        double& error = result.errors[lane];
        const double other = right.errors[lane];
        if (operation.op == Op::Multiply)
            error = error * y[lane] + other * (x[lane] + error);
        else if (operation.op != Op::Divide) // in another order, either term may be rounded
            error += other + unitsOfBasic * unit * std::max(x[lane], y[lane]);
        else if (y[lane] > precision.largest) // the kernel divides by infinity
            error = x[lane] / y[lane];
        else
            error = (error + other * x[lane] / y[lane]) / y[lane];
        if (!std::isfinite(error))
            error = 0;
    }
    if (operation.op == Op::Multiply || operation.op == Op::Divide)
        addOwnError(result, operation.op == Op::Divide ? unitsOfQuotient : unitsOfBasic, precision);
    return result;
}

/// The result may be either where the two sides are within their errors of each other.
Rounded compareRounded(const Operation& operation, Rounded left, Rounded right)
{
    Rounded result{{}, Reals(left.errors.size()), left.inexact || right.inexact};
    if (!isZero(left.errors) || !isZero(right.errors)) {
        const Reals gaps = measure(left.values, right.values).differences;
        const bool trustsTies = !result.inexact && !(isWhole(left.values) && isWhole(right.values));
        for (std::size_t lane = 0; lane < gaps.size(); ++lane) {
            const double reach = left.errors[lane] + right.errors[lane];
            if (reach > 0 && gaps[lane] <= reach && !(trustsTies && gaps[lane] == 0))
                result.errors[lane] = 1;
        }
    }
    result.values = compute(operation, std::move(left.values), std::move(right.values));
    return result;
}

} // namespace

double errorOfProducts(std::size_t count, double sizes, const Precision& precision)
{
    return unitsOfBasic * precision.unit * sizes +
           std::min(sizes, static_cast<double>(count) * precision.tiny);
}

double errorOfConstant(const Number& number, const Precision& precision)
{
    if (!std::holds_alternative<double>(number) && !std::holds_alternative<Complex>(number))
        return 0;
    const Complex value = toComplex(number);
    const bool isShort = Complex(std::complex<float>(value)) == value;
    return isShort || !std::isfinite(std::abs(value)) ? 0 : precision.unit * std::abs(value);
}

Rounded computeRounded(const Operation& operation, Rounded operand, const Precision& precision)
{
    Rounded result{compute(operation, operand.values), Reals(operand.errors.size()),
                   operand.inexact};
    const auto apply = [&](Column values) { return compute(operation, std::move(values)); };
    switch (operation.op) {
    case Op::Abs:
    case Op::Negate:
    case Op::RealPart:
    case Op::ImaginaryPart:
    case Op::Conjugate:
        result.errors = std::move(operand.errors);
        break;
    case Op::Angle: {
        const Reals sizes = magnitudesOf(operand.values);
        for (std::size_t lane = 0; lane < sizes.size(); ++lane)
            result.errors[lane] = sizes[lane] > 0 ? operand.errors[lane] / sizes[lane] : 0;
        addOwnError(result, unitsOfFunction, precision);
        break;
    }
    case Op::Math:
        // A device first scales or reduces the argument, which rounds it once more.
        if (operation.curve != Curve::Exact) {
            addOwnError(operand, unitsOfBasic, precision);
            addOwnError(result, unitsOfFunction, precision);
        }
        passOn(operand, result, apply);
        allowForPeriod(operation.curve, operand, result);
        break;
    default:
        trustExactTies(operand, [](double x, std::size_t) { return std::fmod(x, 0.5) == 0; });
        passOn(operand, result, apply);
    }
    return result;
}

Rounded computeRounded(const Operation& operation, Rounded left, Rounded right,
                       const Precision& precision)
{
    const Op op = operation.op;
    if (op <= Op::Divide)
        return computeBasic(operation, std::move(left), std::move(right), precision);
    if (op >= Op::Less && op <= Op::NotEqual)
        return compareRounded(operation, std::move(left), std::move(right));

    Rounded result{compute(operation, left.values, right.values), Reals(left.errors.size()),
                   left.inexact || right.inexact};
    const bool divides = op == Op::FloorDivide || op == Op::Modulo || op == Op::DivUp ||
                         op == Op::RoundUp || operation.curve == Curve::Sawtooth;
    if (divides && !result.inexact && !isWhole(result.values)) {
        const Reals divisors = toReals(right.values);
        trustExactTies(
            left, [&](double x, std::size_t lane) { return std::fmod(x, divisors[lane]) == 0; });
    }
    passOn(left, result, [&](Column x) { return compute(operation, std::move(x), right.values); });
    passOn(right, result, [&](Column y) { return compute(operation, left.values, std::move(y)); });
    if (op == Op::Power || op == Op::MathOfTwo)
        addOwnError(result, unitsOfFunction, precision);
    return result;
}

} // namespace kernelpad::expr
