#pragma once

#include <kernelpad/compute/device.h>

namespace kernelpad {

/// The devices of one platform that share programs and memory. Copies are cheap and compare equal.
class Context {
public:
    /// On the default device.
    Context();
    explicit Context(const Device& device);
    explicit Context(std::vector<Device> devices);
    /// Wraps a context of another library; the caller keeps its own reference.
    explicit Context(cl_context handle);

    cl_context handle() const;
    const std::vector<Device>& devices() const;
    /// The first device.
    const Device& device() const { return devices().front(); }

    bool operator==(const Context& other) const { return handle() == other.handle(); }

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace kernelpad
