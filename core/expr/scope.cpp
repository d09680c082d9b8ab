#include <kernelpad/expr/scope.h>

namespace kernelpad::expr {

std::optional<Value> MapScope::number(const std::string& name) const
{
    const auto found = numbers.find(name);
    return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Shape> MapScope::shape(const std::string& name) const
{
    const auto found = arrays.find(name);
    return found == arrays.end() ? std::nullopt : std::optional(found->second.shape());
}

Array MapScope::array(const std::string& name, bool before) const
{
    return (before && arraysBefore.contains(name) ? arraysBefore : arrays).at(name);
}

std::optional<Array> MapScope::unwritten(const std::string& name) const
{
    const auto found = unwrittenElements.find(name);
    return found == unwrittenElements.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> MapScope::names() const
{
    std::vector<std::string> all;
    all.reserve(numbers.size() + arrays.size());
    for (const auto& entry : numbers)
        all.push_back(entry.first);
    for (const auto& entry : arrays)
        all.push_back(entry.first);
    return all;
}

} // namespace kernelpad::expr
