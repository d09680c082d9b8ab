#include <kernelpad/simulator/runtime/print.h>

#include <fmt/printf.h>

namespace kernelpad::simulator {
namespace {

/// The parts of "%-8.3v4hlf".
struct Conversion {
    std::string style;       ///< "%-8.3", as C has it
    std::uint32_t bytes = 0; ///< that an integer is cut to; 0 if the format doesn't say
    char letter = 0;         ///< 0 if it is malformed
};

Conversion takeConversion(std::string_view& format)
{
    const auto take = [&](std::string_view characters, std::size_t most) {
        const std::string_view taken =
            format.substr(0, std::min(format.find_first_not_of(characters), most));
        format.remove_prefix(taken.size());
        return std::string(taken);
    };
    constexpr std::string_view digits = "0123456789";
    Conversion conversion{take("%", 1)};
    conversion.style += take("-+ #0", 5);
    conversion.style += take(digits, 4);
    if (!take(".", 1).empty())
        conversion.style += "." + take(digits, 4);
    // The value itself has the number of components.
    if (!take("v", 1).empty())
        take(digits, 2);
    const std::string length = take("hlz", 2);
    conversion.bytes = length == "hh"                     ? 1
                       : length == "h"                    ? 2
                       : length.empty() || length == "hl" ? 4
                                                          : 8;
    conversion.letter = take("diouxXfFeEgGaAcsp%", 1)[0];
    return conversion;
}

std::string formatLane(const Conversion& conversion, const Call& call, std::size_t operand,
                       std::size_t lane, const Memory& memory)
{
    const std::string format = conversion.style + conversion.letter;
    const ValueType cut{std::min(conversion.bytes, call.site.operands[operand].laneBytes)};
    const std::uint64_t bits = call.bits(operand, lane);
    switch (conversion.letter) {
    case 's':
        return fmt::sprintf(format, std::string(memory.textAt(call.pointer(operand))));
    case 'c':
        return fmt::sprintf(format, static_cast<char>(bits));
    case 'p':
        return fmt::format("{:#x}", bits);
    case 'd':
    case 'i':
        return fmt::sprintf(conversion.style + "lld", signedOf(bits, cut));
    case 'o':
    case 'u':
    case 'x':
    case 'X':
        return fmt::sprintf(conversion.style + "ll" + conversion.letter, bits & laneMask(cut));
    default:
        return fmt::sprintf(format, call.real(operand, lane));
    }
}

} // namespace

std::string formatPrint(const Call& call, const Memory& memory)
{
    std::string text;
    std::size_t operand = 1;
    for (std::string_view format = memory.textAt(call.pointer(0)); !format.empty();) {
        const std::string_view start = format;
        if (format[0] != '%') {
            text += format[0];
            format.remove_prefix(1);
        } else if (const Conversion conversion = takeConversion(format); conversion.letter == '%') {
            text += '%';
        } else if (conversion.letter == 0 || operand == call.site.operands.size()) {
            text += start.substr(0, start.size() - format.size());
        } else {
            for (std::size_t lane = 0; lane < call.site.operands[operand].lanes; ++lane)
                text +=
                    (lane == 0 ? "" : ",") + formatLane(conversion, call, operand, lane, memory);
            ++operand;
        }
    }
    return text;
}

} // namespace kernelpad::simulator
