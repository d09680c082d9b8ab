#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/file/toml_reader.h>
#include <kernelpad/notebook/file/toml_text.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad::toml_reader {
namespace {

template <typename T>
T as(const Entry& entry, std::string_view what)
{
    const std::optional<T> value = entry.node->value_exact<T>();
    if (!value)
        entry.mustBe(what);
    return *value;
}

/// What to write instead, going by the parser's description of a fault.
std::string_view adviceFor(std::string_view fault)
{
    constexpr std::string_view oneLine =
        "A table in { } stays on one line, with no comma at its end.";
    constexpr std::string_view backslash =
        "Text that holds a backslash, such as a path, goes in single quotes.";
    constexpr std::string_view longText = "Text of several lines starts and ends with '''.";
    constexpr std::string_view smallLetters =
        "Write true and false in small letters, and text and expressions in quotes.";
    constexpr std::pair<std::string_view, std::string_view> advice[] = {
        {"cannot redefine", "A key or a [table] stands only once. Each step starts with [[steps]], "
                            "and each check with [[checks]]."},
        {"parsing inline table: expected key", oneLine},
        {"closing '}', saw '\\n'", oneLine},
        {"closing '}', saw '\\r'", oneLine},
        {"unknown escape", backslash},
        {"parsing unicode", backslash},
        {"string: encountered end-of-file", longText},
        {"string: unescaped control", longText},
        {"parsing boolean", smallLetters},
        {"comments, saw '`'", "Remove the ``` lines around the text."},
        {"after '\\r'", "Save it with LF or CRLF line ends."},
        {"parsing root table",
         "A line is key = value, a [table], or a comment that starts with #."},
        {"whitespace, saw '/'", "A comment starts with #, and an expression goes in quotes."},
        {"expected '='", "Write key = value. A key has letters, digits and underscores."},
        {"\\u00A0", "That is a no-break space. Type an ordinary one."}};
    for (const auto& [clue, text] : advice)
        if (fault.find(clue) != std::string_view::npos)
            return text;
    return "Text and expressions go in straight quotes, and lists in [ ]. Numbers take a decimal "
           "point, as in 0.5.";
}

} // namespace

toml::table parseToml(std::string_view text)
{
    if (text.size() > maxNotebookBytes)
        throw inputError("it has {}, and a notebook may have {}. Keep large data in files.",
                         formatBytes(text.size()), formatBytes(maxNotebookBytes));
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw inputError("it is UTF-16 text. Save it as UTF-8.");
    constexpr std::size_t mostKeys = 50 * maxCells;
    const toml_text::KeyCount count = toml_text::countKeys(text);
    if (count.keys > mostKeys)
        throw inputError("it has {} keys, and a notebook may have {}.", formatCount(count.keys),
                         formatCount(mostKeys));
    if (count.mostDots > 3 * maxNesting)
        throw inputError("its keys are nested more than {} deep.", maxNesting);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        if (containsIgnoringCase(error.description(), "nested"))
            fail(error.source(), fmt::format("values must be nested at most {} deep.", maxNesting));
        if (containsIgnoringCase(error.description(), "utf-8"))
            fail(error.source(), "the text here or just after isn't UTF-8. Save it as UTF-8.");
        fail(error.source(), fmt::format("this is not valid TOML at column {} ({}). {}",
                                         error.source().begin.column, error.description(),
                                         adviceFor(error.description())));
    }
}

void fail(const toml::source_region& where, const std::string& message)
{
    throw LineError({}, static_cast<int>(where.begin.line), message);
}

void Entry::mustBe(std::string_view what) const
{
    fail(node->source(), fmt::format("'{}' must be {}.", key->str(), what));
}

std::string Entry::text() const
{
    return as<std::string>(*this, "text in quotes");
}

bool Entry::flag() const
{
    return as<bool>(*this, "true or false");
}

std::int64_t Entry::count() const
{
    const auto value = as<std::int64_t>(*this, "a whole number");
    if (value < 0)
        mustBe("zero or more");
    return value;
}

std::string Entry::expression() const
{
    if (const auto* integer = node->as_integer())
        return std::to_string(integer->get());
    if (const auto* real = node->as_floating_point())
        return toml_text::spell(real->get());
    if (const auto* boolean = node->as_boolean())
        return boolean->get() ? "True" : "False";
    return as<std::string>(*this, "a number, or an expression in quotes");
}

Setting Entry::setting(std::size_t depth) const
{
    if (depth > maxNesting)
        mustBe(fmt::format("nested at most {} deep", maxNesting));
    Setting result{.key = name()};
    if (node->is_table()) {
        result.kind = Setting::Kind::Table;
        for (const Entry& entry : entries())
            result.items.push_back(entry.setting(depth + 1));
    } else if (node->is_array()) {
        result.kind = Setting::Kind::List;
        for (const Entry& element : elements())
            result.items.emplace_back(element.setting(depth + 1)).key.clear();
    } else {
        result.text = expression();
    }
    return result;
}

std::vector<Entry> Entry::elements() const
{
    if (!node->is_array())
        return {*this};
    std::vector<Entry> all;
    for (const toml::node& element : *node->as_array())
        all.push_back({key, &element});
    return all;
}

std::vector<std::string> Entry::list(std::string (Entry::*read)() const) const
{
    return listOf(elements(), read);
}

std::vector<Entry> Entry::entries() const
{
    if (!node->is_table())
        mustBe("a table");
    std::vector<Entry> all;
    for (const auto& [entryKey, entryNode] : *node->as_table())
        all.push_back({&entryKey, &entryNode});
    if (all.size() > maxCells)
        fail(node->source(), fmt::format("a table holds at most {} entries, and this has {}.",
                                         formatCount(maxCells), formatCount(all.size())));
    std::ranges::sort(all, [](const Entry& a, const Entry& b) {
        return a.key->source().begin < b.key->source().begin;
    });
    return all;
}

std::vector<Setting> Entry::settings() const
{
    return listOf(entries(), [](const Entry& entry) { return entry.setting(); });
}

bool Entry::has(std::string_view innerKey) const
{
    return node->is_table() && node->as_table()->contains(innerKey);
}

Fields::Fields(const Entry& table, std::string_view what, const std::vector<std::string>& keys)
    : entries_(table.entries())
{
    for (const Entry& entry : entries_)
        if (std::ranges::find(keys, entry.name()) == keys.end())
            fail(entry.key->source(),
                 fmt::format("{} has no key '{}'. The nearest is '{}'; its keys are {}.", what,
                             entry.name(), nearestName(entry.name(), keys), joinWords(keys)));
}

const Entry* Fields::find(std::string_view key) const
{
    return findBy(entries_, key, &Entry::name);
}

} // namespace kernelpad::toml_reader
