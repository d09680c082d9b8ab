#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ops/slot.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {

struct Slot::Node {
    [[noreturn]] void refuse(std::string_view reason) const
    {
        throw argumentError("{} {}", title, reason);
    }

    void requireTyped() const
    {
        if (!type)
            refuse("is an alias, which has memory but no type, shape or array. Give it a Buffer, "
                   "or ask one of the slots under it.");
    }

    void requireUsable(const Buffer& given) const
    {
        given.handleFor(context.value_or(given.context()), title + " was given memory that");
    }

    std::optional<ElementType> type; ///< none for an alias
    std::vector<Dimension> dimensions;
    std::vector<Slot> children;
    bool isRoot = true;
    std::string title = "The slot";
    std::optional<Context> context;
    std::optional<Buffer> memory;
    std::optional<DeviceArray> array;
};

Slot::Slot(ElementType type, std::vector<Dimension> dimensions)
    : node_(std::make_shared<Node>(Node{std::move(type), std::move(dimensions)}))
{
    if (node_->dimensions.size() > 1)
        node_->dimensions.back().addAlignmentHint(node_->type->size());
    // A size that overflows is refused here, and not at some later allocation.
    requiredBytes();
}

Slot Slot::compound(std::vector<Slot> children)
{
    return gather(std::move(children), true);
}

Slot Slot::alias(std::vector<Slot> children)
{
    return gather(std::move(children), false);
}

Slot Slot::gather(std::vector<Slot> children, bool shareArray)
{
    if (children.empty())
        throw argumentError("A compound or alias needs at least one slot under it.");
    const Slot& first = children.front();
    const auto parent = std::make_shared<Node>();
    for (const Slot& child : children) {
        const Node& node = *child.node_;
        if (!node.isRoot || std::ranges::count(children, child) > 1)
            node.refuse("is under a compound or alias already, and can be under only one.");
        if (child.isBound())
            node.refuse("is bound, so it can't be put under a compound or alias. Bind afterwards.");
        if (parent->context && node.context && parent->context != node.context)
            node.refuse("belongs to another context than the slots that it would share with.");
        if (shareArray && (child.type() != first.type() || child.shape() != first.shape()))
            node.refuse(fmt::format("is {}{}, so it can't share an array with a slot of {}{}.",
                                    child.type().name(), formatShape(child.shape()),
                                    first.type().name(), formatShape(first.shape())));
        if (node.context)
            parent->context = node.context;
    }
    if (shareArray) {
        parent->type = first.type();
        parent->dimensions = first.dimensions();
        for (const Slot& child : children)
            for (std::size_t axis = 0; axis < parent->dimensions.size(); ++axis)
                parent->dimensions[axis].link(child.dimensions()[axis]);
    }
    for (const Slot& child : children)
        child.node_->isRoot = false;
    parent->children = std::move(children);
    return Slot(parent);
}

bool Slot::isAlias() const
{
    return !node_->type;
}

bool Slot::isRoot() const
{
    return node_->isRoot;
}

const std::vector<Slot>& Slot::children() const
{
    return node_->children;
}

const ElementType& Slot::type() const
{
    node_->requireTyped();
    return *node_->type;
}

const std::vector<Dimension>& Slot::dimensions() const
{
    node_->requireTyped();
    return node_->dimensions;
}

Shape Slot::shape() const
{
    Shape shape(dimensions().size());
    std::ranges::transform(dimensions(), shape.begin(), &Dimension::size);
    return shape;
}

Shape Slot::paddedShape() const
{
    Shape shape(dimensions().size());
    std::ranges::transform(dimensions(), shape.begin(), &Dimension::paddedSize);
    return shape;
}

std::size_t Slot::requiredBytes() const
{
    if (!isAlias())
        return byteCount(paddedShape(), type().size());
    std::size_t most = 0;
    for (const Slot& child : children())
        most = std::max(most, child.requiredBytes());
    return most;
}

std::string Slot::describe() const
{
    return isAlias() ? formatCount(requiredBytes(), "byte")
                     : ArrayLayout(type(), shape(), paddedShape()).describe();
}

void Slot::validate(const DeviceArray& array) const
{
    validate(array, false);
}

void Slot::validate(const DeviceArray& array, bool anyPadding) const
{
    const std::vector<Dimension>& axes = dimensions();
    const Shape& padded = array.paddedShape();
    const auto refuse = [&](std::string_view difference) {
        node_->refuse(
            fmt::format("takes {}, and was given {}: the {} differs. Slot::makeArray gives "
                        "an array that suits it.",
                        describe(), array.layout().describe(), difference));
    };
    if (array.type() != type())
        refuse("type");
    if (array.shape() != shape())
        refuse("shape");
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const bool isFree = anyPadding && !axes[axis].isFrozen();
        if (isFree ? !axes[axis].allows(padded[axis]) : padded[axis] != axes[axis].paddedSize())
            refuse("padding");
        for (std::size_t earlier = 0; earlier < axis; ++earlier)
            if (axes[axis].isLinkedTo(axes[earlier]) && padded[axis] != padded[earlier])
                refuse("padding");
    }
    node_->requireUsable(array.buffer());
}

void Slot::bind(const DeviceArray& array) const
{
    requireRoot();
    validate(array);
    attach(array.buffer());
}

void Slot::adopt(const DeviceArray& array) const
{
    requireRoot();
    validate(array, true);
    for (std::size_t axis = 0; axis < dimensions().size(); ++axis)
        dimensions()[axis].freeze(array.paddedShape()[axis]);
    attach(array.buffer());
}

void Slot::bind(const Buffer& memory) const
{
    requireRoot();
    node_->requireUsable(memory);
    if (memory.size() < requiredBytes())
        node_->refuse(fmt::format("needs {} bytes, and was given a buffer of {}.", requiredBytes(),
                                  memory.size()));
    attach(memory);
}

void Slot::allocate(const Allocator& allocator) const
{
    requireRoot();
    bind(allocator.allocate(requiredBytes()));
}

void Slot::unbind() const
{
    requireRoot();
    detach();
}

bool Slot::isBound() const
{
    return node_->memory.has_value();
}

DeviceArray Slot::array() const
{
    node_->requireTyped();
    buffer();
    return *node_->array;
}

Buffer Slot::buffer() const
{
    if (!isBound())
        node_->refuse("has nothing bound. Bind an array to it, or call ensureAllBound first.");
    return *node_->memory;
}

DeviceArray Slot::makeArray(const Allocator& allocator) const
{
    return {allocator, type(), shape(), paddedShape()};
}

HostArray Slot::makeHostArray(const Context& context) const
{
    return {context, type(), shape(), paddedShape()};
}

void Slot::belongTo(const Context& context, std::string title) const
{
    node_->title = std::move(title);
    if (node_->context.value_or(context) != context)
        node_->refuse("belongs to an operation of another context.");
    node_->context = context;
}

void Slot::requireRoot() const
{
    if (!isRoot())
        node_->refuse("is under a compound or alias, and gets its memory from that. Bind there.");
}

void Slot::attach(const Buffer& memory) const
{
    if (!isAlias())
        node_->array = DeviceArray(memory, type(), shape(), paddedShape());
    node_->memory = memory;
    for (const Dimension& dimension : node_->dimensions)
        dimension.freeze();
    for (const Slot& child : children())
        child.attach(memory);
}

void Slot::detach() const
{
    node_->array.reset();
    node_->memory.reset();
    for (const Slot& child : children())
        child.detach();
}

} // namespace kernelpad
