#pragma once

#include <kernelpad/compute/handle.h>

#include <memory>
#include <mutex>
#include <vector>

namespace kernelpad::detail {

/// A context's shared virtual memory. Each block is the storage of a buffer, so that copies and
/// launches work as for any other, and the driver tells when the last command has let go of it.
class SvmHeap {
public:
    struct Allocation {
        Handle<cl_mem> buffer;
        void* address;
    };

    Allocation allocate(cl_context context, std::size_t size);
    /// Frees the blocks whose buffers the driver has destroyed.
    void collect();

private:
    struct Block;

    std::mutex mutex_;
    std::vector<std::shared_ptr<Block>> blocks_;
};

} // namespace kernelpad::detail
