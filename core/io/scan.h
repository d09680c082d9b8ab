#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace kernelpad::io {

/// Removes `prefix` from the front of the text, and says whether it was there.
inline bool take(std::string_view& text, std::string_view prefix)
{
    const bool found = text.starts_with(prefix);
    if (found)
        text.remove_prefix(prefix.size());
    return found;
}

/// Nothing unless all of the text is one decimal number that the type can hold.
template <typename Number>
std::optional<Number> parseExactly(std::string_view text)
{
    Number number = 0;
    const char* end = text.data() + text.size();
    const auto read = std::from_chars(text.data(), end, number);
    return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

} // namespace kernelpad::io
