#include <kernelpad/io/input_file.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/io/scan.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>

#include <algorithm>

namespace kernelpad::io {

std::optional<std::size_t> findName(const std::vector<std::string>& names, std::string_view key)
{
    const bool exact = std::ranges::find(names, key) != names.end();
    const std::string lower = toLower(trim(key));
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (exact ? names[i] != key : toLower(names[i]) != lower)
            continue;
        if (found)
            throw inputError(
                "The name '{}' is there twice. Set 'key' to {} for the first, or {} for the "
                "second.",
                excerpt(key), *found, i);
        found = i;
    }
    return found;
}

std::size_t requireKey(const std::vector<std::string>& names, std::string_view key,
                       std::string_view part)
{
    if (const auto named = findName(names, key))
        return *named;
    if (const auto number = parseExactly<std::size_t>(key); number && *number < names.size())
        return *number;
    constexpr std::size_t mostWorthComparing = 10'000;
    throw inputError("It has no {} '{}'.{} Set 'key' to one of {}.", part, excerpt(key),
                     names.size() <= mostWorthComparing ? didYouMean(key, names) : "",
                     listNames(names));
}

std::size_t chooseKey(const std::vector<std::string>& names, std::string_view key,
                      std::string_view part)
{
    if (!key.empty())
        return requireKey(names, key, part);
    if (names.size() > 1)
        throw inputError("It holds {}: {}. Choose one with 'key'.", formatCount(names.size(), part),
                         listNames(names));
    return 0;
}

KeyAndField splitKey(const std::vector<std::string>& names, const std::string& key)
{
    if (findName(names, key))
        return {key};
    for (std::size_t dot = key.size(); dot-- > 1;)
        if (key[dot] == '.' && dot + 1 < key.size() && findName(names, key.substr(0, dot)))
            return {key.substr(0, dot), key.substr(dot + 1)};
    return {key};
}

std::string listNames(const std::vector<std::string>& names)
{
    constexpr std::size_t mostShown = 12;
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < std::min(names.size(), mostShown); ++i)
        shown.push_back("'" + excerpt(names[i]) + "'");
    if (names.size() > mostShown)
        shown.push_back(formatCount(names.size() - mostShown) + " more");
    return joinWords(shown);
}

std::vector<std::string> numberedKeys(std::size_t count)
{
    std::vector<std::string> keys(count);
    for (std::size_t i = 0; i < count; ++i)
        keys[i] = std::to_string(i);
    return keys;
}

} // namespace kernelpad::io
