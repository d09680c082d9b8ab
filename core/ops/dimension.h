#pragma once

#include <cstddef>
#include <memory>
#include <optional>

namespace kernelpad {

/// What a kernel needs of the padding along one axis.
struct Padding {
    /// Room for the size rounded up to a multiple of this, such as a work-group. More will do.
    std::size_t roundTo = 1;
    /// Room for this many elements, in place of `roundTo`.
    std::optional<std::size_t> atLeast = {};
    /// The padded size is a multiple of this power of two, as vector loads need.
    std::size_t alignment = 1;
    /// No padding at all.
    bool exact = false;
};

/// One axis of a slot: its size and the padding that it needs. Copies are the same dimension, so
/// slots that share one get the same padded size. Requirements that can't be met are an Argument
/// error.
class Dimension {
public:
    /// A row this long or longer is padded to a multiple of it, which devices read fastest.
    static constexpr std::size_t alignBytes = 128;

    Dimension(std::size_t size, Padding padding = {}); // NOLINT(google-explicit-constructor)

    std::size_t size() const;
    std::size_t minPaddedSize() const;
    std::size_t alignment() const;
    bool isExact() const;
    /// In elements: the largest of the hints.
    std::size_t alignmentHint() const;

    /// The padded size that arrays get: the least that meets the requirements and the hints.
    std::size_t paddedSize() const;
    /// Whether a padded size meets the requirements. Hints don't count.
    bool allows(std::size_t paddedSize) const;

    /// Says that this is the last axis of an array with elements of this size, as a slot of two or
    /// more axes does. It has no effect on an exact or frozen dimension, or unless the size is a
    /// power of two.
    void addAlignmentHint(std::size_t elementSize) const;

    /// Makes two dimensions of one size into one, which meets the requirements of both.
    void link(const Dimension& other) const;
    bool isLinkedTo(const Dimension& other) const;

    /// Fixes the padded size for good and forbids further links, as binding a slot does.
    void freeze() const { freeze(paddedSize()); }
    /// Likewise, at any padded size that the dimension allows.
    void freeze(std::size_t paddedSize) const;
    bool isFrozen() const;

private:
    struct Node;
    const std::shared_ptr<Node>& root() const;

    std::shared_ptr<Node> node_;
};

} // namespace kernelpad
