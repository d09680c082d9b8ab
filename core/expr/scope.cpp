#include <kernelpad/expr/scope.h>
#include <kernelpad/model/basics/lists.h>

namespace kernelpad::expr {

std::optional<Value> MapScope::number(const std::string& name) const
{
    return valueAt(numbers, name);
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
    return valueAt(unwrittenElements, name);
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
