#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

// Looking things up in lists and maps, and making one list from another.

namespace kernelpad {

/// The first element whose `member` equals `key`; null if there is none.
template <typename List, typename Key, typename Member>
auto* findBy(List&& list, const Key& key, Member member)
{
    const auto found = std::ranges::find(list, key, member);
    return found == std::ranges::end(list) ? nullptr : &*found;
}

/// A copy of the value that the map has for `key`, if it has one.
template <typename Map, typename Key>
std::optional<typename Map::mapped_type> valueAt(const Map& map, const Key& key)
{
    const auto found = map.find(key);
    return found == map.end() ? std::nullopt : std::optional(found->second);
}

/// What `convert`, a function or a member, gives for each element: `listOf(lessons, &Lesson::id)`.
template <typename List, typename Convert>
auto listOf(const List& list, Convert convert)
{
    using Element = std::ranges::range_reference_t<const List>;
    std::vector<std::decay_t<std::invoke_result_t<Convert, Element>>> all;
    for (const auto& element : list)
        all.push_back(std::invoke(convert, element));
    return all;
}

} // namespace kernelpad
