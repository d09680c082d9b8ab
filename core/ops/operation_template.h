#pragma once

#include <kernelpad/compute/kernel.h>
#include <kernelpad/ops/tuner.h>

namespace kernelpad {

/// The costly half of an operation: its program, tuned and compiled once for a context. Operations
/// for particular shapes and queues are then cheap to make from it. Copies share the program, and
/// threads may share one.
class OperationTemplate {
public:
    /// Each tuning value that the source names is a define of that name.
    OperationTemplate(const Context& context, ProgramSource source, const TuningRequest& request,
                      const Tuner& tuner = {});

    const std::string& name() const { return name_; }
    const Context& context() const { return program_.context(); }
    const Program& program() const { return program_; }
    /// A kernel for one operation to own.
    Kernel kernel(std::string_view name) const { return {program_, name}; }

    const Tuning& tuning() const { return tuning_; }
    /// One tuning value that is a size. Throws an Argument error if there is no such size.
    std::size_t tuned(std::string_view name) const;
    /// The request's arguments and the tuning values.
    const OperationParameters& parameters() const { return parameters_; }

private:
    std::string name_;
    Tuning tuning_;
    OperationParameters parameters_;
    Program program_;
};

} // namespace kernelpad
