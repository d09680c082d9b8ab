#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelpad {

std::string_view trim(std::string_view text);
/// Changes ASCII letters only, whatever the locale.
std::string toLower(std::string_view text);
bool containsIgnoringCase(std::string_view text, std::string_view part);
/// A letter or underscore, then letters, digits and underscores.
bool isIdentifier(std::string_view text);

/// "a, b and c"
std::string joinWords(const std::vector<std::string>& words, std::string_view conjunction = "and");

/// The candidate that takes the fewest edits to reach; empty if there are no candidates.
std::string nearestName(std::string_view name, const std::vector<std::string>& candidates);
/// " Did you mean 'x'?" if a candidate is close enough to be a slip, and otherwise nothing.
std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates);

/// Advice to append to a "file not found" message, if a backslash in the path has become a control
/// character, as in "data\table.csv". It starts with a space. Empty for any other path.
std::string_view backslashHint(std::string_view path);

} // namespace kernelpad
