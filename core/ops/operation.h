#pragma once

#include <kernelpad/ops/slot.h>
#include <kernelpad/ops/tuner.h>

namespace kernelpad {

class Operation;
class OperationTemplate;

using SlotsByName = std::map<std::string, Slot, std::less<>>;

/// One part of a sequence.
struct NamedOperation {
    std::string name;
    std::shared_ptr<Operation> operation;
};

/// Work on a queue, for fixed shapes, on the arrays that are bound to its named slots. A subclass
/// adds the slots in its constructor and enqueues the work in `enqueue`. One thread uses it at a
/// time.
///
/// An unknown name, or an array that doesn't suit its slot, is an Argument error.
class Operation {
public:
    using Bindings = std::vector<std::pair<std::string, DeviceArray>>;

    Operation(const Operation&) = delete;
    Operation& operator=(const Operation&) = delete;
    virtual ~Operation() = default;

    /// The kind of operation: "transpose".
    const std::string& name() const { return name_; }
    const Queue& queue() const { return queue_; }
    /// False once it is part of a sequence, through which its slots are then bound.
    bool isRoot() const { return isRoot_; }

    /// The slots that can be bound, and those that get their memory from one of them.
    const SlotsByName& visibleSlots() const { return visible_; }
    const SlotsByName& hiddenSlots() const { return hidden_; }
    /// Of either kind.
    Slot slot(std::string_view name) const;
    /// The array that is bound to a slot of either kind.
    DeviceArray array(std::string_view name) const { return slot(name).array(); }

    void bind(std::string_view name, const DeviceArray& array);
    /// Raw memory, as an alias takes.
    void bind(std::string_view name, const Buffer& memory);
    /// All of them, or none if one doesn't suit.
    void bind(const Bindings& bindings);
    /// Allocate for what is unbound.
    void ensureBound(std::string_view name);
    void ensureAllBound();
    /// Where unbound slots get their memory from now on. At first that is the queue's context.
    void setAllocator(Allocator allocator);

    /// Binds these arrays, allocates what is still unbound, and enqueues the work without waiting.
    void run(const Bindings& bindings = {});

    /// The device memory of all its slots, bound or not.
    std::size_t requiredBytes() const;
    /// What it was configured with: at first its template's parameters.
    virtual OperationParameters parameters() const { return parameters_; }
    /// The operations that it is made of, in order.
    const std::vector<NamedOperation>& children() const { return children_; }

protected:
    Operation(std::string name, Queue queue);
    /// Takes the template's name and parameters, and checks that it was built for the queue.
    Operation(const OperationTemplate& compiled, Queue queue);

    void addSlot(const std::string& name, const Slot& slot);
    /// Makes the child's slots this operation's, as "child:slot". It must be on the same queue.
    void addChild(const std::string& name, std::shared_ptr<Operation> child);
    /// These hide the members, and add their compound or alias in their place. Members that don't
    /// exist are left out, as an operation may have a slot for some shapes only; with none left,
    /// nothing is added.
    void addCompound(const std::string& name, const std::vector<std::string>& members);
    void addAlias(const std::string& name, const std::vector<std::string>& members);

    /// Called with every slot bound.
    virtual void enqueue() = 0;

private:
    Slot slotToBind(std::string_view name) const;
    void insert(SlotsByName& into, const std::string& name, const Slot& slot);
    void gather(const std::string& name, const std::vector<std::string>& members,
                Slot (*combine)(std::vector<Slot>));

    std::string name_;
    Queue queue_;
    Allocator allocator_;
    OperationParameters parameters_;
    SlotsByName visible_;
    SlotsByName hidden_;
    std::vector<NamedOperation> children_;
    bool isRoot_ = true;
};

} // namespace kernelpad
