#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Choosing one of a file's parts: an npz member, a dataset, a table column, and so on.

namespace kernelpad::io {

/// The index of the name `key`. Letter case is ignored unless there is an exact match. Refuses a
/// name that is there twice.
std::optional<std::size_t> findName(const std::vector<std::string>& names, std::string_view key);

/// The index that `key` gives, as a name or as a number from 0. `part` is the noun for the error
/// message, such as "column".
std::size_t requireKey(const std::vector<std::string>& names, std::string_view key,
                       std::string_view part);

/// The same, where an empty key will do if there is only one name.
std::size_t chooseKey(const std::vector<std::string>& names, std::string_view key,
                      std::string_view part);

struct KeyAndField {
    std::string key;
    std::string field;
};

/// Splits "name.field" after the longest of the names. Any other key is left whole.
KeyAndField splitKey(const std::vector<std::string>& names, const std::string& key);

/// "'a', 'b' and 'c'", with only the first few of a long list.
std::string listNames(const std::vector<std::string>& names);

/// "0", "1", ...
std::vector<std::string> numberedKeys(std::size_t count);

} // namespace kernelpad::io
