#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/ops/operation.h>
#include <kernelpad/ops/operation_template.h>

#include <fmt/core.h>

namespace kernelpad {

Operation::Operation(std::string name, Queue queue)
    : name_(std::move(name)), queue_(std::move(queue)), allocator_(queue_.context())
{
}

Operation::Operation(const OperationTemplate& compiled, Queue queue)
    : Operation(compiled.name(), std::move(queue))
{
    if (compiled.context() != queue_.context())
        throw argumentError("The template of '{}' was built for another context than the queue's. "
                            "Make both from one Context.",
                            name_);
    parameters_ = compiled.parameters();
}

Slot Operation::slot(std::string_view name) const
{
    for (const SlotsByName* kind : {&visible_, &hidden_})
        if (const auto found = kind->find(name); found != kind->end())
            return found->second;
    const std::vector<std::string> names =
        listOf(visible_, [](const auto& entry) { return entry.first; });
    throw argumentError("Operation '{}' has no slot '{}'. It has {}.", name_, name,
                        names.empty() ? "none" : joinWords(names));
}

void Operation::bind(std::string_view name, const DeviceArray& array)
{
    slotToBind(name).bind(array);
}

void Operation::bind(std::string_view name, const Buffer& memory)
{
    slotToBind(name).bind(memory);
}

void Operation::bind(const Bindings& bindings)
{
    for (const auto& [name, array] : bindings)
        slotToBind(name).validate(array);
    for (const auto& [name, array] : bindings)
        bind(name, array);
}

void Operation::ensureBound(std::string_view name)
{
    if (!slot(name).isBound())
        slotToBind(name).allocate(allocator_);
}

void Operation::ensureAllBound()
{
    for (const auto& [name, slot] : visible_)
        if (!slot.isBound())
            ensureBound(name);
}

void Operation::setAllocator(Allocator allocator)
{
    if (allocator.context() != queue_.context())
        throw argumentError("The allocator belongs to another context than operation '{}'.", name_);
    allocator_ = std::move(allocator);
}

void Operation::run(const Bindings& bindings)
{
    bind(bindings);
    ensureAllBound();
    enqueue();
}

std::size_t Operation::requiredBytes() const
{
    std::size_t total = 0;
    for (const auto& entry : visible_) {
        const std::size_t bytes = entry.second.requiredBytes();
        if (bytes > PTRDIFF_MAX - total)
            throw inputError("The slots of '{}' are too large: their size overflows 64 bits.",
                             name_);
        total += bytes;
    }
    return total;
}

void Operation::addSlot(const std::string& name, const Slot& slot)
{
    insert(visible_, name, slot);
}

void Operation::addChild(const std::string& name, std::shared_ptr<Operation> child)
{
    const auto refuse = [&](std::string_view reason) {
        throw argumentError("'{}' can't be part of '{}': {}", name, name_, reason);
    };
    if (!child)
        refuse("it is a null pointer.");
    if (!child->isRoot_)
        refuse("it is part of a sequence already. Make a second instance from its template.");
    if (child->queue_ != queue_)
        refuse("it is on another queue, so its work wouldn't be in order with the rest.");
    if (name.empty() || name.find(':') != std::string::npos ||
        std::ranges::count(children_, name, &NamedOperation::name) > 0)
        refuse("each part needs a name of its own, without a colon.");
    for (const auto& [slotName, slot] : child->visible_)
        insert(visible_, fmt::format("{}:{}", name, slotName), slot);
    for (const auto& [slotName, slot] : child->hidden_)
        insert(hidden_, fmt::format("{}:{}", name, slotName), slot);
    child->isRoot_ = false;
    children_.push_back({name, std::move(child)});
}

void Operation::addCompound(const std::string& name, const std::vector<std::string>& members)
{
    gather(name, members, Slot::compound);
}

void Operation::addAlias(const std::string& name, const std::vector<std::string>& members)
{
    gather(name, members, Slot::alias);
}

Slot Operation::slotToBind(std::string_view name) const
{
    if (!isRoot_)
        throw argumentError("Operation '{}' is part of a sequence, so its slot '{}' is bound "
                            "through that sequence.",
                            name_, name);
    Slot found = slot(name);
    found.requireRoot();
    return found;
}

void Operation::insert(SlotsByName& into, const std::string& name, const Slot& slot)
{
    if (visible_.contains(name) || hidden_.contains(name))
        throw argumentError("Operation '{}' has a slot '{}' already.", name_, name);
    slot.belongTo(queue_.context(), fmt::format("Slot '{}' of '{}'", name, name_));
    into.emplace(name, slot);
}

void Operation::gather(const std::string& name, const std::vector<std::string>& members,
                       Slot (*combine)(std::vector<Slot>))
{
    std::vector<Slot> found;
    for (const std::string& member : members)
        if (visible_.contains(member) || hidden_.contains(member))
            found.push_back(slot(member));
    if (found.empty())
        return;
    const Slot combined = combine(std::move(found));
    for (const std::string& member : members)
        hidden_.insert(visible_.extract(member));
    // It may take over the name of one of its members.
    if (std::ranges::count(members, name) > 0)
        hidden_.erase(name);
    addSlot(name, combined);
}

} // namespace kernelpad
