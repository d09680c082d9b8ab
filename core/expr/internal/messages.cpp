#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace kernelpad::expr {
namespace {

bool continuesCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

bool isDigit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/// The word or the one character that the text starts with.
std::string_view firstToken(std::string_view text)
{
    const auto continues = isWordCharacter(text.front()) ? isWordCharacter : continuesCharacter;
    std::size_t length = 1;
    while (length < text.size() && continues(text[length]))
        ++length;
    return text.substr(0, length);
}

struct Hint {
    std::string_view start;
    std::string_view advice;
};

constexpr std::array hints{
    Hint{"&&", "Write 'and' in place of &&."},
    Hint{"||", "Write 'or' in place of ||."},
    Hint{"!=", ""},
    Hint{"!", "Write 'not' in place of !."},
    Hint{"?", "Write 'x if condition else y' in place of 'condition ? x : y'."},
    Hint{"==", ""},
    Hint{"=", "An expression can't assign. To compare, write ==, <= or >=."},
    Hint{";", "An expression has no semicolon."},
    Hint{":", "There are no slices. Go through a part with a range, as in "
              "sum(a[k] for k in range(2, 5))."},
    Hint{"[", "There are no lists, and only an array's name takes an index. A comprehension needs "
              "no square brackets: sum(a[k] for k in range(n))."},
    Hint{"\"", "An expression has numbers only, and no text in quotes."},
    Hint{"'", "An expression has numbers only, and no text in quotes."},
    Hint{"for ", "A 'for' belongs directly inside sum(), prod(), mean(), min(), max(), any() or "
                 "all()."},
    Hint{"not ", "Here 'not' needs brackets: (not x)."},
};

std::string_view hintFor(std::string_view before, std::string_view rest)
{
    for (const Hint& hint : hints)
        if (rest.starts_with(hint.start))
            return hint.advice;
    if (rest.size() > 1 && rest[0] == ',' && isDigit(rest[1]) && !before.empty() &&
        isDigit(before.back()))
        return "A number has no comma: write 1.5 for a fraction, and 50000 or 50_000 for "
               "thousands.";
    for (const std::string_view cast : {"(int)", "(uint)", "(long)", "(float)", "(double)"})
        if (trim(before).ends_with(cast))
            return "Write int(x) or float(x) in place of a cast.";
    if (!rest.empty() && static_cast<unsigned char>(rest.front()) >= 0x80)
        return "Expressions are plain ASCII: write * and -, and pi.";
    return {};
}

} // namespace

std::string formatPosition(std::size_t index, const Shape& shape)
{
    return formatShape(shape.empty() ? Shape{0} : unravelIndex(index, shape));
}

std::string quote(std::string_view text, std::size_t offset)
{
    constexpr std::size_t longest = 80;
    std::size_t first = text.size() > longest && offset > longest / 2 ? offset - longest / 2 : 0;
    std::size_t end = std::min(first + longest, text.size());
    while (first > 0 && continuesCharacter(text[first]))
        --first;
    while (end > first && end < text.size() && continuesCharacter(text[end]))
        --end;
    std::string part(trim(text.substr(first, end - first)));
    std::ranges::replace_if(
        part, [](unsigned char byte) { return byte < ' '; }, ' ');
    return fmt::format("\"{}{}{}\"", first > 0 ? "…" : "", part, end < text.size() ? "…" : "");
}

Error evaluationError(std::string_view text, std::string_view place, std::string_view cause)
{
    return {ErrorKind::Input,
            fmt::format("{} can't be evaluated{}. {}", quote(text), place, cause)};
}

Error syntaxError(std::string_view text, std::size_t offset, std::string_view cause)
{
    const std::string_view before = text.substr(0, offset);
    const std::string_view onLine = before.substr(before.rfind('\n') + 1);
    const auto line = 1 + std::ranges::count(before, '\n');
    const auto column = 1 + std::ssize(onLine) - std::ranges::count_if(onLine, continuesCharacter);
    return {ErrorKind::Input,
            fmt::format("{} can't be read at {}column {}. {}", quote(text, offset),
                        line > 1 ? fmt::format("line {}, ", line) : "", column, cause)};
}

Error unexpectedText(std::string_view text, std::size_t offset, std::string_view expected)
{
    const std::string_view rest = text.substr(offset);
    if (rest.empty())
        return syntaxError(text, offset, fmt::format("It ends where it needs {}.", expected));
    if (const std::string_view hint = hintFor(text.substr(0, offset), rest); !hint.empty())
        return syntaxError(text, offset, hint);
    return syntaxError(
        text, offset,
        fmt::format("There is {} where it needs {}.", quote(firstToken(rest)), expected));
}

} // namespace kernelpad::expr
