#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Choosing one of a file's parts: an npz member, a table column or a TIFF page.

namespace kernelpad::io {

/// The place of the name `key`, in any letter case if none has its own. Refuses a repeated name.
std::optional<std::size_t> findName(const std::vector<std::string>& names, std::string_view key);

/// The place that `key` names or, counting from 0, numbers. `part` is their noun, for the refusal.
std::size_t requireKey(const std::vector<std::string>& names, std::string_view key,
                       std::string_view part);

/// "'a', 'b' and 'c'", with only the first few of a long list.
std::string listNames(const std::vector<std::string>& names);

/// "0", "1", ...
std::vector<std::string> numberedKeys(std::size_t count);

} // namespace kernelpad::io
