#include <kernelpad/expr/internal/literal.h>
#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/expr/internal/number.h>
#include <kernelpad/model/basics/text.h>

#include <fmt/core.h>

#include <charconv>

namespace kernelpad::expr {
namespace {

int baseOf(std::string_view text)
{
    if (text.starts_with("0x"))
        return 16;
    if (text.starts_with("0o"))
        return 8;
    return text.starts_with("0b") ? 2 : 10;
}

/// Drops each underscore that stands between two digits.
std::string withoutSeparators(std::string_view text, int base)
{
    const auto isDigit = [&](std::size_t at) {
        return at < text.size() && ((text[at] >= '0' && text[at] <= '9') ||
                                    (base == 16 && text[at] >= 'a' && text[at] <= 'f'));
    };
    std::string digits;
    for (std::size_t at = 0; at < text.size(); ++at)
        if (text[at] != '_' || !isDigit(at + 1) || (at == 0 ? base == 10 : !isDigit(at - 1)))
            digits += text[at];
    return digits;
}

[[noreturn]] void refuse(std::string_view text, std::string_view rest)
{
    std::string_view advice;
    if (!rest.empty() && rest.find_first_not_of("fulh") == std::string_view::npos)
        advice = " A number has no suffix: the kernel's signature or the array's dtype gives the "
                 "type.";
    else if (isIdentifier(rest) && rest.front() != '_')
        advice = " To multiply, write the *, as in 2 * n.";
    throw Fault(fmt::format("{} is not a number.{}", quote(text), advice));
}

} // namespace

Value readLiteral(std::string_view text)
{
    const std::string lower = toLower(text);
    const int base = baseOf(lower);
    const std::string digits =
        withoutSeparators(std::string_view(lower).substr(base == 10 ? 0 : 2), base);
    const char* const end = digits.data() + digits.size();

    if (base == 10 && digits.find_first_not_of("0123456789") != std::string::npos) {
        double real = 0;
        const auto [stop, error] = std::from_chars(digits.data(), end, real);
        const std::string_view rest(stop, end);
        if (!rest.empty() && rest != "j")
            refuse(text, rest);
        if (error != std::errc())
            throw Fault(fmt::format("{} is outside the range of a float64.", quote(text)));
        return rest.empty() ? Value(real) : Value(Complex(0, real));
    }

    std::uint64_t integer = 0;
    const auto [stop, error] = std::from_chars(digits.data(), end, integer, base);
    if (stop != end || digits.empty())
        refuse(text, {stop, end});
    if (error != std::errc())
        throw Fault(fmt::format("{} doesn't fit 64 bits. Write it as a float, such as 1e20, or as "
                                "a power, such as 2**64.",
                                quote(text)));
    if (base == 10 && digits.front() == '0' && integer != 0)
        throw Fault(fmt::format("{} starts with a zero. Leave it out, or start with 0o for octal.",
                                quote(text)));
    return toValue(Wide{integer});
}

} // namespace kernelpad::expr
