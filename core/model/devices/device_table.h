#pragma once

#include <kernelpad/model/devices/device_info.h>

#include <string_view>

// The properties of one device, or of several side by side, laid out for reading.

namespace kernelpad {

/// A group, a property in a group, or one item of a property that is a list of names.
struct PropertyRow {
    std::string name;
    std::string meaning;
    std::vector<std::string> values; ///< one for each device; none in a group's row
    bool differs = false;
    std::vector<PropertyRow> children;
    bool matchesInside = false; ///< a search kept the row for some of its items only
};

/// The groups, with a row for each property that at least one of `columns` has. Lists of the same
/// names in another order don't differ.
std::vector<PropertyRow> propertyTable(const std::vector<std::vector<Property>>& columns);

/// Keeps the rows that have every word of `search` in their name, meaning or values.
std::vector<PropertyRow> narrowTable(std::vector<PropertyRow> groups, std::string_view search,
                                     bool differencesOnly = false);

/// One line for each property. With several `titles`, each value gets a line under its device's
/// title, and "*" marks the properties that differ.
std::string tableText(const std::vector<PropertyRow>& groups,
                      const std::vector<std::string>& titles = {});

} // namespace kernelpad
