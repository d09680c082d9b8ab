#include <kernelpad/notebook/file/lines.h>
#include <kernelpad/notebook/file/toml_reader.h>

#include <ranges>

namespace kernelpad {
namespace {

using NodeView = toml::node_view<const toml::node>;

/// A list of one may be written without its brackets.
NodeView elementIn(NodeView list, std::size_t index)
{
    return list.is_array() ? list[index] : list;
}

NodeView cellAt(NodeView root, NodeView variant, const Notebook& view, const Place& place)
{
    const auto section = [&](const char* key) { return variant[key] ? variant[key] : root[key]; };
    switch (place.section) {
    case Place::Section::Params: {
        const std::string& name = view.params.at(place.path.front()).name;
        if (!place.field.empty() && root["controls"][name])
            return root["controls"][name];
        return variant["params"][name] ? variant["params"][name] : root["params"][name];
    }
    case Place::Section::Arrays:
        return root["arrays"][view.arrays.at(place.path.front()).name];
    case Place::Section::Program:
        return section("program");
    case Place::Section::Python:
        return root["python"];
    case Place::Section::Checks:
        return elementIn(root["checks"], place.path.front());
    case Place::Section::Steps: {
        NodeView step = elementIn(section("steps"), place.path.front());
        for (const std::size_t index : std::span(place.path).subspan(1))
            step = elementIn(step["steps"], index);
        return step;
    }
    default:
        return root;
    }
}

} // namespace

std::vector<int> linesOfPlaces(std::string_view text, const std::string& variant,
                               const Notebook& view, const std::vector<Place>& places)
{
    const toml::table table = toml_reader::parseToml(text);
    const NodeView root(table);
    return listOf(places, [&](const Place& place) {
        NodeView node = cellAt(root, root["variants"][variant], view, place);
        for (const auto key : std::views::split(place.field, '.'))
            if (const NodeView inner = node[std::string_view(key.begin(), key.end())])
                node = inner;
        return node ? std::max(static_cast<int>(node.node()->source().begin.line), 1) : 1;
    });
}

} // namespace kernelpad
