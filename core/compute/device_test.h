#pragma once

#include <kernelpad/compute/context.h>
#include <kernelpad/compute/handle.h>

namespace kernelpad {
class Queue;
}

namespace kernelpad::detail {

/// A tiny kernel of Kernelpad's own, which shows whether a device works and whether its clock does.
/// It goes through the C API, so that a failure can only be the driver's. Its calls throw an Error.
class TestKernel {
public:
    /// With `fresh` its text is one that no cache has seen, so the whole compiler has to work.
    TestKernel(Context context, Device device, bool fresh = false);

    cl_kernel handle() const { return kernel_.get(); }
    /// Throws unless it computes rightly.
    void requireRightResult(const Queue& queue) const;
    /// Whether the driver's profiling times agree with the host's clock, on a short launch and on
    /// one that is long enough for the cost of launching not to matter.
    bool hasRightClock() const;

private:
    Context context_;
    Device device_;
    Handle<cl_kernel> kernel_;
};

} // namespace kernelpad::detail
