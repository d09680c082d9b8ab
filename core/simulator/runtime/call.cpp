#include <kernelpad/model/arrays/half.h>
#include <kernelpad/simulator/runtime/call.h>

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace kernelpad::simulator {

std::int64_t signedOf(std::uint64_t bits, const ValueType& type)
{
    const unsigned spare = 64 - 8 * type.laneBytes;
    return static_cast<std::int64_t>(bits << spare) >> spare;
}

double realOf(std::uint64_t bits, const ValueType& type)
{
    if (type.laneBytes == 2)
        return static_cast<double>(std::bit_cast<Half>(static_cast<std::uint16_t>(bits)));
    return type.laneBytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                               : std::bit_cast<double>(bits);
}

std::uint64_t bitsOfReal(double value, const ValueType& type)
{
    if (type.laneBytes == 2)
        return Half(value).bits;
    return type.laneBytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                               : std::bit_cast<std::uint64_t>(value);
}

std::uint16_t roundToHalf(double value, Rounding rounding)
{
    const Half nearest(value);
    const double excess = std::abs(static_cast<double>(nearest)) - std::abs(value);
    const bool outwards = rounding == (value > 0 ? Rounding::Up : Rounding::Down);
    if (rounding == Rounding::NearestEven || !(outwards ? excess < 0 : excess > 0))
        return nearest.bits;
    // Halves of one sign are in the order of their bits.
    return static_cast<std::uint16_t>(nearest.bits + (outwards ? 1 : -1));
}

std::uint64_t combine(AtomicOperation operation, std::uint64_t a, std::uint64_t b,
                      const ValueType& type, bool isSigned)
{
    using enum AtomicOperation;
    if (type.isFloat) {
        const double x = realOf(a, type);
        const double y = realOf(b, type);
        return bitsOfReal(operation == Min   ? std::fmin(x, y)
                          : operation == Max ? std::fmax(x, y)
                          : operation == Sub ? x - y
                                             : x + y,
                          type);
    }
    const std::uint64_t mask = laneMask(type);
    switch (operation) {
    case Add:
        return (a + b) & mask;
    case Sub:
        return (a - b) & mask;
    case And:
        return a & b;
    case Or:
        return a | b;
    case Xor:
        return a ^ b;
    default:
        return (isSigned ? signedOf(a, type) < signedOf(b, type) : a < b) == (operation == Min) ? a
                                                                                                : b;
    }
}

std::uint64_t identityOf(AtomicOperation operation, const ValueType& type, bool isSigned)
{
    const bool isMin = operation == AtomicOperation::Min;
    if (!isMin && operation != AtomicOperation::Max)
        return 0;
    if (type.isFloat)
        return bitsOfReal(isMin ? HUGE_VAL : -HUGE_VAL, type);
    const std::uint64_t sign = isSigned ? std::uint64_t{1} << (8 * type.laneBytes - 1) : 0;
    return (isMin ? laneMask(type) : 0) ^ sign;
}

std::string describeComputation(const Call& call)
{
    const Site& site = call.site;
    // For a NaN, the first operand is the result.
    const bool isNan = site.operands[0].isFloat;
    const auto isNewNan = [&](std::size_t lane) {
        bool isNew = std::isnan(call.real(0, lane));
        for (std::size_t i = 1; i < site.operands.size(); ++i)
            isNew = isNew && !std::isnan(call.real(i, lane % site.operands[i].lanes));
        return isNew;
    };
    std::size_t lane = 0;
    while (isNan && lane + 1 < site.operands[0].lanes && !isNewNan(lane))
        ++lane;

    std::vector<std::string> values;
    for (std::size_t i = isNan ? 1 : 0; i < site.operands.size(); ++i) {
        const std::size_t lanes = site.operands[i].lanes;
        values.push_back(
            !isNan ? site.isSigned ? std::to_string(call.integer(i)) : std::to_string(call.bits(i))
            : lanes > site.operands[0].lanes ? "a vector"
                                             : fmt::format("{:g}", call.real(i, lane % lanes)));
    }
    if (site.operation == "*+")
        return fmt::format("{} * {} + {}", values.at(0), values.at(1), values.at(2));
    if (site.operation.size() <= 1)
        return fmt::format("{}", fmt::join(values, " " + site.operation + " "));
    return fmt::format("{}({})", site.operation, fmt::join(values, ", "));
}

} // namespace kernelpad::simulator
