#pragma once

#include <kernelpad/compute/handle.h>

#include <cstddef>

namespace kernelpad::detail {

/// The first `size` bytes of a buffer, open to the host for as long as this object lives.
class Mapping {
public:
    /// `svmPointer` is the buffer's storage if that is shared virtual memory, and otherwise null.
    Mapping(cl_command_queue queue, cl_mem buffer, std::size_t size, void* svmPointer = nullptr);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    std::byte* data() const { return static_cast<std::byte*>(address_); }

private:
    Handle<cl_command_queue> queue_;
    Handle<cl_mem> buffer_;
    void* address_;
    bool svm_;
};

} // namespace kernelpad::detail
