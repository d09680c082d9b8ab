#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/dimension.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace kernelpad {
namespace {

struct Requirements {
    std::size_t size;
    std::size_t minPadded;
    std::size_t alignment;
    bool exact;
    std::size_t hints = 1; ///< powers of two, a bit for each
    std::optional<std::size_t> frozenAt;

    bool allow(std::size_t padded) const
    {
        return padded >= minPadded && padded % alignment == 0 && (!exact || padded == size);
    }

    void requireSatisfiable() const
    {
        if (exact && !allow(size))
            throw argumentError("A dimension of {} can't be exact and also be padded to {}. Drop "
                                "one of the two requirements, or choose a size that meets both.",
                                size, roundUp(minPadded, alignment));
    }
};

} // namespace

/// Linked dimensions form a tree, whose root holds the requirements of all.
struct Dimension::Node {
    Requirements needs;
    std::shared_ptr<Node> parent;
    std::size_t members = 1;
};

Dimension::Dimension(std::size_t size, Padding padding)
{
    // Below this, rounding up can't overflow.
    constexpr std::size_t limit = SIZE_MAX / 4;
    if (std::max({size, padding.roundTo, padding.atLeast.value_or(0), padding.alignment}) > limit)
        throw inputError("A dimension of {} is too large with its padding: the size overflows.",
                         size);
    if (padding.roundTo == 0)
        throw argumentError("A dimension can't be rounded up to a multiple of 0.");
    if (!std::has_single_bit(padding.alignment))
        throw argumentError("A dimension's alignment must be a power of two, not {}. For other "
                            "multiples use roundTo.",
                            padding.alignment);
    const std::size_t minPadded = padding.atLeast.value_or(roundUp(size, padding.roundTo));
    if (minPadded < size)
        throw argumentError("A dimension of {} can't be padded to {}, which is less.", size,
                            minPadded);
    node_ = std::make_shared<Node>(Node{{size, minPadded, padding.alignment, padding.exact}});
    node_->needs.requireSatisfiable();
}

const std::shared_ptr<Dimension::Node>& Dimension::root() const
{
    const std::shared_ptr<Node>* node = &node_;
    while ((*node)->parent)
        node = &(*node)->parent;
    return *node;
}

std::size_t Dimension::size() const
{
    return node_->needs.size;
}

std::size_t Dimension::minPaddedSize() const
{
    return root()->needs.minPadded;
}

std::size_t Dimension::alignment() const
{
    return root()->needs.alignment;
}

bool Dimension::isExact() const
{
    return root()->needs.exact;
}

std::size_t Dimension::alignmentHint() const
{
    return std::bit_floor(root()->needs.hints);
}

std::size_t Dimension::paddedSize() const
{
    const Requirements& needs = root()->needs;
    if (needs.frozenAt || needs.exact)
        return needs.frozenAt.value_or(needs.size);
    std::size_t padded = roundUp(needs.minPadded, needs.alignment);
    for (std::size_t hint = 2; hint <= std::min(alignBytes, padded); hint *= 2)
        if ((needs.hints & hint) != 0)
            padded = roundUp(padded, hint);
    return padded;
}

bool Dimension::allows(std::size_t paddedSize) const
{
    return root()->needs.allow(paddedSize);
}

void Dimension::addAlignmentHint(std::size_t elementSize) const
{
    if (std::has_single_bit(elementSize))
        root()->needs.hints |= alignBytes / elementSize;
}

void Dimension::link(const Dimension& other) const
{
    if (isLinkedTo(other))
        return;
    if (size() != other.size())
        throw argumentError("Dimensions of {} and {} can't be linked: their sizes differ.", size(),
                            other.size());
    if (isFrozen() || other.isFrozen())
        throw argumentError("A dimension of {} is frozen, so it can't be linked. Link dimensions "
                            "and build sequences before you bind arrays.",
                            size());
    std::shared_ptr<Node> larger = root();
    std::shared_ptr<Node> smaller = other.root();
    if (larger->members < smaller->members)
        std::swap(larger, smaller);
    const Requirements& a = larger->needs;
    const Requirements& b = smaller->needs;
    const Requirements both{a.size, std::max(a.minPadded, b.minPadded),
                            std::max(a.alignment, b.alignment), a.exact || b.exact,
                            a.hints | b.hints};
    both.requireSatisfiable();
    larger->needs = both;
    larger->members += smaller->members;
    smaller->parent = larger;
}

bool Dimension::isLinkedTo(const Dimension& other) const
{
    return root() == other.root();
}

void Dimension::freeze(std::size_t paddedSize) const
{
    Requirements& needs = root()->needs;
    if (!needs.allow(paddedSize) || needs.frozenAt.value_or(paddedSize) != paddedSize)
        throw argumentError(
            "A dimension of {} can't be frozen at a padded size of {}; {} would do.", needs.size,
            paddedSize, this->paddedSize());
    needs.frozenAt = paddedSize;
}

bool Dimension::isFrozen() const
{
    return root()->needs.frozenAt.has_value();
}

} // namespace kernelpad
