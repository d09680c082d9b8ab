#include <kernelpad/model/devices/device_table.h>

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_catalogue.h>
#include <kernelpad/model/devices/device_summary.h>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>

namespace kernelpad {
namespace {

using Names = std::vector<std::string>;

/// One row for each name in any of the lists, saying which lists have it.
std::vector<PropertyRow> itemRows(const std::vector<const Property*>& cells)
{
    std::map<std::string, Names> presence;
    for (std::size_t column = 0; column < cells.size(); ++column)
        if (const auto* names = cells[column] ? std::get_if<Names>(&cells[column]->value) : nullptr)
            for (const std::string& name : *names)
                presence.try_emplace(name, cells.size(), "no").first->second[column] = "yes";

    std::vector<PropertyRow> rows;
    rows.reserve(presence.size());
    for (const auto& [name, values] : presence)
        rows.push_back({name, "", values, std::ranges::find(values, "no") != values.end()});
    return rows;
}

std::optional<PropertyRow> propertyRow(const PropertySpec& spec,
                                       const std::vector<std::vector<Property>>& columns)
{
    PropertyRow row{std::string(spec.name), std::string(spec.meaning)};
    std::vector<const Property*> cells;
    for (const std::vector<Property>& column : columns) {
        const auto found = std::ranges::find(column, spec.name, &Property::name);
        cells.push_back(found == column.end() ? nullptr : &*found);
        row.values.push_back(cells.back() ? formatProperty(*found) : "not reported");
    }
    const auto missing = static_cast<std::size_t>(std::ranges::count(cells, nullptr));
    if (missing == cells.size())
        return std::nullopt;

    row.children = itemRows(cells);
    const auto unlikeFirst = [&](const Property* cell) { return *cell != *cells.front(); };
    row.differs = missing > 0 ||
                  (row.children.empty() ? std::ranges::any_of(cells, unlikeFirst)
                                        : std::ranges::any_of(row.children, &PropertyRow::differs));
    if (row.children.size() == 1)
        row.children.clear();
    return row;
}

/// Without commas, "49152" finds "49,152".
std::string searchable(std::string_view text)
{
    std::string lower = toLower(text);
    std::erase(lower, ',');
    return lower;
}

bool hasEvery(std::string_view text, const Names& words)
{
    const std::string haystack = searchable(text);
    return std::ranges::all_of(
        words, [&](const std::string& word) { return haystack.find(word) != std::string::npos; });
}

/// Drops the items that don't match, and says whether the property stays.
bool narrowRow(PropertyRow& row, const Names& words, bool differencesOnly)
{
    const std::string context = row.name + ' ' + row.meaning + ' ';
    std::string everything = context;
    for (const std::string& value : row.values)
        everything += value + ' ';
    if ((differencesOnly && !row.differs) || !hasEvery(everything, words))
        return false;
    if (row.children.empty())
        return true;
    std::erase_if(row.children, [&](const PropertyRow& item) {
        return (differencesOnly && !item.differs) || !hasEvery(context + item.name, words);
    });
    row.matchesInside = !hasEvery(context, words);
    return true;
}

} // namespace

std::vector<PropertyRow> propertyTable(const std::vector<std::vector<Property>>& columns)
{
    std::vector<PropertyRow> groups;
    for (const auto specs : {deviceProperties(), platformProperties()}) {
        for (const PropertySpec& spec : specs) {
            std::optional<PropertyRow> row = propertyRow(spec, columns);
            if (!row)
                continue;
            const std::string_view title = propertyGroupTitle(spec.group);
            if (groups.empty() || groups.back().name != title)
                groups.push_back({std::string(title)});
            groups.back().children.push_back(std::move(*row));
        }
    }
    return groups;
}

std::vector<PropertyRow> narrowTable(std::vector<PropertyRow> groups, std::string_view search,
                                     bool differencesOnly)
{
    Names words;
    std::istringstream stream(searchable(search));
    for (std::string word; stream >> word;)
        words.push_back(word);

    for (PropertyRow& group : groups) {
        std::vector<PropertyRow> kept;
        for (PropertyRow& row : group.children)
            if (narrowRow(row, words, differencesOnly))
                kept.push_back(std::move(row));
        group.children = std::move(kept);
    }
    std::erase_if(groups, [](const PropertyRow& group) { return group.children.empty(); });
    return groups;
}

std::string tableText(const std::vector<PropertyRow>& groups, const Names& titles)
{
    std::size_t width = 0;
    for (const std::string& title : titles)
        width = std::max(width, title.size());

    std::string text;
    for (const PropertyRow& group : groups) {
        text += (text.empty() ? "" : "\n") + group.name + '\n';
        for (const PropertyRow& row : group.children) {
            if (titles.size() < 2) {
                text += fmt::format("  {:<48} {}\n", row.name, row.values.at(0));
                continue;
            }
            text += fmt::format("{} {}\n", row.differs ? '*' : ' ', row.name);
            for (std::size_t i = 0; i < titles.size(); ++i)
                text += fmt::format("    {:<{}}  {}\n", titles[i], width, row.values.at(i));
        }
    }
    return text;
}

} // namespace kernelpad
