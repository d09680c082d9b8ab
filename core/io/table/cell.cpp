#include <kernelpad/io/scan.h>
#include <kernelpad/io/table/cell.h>
#include <kernelpad/model/basics/text.h>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

namespace kernelpad::io {
namespace {

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

std::string_view takeDigits(std::string_view& text)
{
    const std::string_view digits(text.begin(), std::ranges::find_if_not(text, isDigit));
    text.remove_prefix(digits.size());
    return digits;
}

/// Takes a number as C writes it from the front of the text.
std::optional<double> takeNumber(std::string_view& text, char decimal)
{
    const char* first = text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    const char* last = text.data() + text.size();
    double value = 0;
    const auto [end, failure] = fast_float::from_chars_advanced(
        first, last, value, fast_float::parse_options(fast_float::chars_format::general, decimal));
    // A number doesn't end in a comma, though it may end in a point.
    if (end == first || failure == std::errc::invalid_argument || end[-1] == ',')
        return std::nullopt;
    text = {end, last};
    return value;
}

std::optional<double> parseNumber(std::string_view text, char decimal)
{
    const std::optional<double> value = takeNumber(text, decimal);
    return text.empty() ? value : std::nullopt;
}

bool takeThousandsMark(std::string_view& text, char decimal)
{
    constexpr std::array<std::string_view, 6> marks{" ", "'", "’", "\u00a0", "\u202f", "\u2009"};
    return take(text, decimal == '.' ? "," : ".") ||
           std::ranges::any_of(marks, [&](std::string_view mark) { return take(text, mark); });
}

/// A number as people, spreadsheets and Fortran write it: −1 234,5 or 1.5D+03.
std::optional<double> parseWrittenNumber(std::string_view text, char decimal)
{
    std::string plain = take(text, "-") || take(text, "−") ? "-" : "";
    if (plain.empty())
        take(text, "+");
    if (text == "∞")
        text = "inf";
    const std::string_view leading = takeDigits(text);
    plain += leading;
    if (!leading.empty() && leading.size() <= 3 && leading.front() != '0') {
        while (takeThousandsMark(text, decimal)) {
            const std::string_view group = takeDigits(text);
            if (group.size() != 3)
                return std::nullopt;
            plain += group;
        }
    }
    // Without a fraction, 1D5 is more likely a name.
    const bool fraction = text.starts_with(decimal);
    if (leading.empty() && !fraction && text != "inf")
        return std::nullopt;
    while (!text.empty()) {
        if (take(text, "−")) {
            plain += '-';
        } else {
            plain += fraction && (text.front() == 'D' || text.front() == 'd') ? 'e' : text.front();
            text.remove_prefix(1);
        }
    }
    return parseNumber(plain, decimal);
}

std::optional<std::complex<double>> parseComplex(std::string_view text, char decimal)
{
    if (text.starts_with('(') && text.ends_with(')'))
        text = text.substr(1, text.size() - 2);
    const std::optional<double> first = takeNumber(text, decimal);
    if (!first)
        return std::nullopt;
    if (text == "j")
        return std::complex(0.0, *first);
    if (!text.starts_with('+') && !text.starts_with('-'))
        return std::nullopt;
    const std::optional<double> second = takeNumber(text, decimal);
    if (!second || (text != "j" && text != "i"))
        return std::nullopt;
    return std::complex(*first, *second);
}

std::string_view trimNoBreakSpaces(std::string_view text)
{
    constexpr std::string_view space = "\u00a0";
    while (text.ends_with(space))
        text.remove_suffix(space.size());
    while (text.starts_with(space))
        text.remove_prefix(space.size());
    return text;
}

} // namespace

Cell parseCell(std::string_view text, char decimal)
{
    if (const auto value = parseNumber(text, decimal))
        return {CellKind::Real, *value};
    text = trimNoBreakSpaces(text);
    if (text.empty())
        return {CellKind::Empty, notANumber};
    if (const auto value = parseWrittenNumber(text, decimal))
        return {CellKind::Real, *value};
    if (const auto value = parseComplex(text, decimal))
        return {CellKind::Complex, *value};

    const std::string word = toLower(text.substr(0, 8));
    if (word == "true" || word == "false")
        return {CellKind::Real, word == "true" ? 1.0 : 0.0};
    constexpr std::array<std::string_view, 11> absences{"na", "n/a", "n.a.", "<na>", "null", "none",
                                                        "-",  "--",  "–",    "—",    "?"};
    const bool missing =
        std::ranges::find(absences, word) != absences.end() || startsWithSpreadsheetError(text);
    return {missing ? CellKind::Missing : CellKind::Text, notANumber};
}

Cell guessCell(std::string_view text)
{
    const Cell cell = parseCell(text, '.');
    return cell.kind == CellKind::Text ? parseCell(text, ',') : cell;
}

bool startsWithSpreadsheetError(std::string_view text)
{
    // In any language: capitals, then ! or ?. Only "not available" has no mark at its end.
    if (!take(text, "#"))
        return false;
    const std::string_view word =
        text.substr(0, std::min(text.find_first_of(" \t\n,;|"), std::size_t{16}));
    const bool capitals = std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
    return word == "N/A" || word == "NV" || word == "N/D" ||
           (capitals && word.size() > 2 && (word.ends_with('!') || word.ends_with('?')));
}

} // namespace kernelpad::io
