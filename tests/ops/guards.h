#pragma once

#include "support/test.h"

#include <kernelpad/ops/operation.h>

#include <random>

namespace kernelpad::test {

/// An array between two guard regions. Its padding starts with the guards' pattern too.
class GuardedArray {
public:
    GuardedArray(const Queue& queue, const ElementType& type, const Shape& shape,
                 const Shape& paddedShape);
    /// As the slot wants it, and bound to it.
    GuardedArray(Operation& operation, std::string_view slot);

    const DeviceArray& array() const { return array_; }
    bool guardsAreIntact() const;
    /// Spoils the elements.
    bool paddingIsIntact() const;

private:
    Queue queue_;
    std::size_t guardBytes_;
    Buffer whole_;
    DeviceArray array_;
};

/// From `least` to `most`.
inline std::size_t draw(std::mt19937& random, std::size_t least, std::size_t most)
{
    return least + random() % (most - least + 1);
}

/// Whether KERNELPAD_LONG_TESTS asks for the tests that take minutes or many gigabytes.
inline bool wantsLongTests()
{
    return qEnvironmentVariableIsSet("KERNELPAD_LONG_TESTS");
}

/// Runs `work` in a process of its own on the simulator, and fails the test on any finding.
void runOnSimulator(const QString& suite, const std::function<void(const Queue&)>& work);

} // namespace kernelpad::test
