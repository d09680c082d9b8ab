#pragma once

#include <kernelpad/model/source/identity.h>
#include <kernelpad/ops/operation_template.h>

// For the operations that take OpenCL C from their user.

namespace kernelpad::detail {

/// Starts a program whose arithmetic is on this type. Throws a Device error if a device has none.
ProgramSource sourceWithArithmetic(std::string_view operation, const Context& context,
                                   const ElementType& type);

/// Throws an Argument error unless the kernel's first argument points at elements of this size.
/// With another size, the kernel could read past its arrays.
void requireSameSize(const Program& program, std::string_view kernel, const ElementType& type);

/// How a user wants elements to be combined.
struct Combination {
    std::string operation;
    ElementType sourceType;
    std::optional<DType> widerType;
    std::string combine;
    std::string identity;
    std::string extraCode;

    /// Throws an Argument error if `widerType` isn't a wider integer.
    ElementType resultType() const;
    /// Whether the identity is found by trial, so that `requireIdentity` has to test it.
    bool guessesIdentity() const { return !findsIdentity().fits.empty(); }
    /// Defines Element, SourceElement, OPERATION_combine(a, b) and OPERATION_identity(), and ends
    /// with the built-in file. The user's texts are parts of their own, so that the compiler's
    /// messages point into them.
    ProgramSource source(const Context& context, std::string_view file) const;

private:
    FoundIdentity findsIdentity() const;
};

/// Throws an Argument error if no identity was found. It waits for a kernel, on a queue of its own
/// so that this is no part of the operation's time or of its launches.
void requireIdentity(const OperationTemplate& compiled, const Queue& queue);

} // namespace kernelpad::detail
