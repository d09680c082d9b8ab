#pragma once

#include <kernelpad/compute/context.h>

#include <string_view>

namespace kernelpad {

/// Untyped memory on the devices of a context, uninitialised at first. Copies share the memory,
/// which is freed when the last of them has gone and no command uses it.
class Buffer {
public:
    /// Throws a Device error if the context's devices can't allocate so much at once.
    Buffer(const Context& context, std::size_t size);
    /// Wraps a buffer of another library; the caller keeps its own reference.
    explicit Buffer(cl_mem handle);
    /// In shared virtual memory, which has one address on the host and on the device. Throws a
    /// Device error if a device of the context has none.
    static Buffer svm(const Context& context, std::size_t size);

    const Context& context() const;
    /// In bytes.
    std::size_t size() const;
    /// Null if the buffer is empty or released.
    cl_mem handle() const;
    /// The handle, for a command in `context`. Throws an Argument error that starts with `what` if
    /// the buffer is released, is mapped or belongs to another context.
    cl_mem handleFor(const Context& context, std::string_view what = "The buffer") const;
    /// The address of shared virtual memory, or null. Touch it only while Queue::map holds it.
    void* svmPointer() const;

    /// A buffer that is a part of this one. `offset` must be a multiple of the context's
    /// `baseAlignment()`.
    Buffer subBuffer(std::size_t offset, std::size_t size) const;
    /// Whether the two are parts of one allocation.
    bool sharesAllocationWith(const Buffer& other) const;

    /// Gives up the memory now, for every copy of this buffer; using one is then an error.
    /// Commands already enqueued still complete, and sub-buffers keep the memory until they go.
    void release() const;
    bool isReleased() const;

    bool operator==(const Buffer&) const = default;

private:
    friend class Queue;
    struct State;

    explicit Buffer(std::shared_ptr<State> state) : state_(std::move(state)) {}
    /// Counts the buffer as mapped for as long as the result lives.
    std::shared_ptr<void> markMapped() const;

    std::shared_ptr<State> state_;
};

} // namespace kernelpad
