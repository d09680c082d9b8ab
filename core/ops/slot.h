#pragma once

#include <kernelpad/compute/device_array.h>
#include <kernelpad/ops/dimension.h>

namespace kernelpad {

/// A place for an array that an operation reads or writes: what it must be, and which is bound.
/// Copies are the same slot. Misuse is an Argument error.
///
/// Slots can be gathered under a compound or an alias. Only the root of such a tree can be bound,
/// and that binds them all.
class Slot {
public:
    Slot(ElementType type, std::vector<Dimension> dimensions);

    /// With no requirements on the padding.
    template <std::same_as<Shape> Sizes>
    Slot(ElementType type, const Sizes& shape)
        : Slot(std::move(type), std::vector<Dimension>(shape.begin(), shape.end()))
    {
    }

    /// One array for several unbound slots of one type and shape, padded to suit them all.
    static Slot compound(std::vector<Slot> children);
    /// One piece of memory for several unbound slots of any types and shapes, whose contents are
    /// never needed at the same time. An alias has no type, shape or array of its own.
    static Slot alias(std::vector<Slot> children);

    bool isAlias() const;
    bool isRoot() const;
    const std::vector<Slot>& children() const;

    const ElementType& type() const;
    const std::vector<Dimension>& dimensions() const;
    Shape shape() const;
    Shape paddedShape() const;
    std::size_t requiredBytes() const;
    /// "float32[4, 33] padded to [4, 64]", or "1,024 bytes" for an alias.
    std::string describe() const;

    /// Throws unless the array has the slot's type, shape and padded shape.
    void validate(const DeviceArray& array) const;
    /// Validates the array, binds it in place of any other, and freezes the dimensions.
    void bind(const DeviceArray& array) const;
    /// As `bind`, for an array with any padding that the dimensions allow. They freeze at that.
    void adopt(const DeviceArray& array) const;
    /// Lays the slot's array, or those of an alias, over the start of raw memory.
    void bind(const Buffer& memory) const;
    /// Binds new memory. `allocator` may simply be a Context.
    void allocate(const Allocator& allocator) const;
    /// Lets the memory go. The dimensions stay frozen.
    void unbind() const;

    bool isBound() const;
    /// What is bound.
    DeviceArray array() const;
    Buffer buffer() const;

    /// A new array that suits the slot, left unbound.
    DeviceArray makeArray(const Allocator& allocator) const;
    /// A pinned array of the same type, shape and padding.
    HostArray makeHostArray(const Context& context) const;

    bool operator==(const Slot&) const = default;

private:
    friend class Operation;
    struct Node;

    explicit Slot(std::shared_ptr<Node> node) : node_(std::move(node)) {}
    static Slot gather(std::vector<Slot> children, bool shareArray);
    /// Names the slot in errors, and refuses memory of other contexts from now on.
    void belongTo(const Context& context, std::string title) const;
    void requireRoot() const;
    void validate(const DeviceArray& array, bool anyPadding) const;
    void attach(const Buffer& memory) const;
    void detach() const;

    std::shared_ptr<Node> node_;
};

} // namespace kernelpad
