#pragma once

#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// A new slot of a sequence, and the slots that it stands for.
struct SlotGroup {
    std::string name;
    std::vector<std::string> members; ///< those that don't exist are left out
};

/// How the slots of a sequence's parts are joined.
struct SequenceOptions {
    /// Slots that share one array, as one operation's output and the next one's input do. A group
    /// of one renames a slot.
    std::vector<SlotGroup> compounds = {};
    /// Slots, or compounds from above, that share scratch memory.
    std::vector<SlotGroup> aliases = {};
    std::string name = "sequence";
};

/// Operations on one queue that run in order, as one operation. Slot `src` of the part `first` is
/// the sequence's slot "first:src"; once it is in a group it can still be read under that name.
class Sequence : public Operation {
public:
    Sequence(Queue queue, const std::vector<NamedOperation>& parts,
             const SequenceOptions& options = {});

    /// Those of its parts, as "part:name".
    OperationParameters parameters() const override;

protected:
    void enqueue() override;
};

} // namespace kernelpad
