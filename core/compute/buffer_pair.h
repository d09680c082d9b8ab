#pragma once

#include <kernelpad/compute/device_array.h>

namespace kernelpad {

/// A host array and its twin on the device. The pair is dirty while the host's side holds changes
/// that the device lacks. A kernel that is launched with a pair uploads it first if so.
class BufferPair {
public:
    /// Shares `host`'s elements, and starts dirty. `allocator` may simply be a Context.
    BufferPair(const Allocator& allocator, HostArray host);
    /// Uninitialised on both sides, and so not dirty. The host's side is pinned.
    BufferPair(const Allocator& allocator, const ElementType& type, const Shape& shape);

    // Two copies would disagree about what is dirty.
    BufferPair(BufferPair&&) = default;
    BufferPair& operator=(BufferPair&&) = default;

    /// A new, uninitialised pair of the same type, shape and padding.
    BufferPair emptyLike() const;

    /// For reading. After a change through it, or through another copy of the array, `setDirty`.
    const HostArray& host() const { return host_; }
    /// For writing: marks the pair dirty.
    const HostArray& editHost();
    const DeviceArray& device() const { return device_; }

    /// Replaces the host's side, gives the device's its shape, and marks the pair dirty. Throws an
    /// Argument error if `host` has another type, or is larger than the pair's first array.
    void setHost(HostArray host);

    bool isDirty() const { return dirty_; }
    void setDirty(bool dirty = true) { dirty_ = dirty; }

    /// These block, and leave the pair clean. A pair that is clean already isn't uploaded, and
    /// gives an empty event.
    Event upload(const Queue& queue);
    Event download(const Queue& queue);

private:
    Allocator allocator_;
    HostArray host_;
    DeviceArray device_;
    std::size_t capacity_;
    bool dirty_ = true;
};

} // namespace kernelpad
