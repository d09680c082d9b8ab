#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/graphviz.h>

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace kernelpad {
namespace {

/// Within a label DOT gives meaning to backslashes, quotes and HTML entities.
std::string label(std::string_view text)
{
    std::string escaped;
    for (const char character : text) {
        if (character == '"' || character == '\\')
            escaped += {'\\', character};
        else if (character == '\n')
            escaped += "\\n";
        else if (character == '&')
            escaped += "&amp;";
        else
            escaped += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
    }
    return fmt::format("label=\"{}\"", escaped);
}

class GraphWriter {
public:
    std::string write(const Operation& operation)
    {
        text_ = "digraph {\n  rankdir=LR;\n  labeljust=l;\n";
        addOperation(operation, operation.name(), "  ");
        for (std::size_t parent = 0; parent < drawn_.size(); ++parent)
            addArrows(parent, drawn_[parent]);
        return text_ + "}\n";
    }

private:
    /// Parts come first, so that a slot is drawn in the operation that made it.
    void addOperation(const Operation& operation, std::string title, const std::string& indent)
    {
        if (operation.children().empty())
            for (const auto& [key, value] : operation.parameters())
                title += fmt::format("\n{} = {}", key, value);
        text_ += fmt::format("{0}subgraph cluster{1} {{\n{0}  {2};\n", indent, clusters_++,
                             label(title));
        for (const NamedOperation& part : operation.children())
            addOperation(*part.operation, fmt::format("{}: {}", part.name, part.operation->name()),
                         indent + "  ");
        for (const SlotsByName* kind : {&operation.visibleSlots(), &operation.hiddenSlots()}) {
            for (const auto& [name, slot] : *kind) {
                if (std::ranges::count(drawn_, slot) > 0)
                    continue;
                text_ += fmt::format("{}  slot{} [shape={}, {}];\n", indent, drawn_.size(),
                                     slot.isAlias() ? "cylinder" : "box",
                                     label(name + '\n' + slot.describe()));
                drawn_.push_back(slot);
            }
        }
        text_ += indent + "}\n";
    }

    /// A slot without a name isn't drawn, so arrows pass through it.
    void addArrows(std::size_t from, const Slot& parent)
    {
        for (const Slot& child : parent.children()) {
            const auto found = std::ranges::find(drawn_, child);
            if (found == drawn_.end())
                addArrows(from, child);
            else
                text_ += fmt::format("  slot{} -> slot{}{};\n", from, found - drawn_.begin(),
                                     parent.isAlias() ? " [style=dashed]" : "");
        }
    }

    std::string text_;
    std::vector<Slot> drawn_;
    int clusters_ = 0;
};

} // namespace

std::string toGraphviz(const Operation& operation)
{
    return GraphWriter().write(operation);
}

void writeGraphviz(const Operation& operation, const std::filesystem::path& file)
{
    const std::string graph = toGraphviz(operation);
    std::ofstream stream(file, std::ios::binary);
    stream << graph;
    stream.close();
    if (!stream)
        throw inputError("The graph can't be written to '{}'. Check that its folder exists, may be "
                         "written to and has room.",
                         file.string());
}

} // namespace kernelpad
