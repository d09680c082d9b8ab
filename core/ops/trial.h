#pragma once

#include <kernelpad/compute/device_array.h>
#include <kernelpad/model/basics/error.h>

#include <functional>

namespace kernelpad {

class Operation;

/// An operation on test data, and how to tell whether it got the right answer. The autotuner and
/// the benchmark time nothing that hasn't passed.
struct Trial {
    /// With its inputs bound and set. What is unbound gets allocated.
    std::shared_ptr<Operation> operation;
    /// The slots to spoil before the run that is checked, so that no earlier result can pass.
    std::vector<std::string> outputs;
    /// Reads the outputs after that run.
    std::function<bool(const Operation&)> isCorrect;
    /// Sets the inputs before that run, if the operation changes them.
    std::function<void(const Operation&)> restore = {};

    /// Runs the operation once, which also warms it up, and returns `isCorrect`.
    bool passes() const;
    /// Runs it again, and returns the time in its kernels. The queue needs profiling.
    double seconds() const;
};

/// The side of a square of 4-byte elements to tune on: well past the device's caches, yet quick to
/// check and small enough for its memory. A power of two, at most 8192.
std::size_t tuningSide(const Context& context);

/// Repeatable test data: floats in [0, 1), or bytes.
void setRandom(std::span<float> values, std::uint64_t seed);
void setRandom(std::span<std::byte> bytes, std::uint64_t seed);

} // namespace kernelpad
