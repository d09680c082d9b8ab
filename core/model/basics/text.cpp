#include <kernelpad/model/basics/text.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
std::size_t editDistance(std::string_view first, std::string_view second)
{
    constexpr std::size_t longestCompared = 64;
    const std::string a = toLower(first.substr(0, longestCompared));
    const std::string b = toLower(second.substr(0, longestCompared));
    std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                                   cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost.back().back();
}

} // namespace

std::string_view trim(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string toLower(std::string_view text)
{
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return lower;
}

bool containsIgnoringCase(std::string_view text, std::string_view part)
{
    return toLower(text).find(toLower(part)) != std::string::npos;
}

bool isIdentifier(std::string_view text)
{
    const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
    return !text.empty() && !isDigit(text.front()) &&
           std::ranges::all_of(toLower(text), [&](char c) {
               return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z');
           });
}

std::string joinWords(const std::vector<std::string>& words, std::string_view conjunction)
{
    std::string joined;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0)
            joined += i + 1 < words.size() ? ", " : " " + std::string(conjunction) + " ";
        joined += words[i];
    }
    return joined;
}

std::string nearestName(std::string_view name, const std::vector<std::string>& candidates)
{
    const auto nearest = std::ranges::min_element(
        candidates, {}, [&](const std::string& other) { return editDistance(name, other); });
    return nearest == candidates.end() ? std::string() : *nearest;
}

std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates)
{
    const std::string nearest = nearestName(name, candidates);
    if (nearest.empty() || editDistance(name, nearest) > (name.size() + 1) / 3)
        return {};
    return " Did you mean '" + nearest + "'?";
}

std::string_view backslashHint(std::string_view path)
{
    return path.find_first_of("\b\f\n\r\t") == std::string_view::npos
               ? ""
               : " Its name holds a control character: between double quotes, a backslash makes "
                 "one of the next letter. Write the path with /.";
}

} // namespace kernelpad
