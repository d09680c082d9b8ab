#include <kernelpad/ops/sequence.h>

namespace kernelpad {

Sequence::Sequence(Queue queue, const std::vector<NamedOperation>& parts,
                   const SequenceOptions& options)
    : Operation(options.name, std::move(queue))
{
    for (const NamedOperation& part : parts)
        addChild(part.name, part.operation);
    for (const SlotGroup& group : options.compounds)
        addCompound(group.name, group.members);
    for (const SlotGroup& group : options.aliases)
        addAlias(group.name, group.members);
}

OperationParameters Sequence::parameters() const
{
    OperationParameters all;
    for (const NamedOperation& part : children())
        for (const auto& [key, value] : part.operation->parameters())
            all[part.name + ':' + key] = value;
    return all;
}

void Sequence::enqueue()
{
    for (const NamedOperation& part : children())
        part.operation->run();
}

} // namespace kernelpad
