#pragma once

#include <kernelpad/simulator/kernel_code.h>

#include <algorithm>
#include <cstring>

namespace kernelpad::simulator {

/// An address as a kernel has it.
struct Pointer {
    std::uint64_t address = 0;
    std::uint32_t region = 0; ///< as in a ValueType
    Taint taint = taint::clean;

    Pointer operator+(std::uint64_t bytes) const { return {address + bytes, region, taint}; }
};

/// Has a one in each bit of a lane of that type.
inline std::uint64_t laneMask(const ValueType& type)
{
    return UINT64_MAX >> (64 - 8 * type.laneBytes);
}

/// The bits of one lane of a value, as a number, and back.
std::int64_t signedOf(std::uint64_t bits, const ValueType& type);
double realOf(std::uint64_t bits, const ValueType& type);
std::uint64_t bitsOfReal(double value, const ValueType& type);
std::uint16_t roundToHalf(double value, Rounding rounding);

/// Applies Add, Sub, And, Or, Xor, Min or Max to the bits of two lanes.
std::uint64_t combine(AtomicOperation operation, std::uint64_t a, std::uint64_t b,
                      const ValueType& type, bool isSigned);
/// The identity element of Add, Min or Max, with which an exclusive scan starts.
std::uint64_t identityOf(AtomicOperation operation, const ValueType& type, bool isSigned);

/// One call from compiled code to the runtime: its operands, and the place for its result.
struct Call {
    Registers& registers;
    const Site& site;
    std::uint32_t number; ///< of the site

    std::uint64_t bits(std::size_t operand, std::size_t lane = 0) const
    {
        std::uint64_t value = 0;
        const std::size_t size = site.operands.at(operand).laneBytes;
        std::memcpy(&value, &registers.operands[operand].value.at(lane * size), size);
        return value;
    }

    std::int64_t integer(std::size_t operand, std::size_t lane = 0) const
    {
        return signedOf(bits(operand, lane), site.operands[operand]);
    }

    double real(std::size_t operand, std::size_t lane = 0) const
    {
        return realOf(bits(operand, lane), site.operands[operand]);
    }

    /// The worst taint of the operand's lanes.
    Taint taint(std::size_t operand) const
    {
        return std::ranges::max(
            std::span(registers.operands[operand].taints).first(site.operands.at(operand).lanes));
    }

    Pointer pointer(std::size_t operand) const
    {
        return {bits(operand), site.operands[operand].region, taint(operand)};
    }

    /// Sets one lane of the result, which takes the place of the first operand.
    void give(std::uint64_t value, Taint taint = taint::clean, std::size_t lane = 0) const
    {
        std::memcpy(&registers.operands[0].value.at(lane * site.value.laneBytes), &value,
                    site.value.laneBytes);
        registers.operands[0].taints.at(lane) = taint;
    }
};

/// "2147483647 + 1", "sqrt(-1)", for a Compute.
std::string describeComputation(const Call& call);

} // namespace kernelpad::simulator
